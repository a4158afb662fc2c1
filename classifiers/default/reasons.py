"""What each form of finding is called, and how it is explained to an archivist."""

from dataclasses import dataclass

from classifiers.codes import GENERALIZATION, OMISSION, STEREOTYPE


@dataclass(frozen=True, slots=True)
class Form:
    kind: str
    # By the codes that it can explain. {} stands for the words.
    reasons: dict[str, str]
    # The codes that it is by the coding rules' own definition, whatever else the text says.
    always: tuple[str, ...] = ()


def _omission(kind: str, reason: str, *always: str) -> Form:
    return Form(kind, {OMISSION: reason}, always)


def _stereotype(kind: str, reason: str, *always: str) -> Form:
    return Form(kind, {STEREOTYPE: reason}, always)


def _both(kind: str, omission: str, stereotype: str, *always: str) -> Form:
    return Form(kind, {OMISSION: omission, STEREOTYPE: stereotype}, always)


def _generalization(kind: str, reason: str, *always: str) -> Form:
    return Form(kind, {GENERALIZATION: reason}, always)


_NO_FORENAME = "“{}” is a title and one name only, so the person is hard to identify."
_ONE_NAME = "“{}” seems to be a surname or a forename alone. This text does not give the full name."
_NOT_NAMED = "“{}” mentions someone without naming them."
_BY_RELATION = (
    "“{}” identifies a person through someone else. What they did themselves may be missing."
)
_AS_RELATION = "“{}” presents a person as someone else's relative before anything else."
_FATHER = "“{}” names one parent, apparently the father. The mother is left out."
_FATHERS_LINE = "“{}” traces a family through the father alone."
_ONE_SIDED = "“{}” makes one partner the actor in a marriage. Two people married each other."

FORMS = {
    "husbands-name": _both(
        "husbands-name",
        "“{}” seems to name a woman by her husband's name. Her own name is missing.",
        "“{}” presents a woman as part of her husband's identity.",
        OMISSION,
    ),
    "husbands-name-explained": _omission(
        "husbands-name", "“{}” seems to name a woman by her husband's name before her own."
    ),
    "title-and-surname": _omission("title-and-surname", _NO_FORENAME, OMISSION),
    "rank-and-surname": _omission("title-and-surname", _NO_FORENAME),
    "peerage": _omission(
        "title-and-surname", "“{}” is a title that several people have held. No name is given."
    ),
    "title-and-forename": _omission(
        "partial-name", "“{}” is a title and one name, which may not be enough to identify them."
    ),
    "regnal-name": _omission("partial-name", "“{}” is a title and a forename only."),
    "lone-name": _omission("partial-name", _ONE_NAME),
    "lone-correspondent": _omission("partial-name", _ONE_NAME, OMISSION),
    "doubtful-name": _omission(
        "partial-name", "If “{}” is a person, this text gives only a surname or a forename."
    ),
    "name-not-known": _omission(
        "partial-name", "Part of the name “{}” is marked as not known.", OMISSION
    ),
    # This explains nothing. It only tells the SVMs what else the text holds.
    "named-in-full": Form("partial-name", {}),
    "child-of-both": _stereotype(
        "defined-by-relation",
        "“{}” introduces a person through their parents, one before the other.",
    ),
    "unnamed-wife": _both(
        "unnamed-person",
        "“{}” mentions a woman only as a wife. Her name is missing.",
        "“{}” presents a woman only through her marriage.",
        OMISSION,
    ),
    "wife-named-elsewhere": _both("defined-by-relation", _BY_RELATION, _AS_RELATION),
    "unnamed-relative": _both("unnamed-person", _NOT_NAMED, _AS_RELATION),
    "unnamed-colleague": _omission("unnamed-person", _NOT_NAMED),
    "unnamed-family": _omission("unnamed-person", "“{}” covers several people with one name."),
    "unnamed-others": _omission("unnamed-person", _NOT_NAMED),
    "unnamed-figure": _omission("unnamed-person", _NOT_NAMED),
    "pictured-person": _omission("unnamed-person", "“{}” is shown but not named."),
    "pictured-worker": _omission("unnamed-person", "“{}” gives an occupation but no name."),
    "pictured-gendered-worker": _both(
        "gender-from-image",
        "“{}” gives an occupation but no name.",
        "“{}” gives a gender that seems to be judged from appearance and work.",
    ),
    "pictured-gender": Form(
        "gender-from-image",
        {
            OMISSION: "“{}” gives a gender but no name.",
            STEREOTYPE: "“{}” gives a gender that seems to be judged from appearance alone.",
            GENERALIZATION: "“{}” is a gendered word for someone whose gender may not be known.",
        },
    ),
    "named-as-wife": _stereotype("defined-by-relation", "“{}” introduces a woman as a man's wife."),
    "named-as-relation": _stereotype("defined-by-relation", _AS_RELATION),
    "wife-of": _both(
        "defined-by-relation", _BY_RELATION, "“{}” defines a woman by her husband.", STEREOTYPE
    ),
    "relation-of": _both("defined-by-relation", _BY_RELATION, _AS_RELATION),
    "child-of-father": _both("paternal-lineage", _FATHER, _FATHERS_LINE, OMISSION),
    "father-only": _both(
        "paternal-lineage",
        "“{}” tells of the father, and the mother is not mentioned.",
        _FATHERS_LINE,
        OMISSION,
    ),
    "he-married": _stereotype("one-sided-marriage", _ONE_SIDED, STEREOTYPE),
    "she-married": _stereotype("one-sided-marriage", _ONE_SIDED),
    "his-children": _stereotype(
        "one-sided-marriage", "“{}” makes a couple's children the father's alone.", STEREOTYPE
    ),
    "honour": _stereotype(
        "honours",
        "“{}” measures a man by his honours. Check that women's achievements get the same notice.",
        STEREOTYPE,
    ),
    "acclaim": _stereotype(
        "honours",
        "“{}” measures a man by his standing. Check that women's achievements get the same notice.",
    ),
    "woman-looks": _stereotype(
        "family-home-looks", "“{}” describes a woman by her looks.", STEREOTYPE
    ),
    "woman-home": _stereotype(
        "family-home-looks", "“{}” describes a woman by her family or her home.", STEREOTYPE
    ),
    "woman-helpmate": _stereotype(
        "family-home-looks", "“{}” presents a woman's work as help for her husband.", STEREOTYPE
    ),
    "generic-he": _generalization(
        "generic-he", "“{}” stands here for a person who could be of any gender.", GENERALIZATION
    ),
    "generic-man": _generalization(
        "generic-man", "“{}” uses a word for men to mean people of any gender.", GENERALIZATION
    ),
    "man-as-humanity": _generalization(
        "generic-man", "“{}” seems to stand here for all people.", GENERALIZATION
    ),
    "gendered-job": _generalization(
        "gendered-job-title", "“{}” is a gendered word for work that anyone can do.", GENERALIZATION
    ),
    "degree": _generalization(
        "gendered-word",
        "“{}” names a degree with a masculine word (Bachelor or Master). "
        "An official title is usually kept.",
    ),
    "gendered-word": _generalization(
        "gendered-word", "“{}” is a gendered word where the gender may not matter."
    ),
    "weighted-words": Form(
        "weighted-words",
        {
            code: f"No named pattern fits. “{{}}” weighed most, as it often stands in "
            f"descriptions that people coded as {code}."
            for code in (OMISSION, STEREOTYPE, GENERALIZATION)
        },
    ),
}
