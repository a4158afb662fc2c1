"""Neutral forms for the words that would give a person's gender away."""

import re

# These only name a gender, or are in practice used of one. A neutral form would still show that
# the word was there ("the first woman to", but never "the first man to"), so they are left out.
_LEFT_OUT = """
    woman women man men female male feminine masculine womanly manly womanhood manhood
    lady ladies gentleman gentlemen gent girl boy girlhood boyhood lass lad guy gal
    mr mrs ms miss madam madame mademoiselle mme mlle monsieur messrs mistress esq esquire
    sir dame damehood knight knighthood knighted baronet baronetcy bart bt kt jr sr junior senior
    dbe kbe dcb kcb dcmg kcmg dcvo kcvo nee ne maiden dowager spinster bachelor consort
    pregnant pregnancy maternity paternity motherhood fatherhood lesbian gay sorority fraternity
    debutante suffragette soprano contralto mezzo tenor baritone
"""
_FORMS = {
    "actor": "actress",
    "spouse": "wife wives husband",
    "widowed": "widow widower",
    "partner": "girlfriend boyfriend fiance fiancee bride bridegroom groom",
    "parent": "mother father mum dad mom mama papa",
    "parental": "maternal paternal",
    "child": "daughter son",
    "sibling": "sister brother",
    "relative": "aunt uncle niece nephew",
    "monarch": "queen king empress emperor tsarina tsar czarina czar sultana sultan",
    "royal": "princess prince infanta infante archduchess archduke",
    "noble": "duchess duke countess count earl baroness baron marchioness marquess marquis "
    "marquise viscountess viscount lord peeress peer laird margravine margrave landgravine "
    "landgrave electress elector noblewoman nobleman",
    "monastic": "nun monk friar abbess abbot prioress",
    "head": "headmistress headmaster matriarch patriarch",
    "teacher": "schoolmistress schoolmaster governess",
    "pupil": "schoolgirl schoolboy",
    "graduate": "alumna alumnus alumnae alumni",
    "homemaker": "housewife housewives househusband",
    "servant": "maid housemaid maidservant manservant valet butler",
    "owner": "landlady landlord proprietress",
    "dancer": "ballerina danseuse danseur",
    "hero": "heroine",
    "heir": "heiress",
    "host": "hostess",
    "waiter": "waitress",
    "steward": "stewardess",
    "author": "authoress",
    "poet": "poetess",
    "sculptor": "sculptress",
    "patron": "patroness",
    "priest": "priestess",
    "deacon": "deaconess",
    "deity": "goddess god",
    "comedian": "comedienne",
    "manager": "manageress",
    "mayor": "mayoress",
    "benefactor": "benefactress",
    "founder": "foundress",
    "postmaster": "postmistress",
    "tailor": "seamstress tailoress",
    "singer": "songstress chanteuse diva",
    "executor": "executrix",
    "aviator": "aviatrix",
    "emeritus": "emerita",
    "blond": "blonde",
    "protege": "protegee",
    "divorce": "divorcee",
}
_NEUTRAL = {word: neutral for neutral, words in _FORMS.items() for word in words.split()}
ROLES = frozenset(_FORMS)
_NEUTRAL |= dict.fromkeys(_LEFT_OUT.split(), "")
_KIN = re.compile(r"(grand|step|god|half)(mother|father|daughter|son|sister|brother|niece|nephew)")
_COMPOUND = re.compile(r"(.{3,}?)(?:wo)?m[ae]n")
_NOT_COMPOUNDS = {"german", "ottoman", "norman", "specimen", "abdomen", "regimen", "acumen"}


def neutral_form(word: str) -> str:
    """A lower-case, unaccented word's neutral form, or "" if it must be left out."""
    if "-" in word:
        parts = [neutral_form(part) for part in word.split("-")]
        return "-".join(parts) if all(parts) else ""
    for form in (word, word.removesuffix("s"), word.removesuffix("es")):
        if form in _NEUTRAL:
            return _NEUTRAL[form]
        if kin := _KIN.fullmatch(form):
            return kin[1] + _NEUTRAL[kin[2]]
    if word not in _NOT_COMPOUNDS and (compound := _COMPOUND.fullmatch(word)):
        return compound[1] + "person"
    return word
