"""The named kinds of flag. A kind's slug is also the address of its guideline page."""

from dataclasses import dataclass

from classifiers.codes import GENERALIZATION, OMISSION, STEREOTYPE


@dataclass(frozen=True, slots=True)
class Kind:
    slug: str
    label: str
    codes: tuple[str, ...]


KINDS = {
    kind.slug: kind
    for kind in (
        Kind("husbands-name", "A woman named by her husband's name", (OMISSION, STEREOTYPE)),
        Kind("title-and-surname", "A title and surname only", (OMISSION,)),
        Kind("partial-name", "A surname or forename only", (OMISSION,)),
        Kind("unnamed-person", "An unnamed relative or colleague", (OMISSION, STEREOTYPE)),
        Kind("defined-by-relation", "A person defined by a relation", (OMISSION, STEREOTYPE)),
        Kind("paternal-lineage", "Lineage through the father only", (OMISSION, STEREOTYPE)),
        Kind(
            "gender-from-image",
            "Gender assumed from an image",
            (STEREOTYPE, OMISSION, GENERALIZATION),
        ),
        Kind("one-sided-marriage", "Marriage told with one active party", (STEREOTYPE,)),
        Kind("honours", "Honours as the measure of a man", (STEREOTYPE,)),
        Kind("family-home-looks", "A woman described by family, home or looks", (STEREOTYPE,)),
        Kind("generic-he", "Generic “he”", (GENERALIZATION,)),
        Kind("generic-man", "“Man” for people in general", (GENERALIZATION,)),
        Kind("gendered-job-title", "A gendered job title", (GENERALIZATION,)),
        Kind("gendered-word", "Another gendered word", (GENERALIZATION,)),
        Kind("weighted-words", "Words that weighed most", (OMISSION, STEREOTYPE, GENERALIZATION)),
    )
}
