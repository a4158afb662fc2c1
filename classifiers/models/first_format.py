"""Convert weights from model format 1, which numbered the rules by their position in a list."""

import numpy as np

from classifiers.contract import FEATURE_SPACE
from classifiers.models.svm import FIRST_RULE, WEIGHED_CODES, rule_id

# How the version of every default model of that format starts.
VERSION_PREFIX = "default-1."
_RULES = """
    husbands-name husbands-name-explained title-and-surname rank-and-surname peerage
    title-and-forename regnal-name lone-name lone-correspondent doubtful-name name-not-known
    named-in-full child-of-both unnamed-wife wife-named-elsewhere unnamed-relative unnamed-colleague
    unnamed-family unnamed-others unnamed-figure pictured-person pictured-worker
    pictured-gendered-worker pictured-gender named-as-wife named-as-relation wife-of relation-of
    child-of-father father-only he-married she-married his-children honour acclaim woman-looks
    woman-home woman-helpmate generic-he
""".split()


def rule_weights_by_position(weights: np.ndarray) -> dict[str, dict[str, float]]:
    return {
        name: dict(zip(WEIGHED_CODES, weights[position].tolist(), strict=True))
        for position, name in enumerate(_RULES)
    }


def converted_column(column: int) -> int:
    """Where a local model's weight now is. Its columns were blocks of FIRST_RULE features."""
    block, feature = divmod(column, FIRST_RULE)
    return block * FEATURE_SPACE + (rule_id(_RULES[feature]) if feature < len(_RULES) else feature)
