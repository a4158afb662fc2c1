"""What the funding report says of its method and its limits."""

from catalog_review.core.text.counts import count_of
from catalog_review.evidence.reports import model_record
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.active_model import active_version

METHOD = (
    "For gender, a classifier flags wording that may leave out part of who someone was, carry an"
    " expectation because of gender, or use a gendered word for everyone. It was trained on"
    " descriptions from the University of Edinburgh’s Heritage Collections, which five annotators"
    " coded for Lucy Havens, Melissa Terras, Benjamin Bach and Beatrice Alex (Uncertainty and"
    " Inclusivity in Gender Bias Annotation, 2022). For other topics, the software looks for the"
    " words in our term lists.",
    "A flag has high priority where a reader may be hurt or a person is hidden, and medium where"
    " most archives would look. Low flags are seldom acted on: they are counted, but not costed."
    " A confirmed flag is one that our staff agreed with, including those since revised. Revisions"
    " are dated, and earlier wording is kept.",
)
LIMITS = (
    "An undecided flag asks for a look. It is not proof of bias, and it blames nobody. People"
    " disagree about bias, as the annotators often did.",
    "A collection with few flags may still be biased. The classifier learned from one university’s"
    " catalogue, with almost no descriptions of non-binary or trans people, and reads English only."
    " A term list finds only the words that it holds, and not what is left unsaid.",
    "Hours are for reviewing flags. Research into missing names, consulting communities, training"
    " and supervision take more.",
)


def method() -> list[str]:
    return [*METHOD[:-1], f"{METHOD[-1]} The classifier’s version is {active_version()}."]


def limits(scope: Scope) -> list[str]:
    found = list(LIMITS)
    if expected := model_record.expectations():
        found += [f"Tested on collections that it had never seen. {' '.join(expected)}"]
    if (record := model_record.local_record(scope))["decided"]:
        found += [
            f"Here, our staff upheld {record['correct']:,} of the"
            f" {count_of(record['decided'], 'classifier flag')} that they decided. Flags of high"
            " priority are reviewed first, so the share among the rest may be lower."
        ]
    return found
