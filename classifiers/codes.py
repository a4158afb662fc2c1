"""The ten codes of Havens et al., and what each means."""

GENDERED_PRONOUN = "Gendered Pronoun"
GENDERED_ROLE = "Gendered Role"
GENERALIZATION = "Generalization"
FEMININE = "Feminine"
MASCULINE = "Masculine"
NON_BINARY = "Non-binary"
UNKNOWN = "Unknown"
OCCUPATION = "Occupation"
OMISSION = "Omission"
STEREOTYPE = "Stereotype"

LINGUISTIC_CODES = (GENDERED_PRONOUN, GENDERED_ROLE, GENERALIZATION)
NAME_CODES = (FEMININE, MASCULINE, NON_BINARY, UNKNOWN)
CODES = (*LINGUISTIC_CODES, *NAME_CODES, OCCUPATION, OMISSION, STEREOTYPE)

# Only possible bias asks for a decision. The other codes are context.
BIAS_CODES = (OMISSION, STEREOTYPE, GENERALIZATION)

MEANINGS = {
    GENDERED_PRONOUN: "A pronoun that gives a person's gender, such as she, he or xe.",
    GENDERED_ROLE: "A word for a person that carries a gender, such as sister, Mr or queen.",
    GENERALIZATION: "A gendered word for a group or a post that is open to any gender.",
    FEMININE: "A name that the text ties to a feminine pronoun, title or role.",
    MASCULINE: "A name that the text ties to a masculine pronoun, title or role.",
    NON_BINARY: "A name that the text ties to a non-binary pronoun or title.",
    UNKNOWN: "A name for which the text gives no gender.",
    OCCUPATION: "A job title.",
    OMISSION: "Part of who someone was, or of what they did, is left out.",
    STEREOTYPE: "The wording carries an expectation of people because of their gender.",
}
