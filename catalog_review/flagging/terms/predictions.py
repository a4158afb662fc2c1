"""A model's predictions together with the term lists' hits, for text that is not stored."""

from collections.abc import Sequence
from typing import Any

from catalog_review.flagging.terms.scanning import term_spans
from classifiers.contract import Classifier, Description, Prediction, Span


def with_term_hits(
    classifier: Classifier,
    descriptions: Sequence[Description],
    fonds: Sequence[int | str | None] = (),
) -> list[dict[str, Any]]:
    """For each description, the JSON that `classify` and the API give."""
    return list(map(_as_json, classifier.classify(descriptions), term_spans(descriptions, fonds)))


def _as_json(prediction: Prediction, terms: Sequence[Span]) -> dict[str, Any]:
    spans = sorted((*prediction.spans, *terms), key=lambda span: (span.start, span.end))
    scores = dict(prediction.scores)
    for span in spans:
        if span.code not in prediction.scores:
            scores[span.code] = max(span.score, scores.get(span.code, 0))
    return {
        "codes": list(dict.fromkeys([*prediction.codes, *(span.code for span in terms)])),
        "scores": {code: round(score, 4) for code, score in scores.items()},
        "spans": [_fields_of(span) | {"score": round(span.score, 4)} for span in spans],
        "assessed": prediction.assessed,
    }


def _fields_of(span: Span) -> dict[str, Any]:
    """`dataclasses.asdict` would take longer than classifying does."""
    return {name: getattr(span, name) for name in Span.__slots__}
