"""Third stage: linear SVMs for Omission and Stereotype, over rules' matches and wording."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from classifiers.codes import OMISSION, STEREOTYPE
from classifiers.contract import FEATURE_SPACE
from classifiers.engine.parsing import Parse
from classifiers.engine.rules import Match
from classifiers.models.features import PLAIN, SKELETON, WORDING, WordHashes, stable_hash
from classifiers.models.tagged import TaggedBatch
from classifiers.models.tagger import logistic
from classifiers.models.traits import traits_of

WEIGHED_CODES = (OMISSION, STEREOTYPE)
# Feature ids are hashes of names, in three ranges: traits, wording and rules.
FIRST_TRAIT, FIRST_WORDING, FIRST_RULE = 2**8, 2**16, 2**20
_UNEXPLAINED_PENALTIES = (0.3, 0.5)
_HEADING_PENALTY = 1.5
# The corpus has only these fields. In any other, a code is given only by definition.
TRAINED_FIELDS = (
    "Title",
    "Scope and Contents",
    "Biographical / Historical",
    "Processing Information",
)
_OTHER_FIELD_PENALTY = 100
_LEAST_MARGIN = 0.05

_TEMPLATES = (
    ((WORDING, 0),),
    ((PLAIN, 0), (PLAIN, 1)),
    ((SKELETON, 0), (SKELETON, 1), (SKELETON, 2)),
)


def rule_id(name: str) -> int:
    return FIRST_RULE + stable_hash(name) % (FEATURE_SPACE - FIRST_RULE)


@lru_cache(maxsize=10_000)
def _trait_id(subject: str, trait: str) -> int:
    return FIRST_TRAIT + stable_hash(f"{subject}: {trait}") % (FIRST_WORDING - FIRST_TRAIT)


def wording_ids(hashes: WordHashes, positions: np.ndarray) -> list[np.ndarray]:
    """For each template, the id of the feature that starts at each position."""
    values = hashes.features(_TEMPLATES, positions)
    return [FIRST_WORDING + value % (FIRST_RULE - FIRST_WORDING) for value in values]


def is_wording(ids: np.ndarray) -> np.ndarray:
    return (ids >= FIRST_WORDING) & (ids < FIRST_RULE)


class Features:
    """A sparse matrix with a row for each description, sorted by row and then by id."""

    def __init__(self, tagged: TaggedBatch, trained: Collection[str]) -> None:
        """The traits of a rule that is not among `trained` would only borrow others' weights."""
        batch = tagged.batch
        self.trait_ids = {
            match: [_trait_id(match.rule.name, trait) for trait in traits_of(tagged, parse, match)]
            + [_trait_id("by definition", code) for code in match.rule.always]
            for parse in tagged.parses
            for match in parse.matches
            if match.rule.name in trained
        }
        rows = batch.owners * FEATURE_SPACE
        keys = [rows[batch.positions] + ids for ids in wording_ids(tagged.hashes, batch.positions)]
        keys.append(rows[tagged.jobs] + _trait_id("code", "occupation"))
        by_row = enumerate(map(self._parse_ids, tagged.parses))
        keys.append(np.array([row * FEATURE_SPACE + one for row, ids in by_row for one in ids]))
        ordered = np.sort(np.concatenate(keys))
        self.rows, self.ids = np.divmod(ordered[np.diff(ordered, prepend=-1) > 0], FEATURE_SPACE)
        # A long text has more wording without being more biased.
        damping = np.maximum(batch.lengths, 8) ** -0.5
        self.values = np.where(is_wording(self.ids), damping[self.rows], 1)

    def _parse_ids(self, parse: Parse) -> Iterator[int]:
        yield _trait_id("field", parse.text.field)
        yield _trait_id("length", str((parse.text.stop - parse.text.first).bit_length()))
        for name in parse.names:
            yield _trait_id("name", f"{name.code} {name.is_partial}")
        for _, code in parse.pronouns:
            yield _trait_id("pronoun", code)
        for match in parse.matches:
            if match.rule.weighed:
                yield rule_id(match.rule.name)
            if match in self.trait_ids:
                yield from self.trait_ids[match]
                if OMISSION in match.rule.reasons:
                    yield _trait_id("kind", match.rule.kind)


def rule_effects(tagged: TaggedBatch) -> tuple[np.ndarray, np.ndarray]:
    """For each description and weighed code: a penalty, and whether it is that code by definition.

    Wording that no rule explains is weak evidence in an unseen collection, and in a heading it
    is weaker still, so it must clear a higher bar.
    """
    batch = tagged.batch
    lower_case = np.bincount(batch.owners[batch.where(["lower_case"])], minlength=len(batch.texts))
    penalty = np.where(lower_case[:, None] < 3, _HEADING_PENALTY, _UNEXPLAINED_PENALTIES)
    is_always = np.zeros(penalty.shape, dtype=bool)
    rules = [(row, m.rule) for row, parse in enumerate(tagged.parses) for m in parse.matches]
    for column, code in enumerate(WEIGHED_CODES):
        penalty[[row for row, rule in rules if code in rule.reasons], column] = 0
        is_always[[row for row, rule in rules if code in rule.always], column] = True
    penalty[[text.field not in TRAINED_FIELDS for text in batch.texts]] = _OTHER_FIELD_PENALTY
    return penalty, is_always


def with_floor(margins: np.ndarray, is_always: np.ndarray) -> np.ndarray:
    return np.where(is_always, np.maximum(margins, _LEAST_MARGIN), margins)


@dataclass(frozen=True)
class Svms:
    """Columns follow WEIGHED_CODES. The intercepts put each threshold at zero."""

    # By the id of a trait or of wording.
    weights: np.ndarray
    intercepts: np.ndarray
    # The slope and the intercept that turn tanh(margin) into log odds. Annotators miss even
    # plain cases, so no margin should mean certainty.
    calibration: np.ndarray
    # By the name of a rule, and then by code.
    rule_weights: Mapping[str, Mapping[str, float]]

    def margins(self, tagged: TaggedBatch, features: Features) -> np.ndarray:
        weights = self.weights.take(features.ids, axis=0, mode="clip")
        of_rules = np.flatnonzero(features.ids >= FIRST_RULE)
        weights[of_rules] = 0
        for name, by_code in self.rule_weights.items():
            own = of_rules[features.ids[of_rules] == rule_id(name)]
            weights[own] = [by_code[code] for code in WEIGHED_CODES]
        sums = [np.bincount(features.rows, features.values * column) for column in weights.T]
        penalty, is_always = rule_effects(tagged)
        return with_floor(np.stack(sums, axis=1) + self.intercepts - penalty, is_always)

    def probabilities(self, margins: np.ndarray) -> np.ndarray:
        return logistic(np.tanh(margins) * self.calibration[0] + self.calibration[1])

    def weight_of(self, match: Match, code: str, features: Features) -> float:
        if match.rule.name not in self.rule_weights:
            return 0
        traits = map(self.column(code).item, features.trait_ids[match])
        return self.rule_weights[match.rule.name][code] + sum(traits)

    def column(self, code: str) -> np.ndarray:
        return self.weights[:, WEIGHED_CODES.index(code)]
