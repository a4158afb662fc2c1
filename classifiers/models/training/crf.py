"""Fit the name and occupation CRF on model-labelled spans."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from copy import deepcopy
from itertools import pairwise
from string import ascii_lowercase

import numpy as np

from classifiers.codes import NAME_CODES, OCCUPATION, OMISSION
from classifiers.contract import Description
from classifiers.corpus import Row
from classifiers.engine.batch import Batch
from classifiers.engine.language import Language
from classifiers.engine.lexicon import JOB_GROUPS
from classifiers.engine.names import find_names
from classifiers.labels.pretrained_names import stored_offsets, text_key
from classifiers.models.crf import JOB, LABELS, NAME, OUTSIDE, TABLE_SIZE, Crf, runs, word_features
from classifiers.models.features import WordHashes, hashes_of
from classifiers.models.tagger import LinguisticTagger
from classifiers.models.training.crfsuite import new_crf
from classifiers.models.training.sampling import inner_folds

_MOST_ROWS_OF_A_FONDS = 2000
_FOLDS = 2
# A word's own identity is hidden this often, so that the CRF learns to find names it never saw.
_HIDDEN = 0.5
_DISGUISED = 0.3
# A name with a title, or with a word of one of these shapes, can hardly be anything else.
_PLAIN_SHAPES = ("forename", "initials", "unknown_mark")

# The features of each word of a run, and its label.
Run = tuple[list[list[str]], list[str]]


def train_crf(
    language: Language,
    rows: Sequence[Row],
    batch: Batch,
    hashes: WordHashes,
    is_role: np.ndarray,
    more: Sequence[Run] = (),
) -> tuple[Crf, np.ndarray, np.ndarray]:
    """The CRF, and its out-of-fold label and strength for every position of the batch."""
    random = np.random.default_rng(0)
    truth, is_sound = _labels(language, rows, batch)
    sizes = Counter(row.fonds for row in rows)
    shares = [_MOST_ROWS_OF_A_FONDS / sizes[row.fonds] for row in rows]
    is_used = is_sound & (random.random(len(rows)) < shares)
    every = _examples(language, batch, hashes, is_role, truth, random)
    examples = [(owner, run) for owner, run in every if is_used[owner]]
    folds = inner_folds(rows, _FOLDS)
    labels, strength = np.zeros(len(truth), dtype=int), np.zeros(len(truth))
    for fold in range(_FOLDS):
        crf = _fit([run for owner, run in examples if folds[owner] != fold] + [*more])
        held_out = folds[batch.owners] == fold
        found = crf.tag(batch, hashes, is_role)
        labels[held_out], strength[held_out] = (values[held_out] for values in found)
    return _fit([run for _, run in examples] + [*more]), labels, strength


def uncoded_examples(
    language: Language, tagger: LinguisticTagger, descriptions: Sequence[Description]
) -> list[Run]:
    """Examples of names, from other archives' markup and the stored offsets."""
    batch = language.tokenize(descriptions)
    hashes = WordHashes(batch)
    is_role = tagger.probabilities(language, batch, hashes)[:, 0] > tagger.thresholds[0]
    truth = uncoded_labels(language, batch)
    every = _examples(language, batch, hashes, is_role, truth, np.random.default_rng(0))
    # Only the corpus says which jobs its annotators would code.
    return [run for _, run in every if str(JOB) not in run[1]]


def uncoded_labels(language: Language, batch: Batch) -> np.ndarray:
    """The markup overrules the model's labels."""
    labels = np.full(len(batch.words), OUTSIDE)
    labels[batch.where(JOB_GROUPS)] = JOB
    for name in find_names(language, batch, labelled_name_words(batch)):
        if "marked_as_other" not in batch.classes_at(name.first):
            labels[name.given + name.surname] = NAME
    return labels


def _examples(
    language: Language,
    batch: Batch,
    hashes: WordHashes,
    is_role: np.ndarray,
    truth: np.ndarray,
    random: np.random.Generator,
) -> list[tuple[int, Run]]:
    """Each run of words, with the number of its text."""
    positions, opens = runs(batch)
    disguised = _with_unfamiliar_forenames(language, batch, hashes, truth == NAME, random)
    features = np.stack(word_features(disguised, is_role, positions), axis=1).astype(str).tolist()
    for number in np.flatnonzero(random.random(len(positions)) < _HIDDEN):
        del features[number][0]
    tags, owners = truth[positions].astype(str).tolist(), batch.owners[positions].tolist()
    return [
        (owners[first], (features[first:stop], tags[first:stop]))
        for first, stop in pairwise([*np.flatnonzero(opens).tolist(), len(positions)])
    ]


def labelled_name_words(batch: Batch) -> np.ndarray:
    """The positions of the words that the stored offsets put in a name."""
    positions: list[int] = []
    starts = batch.tokens.starts.tolist()
    for text in batch.texts:
        for offsets in stored_offsets().get(text_key(text.source), ()):
            positions += range(*(bisect_left(starts, at, text.first, text.stop) for at in offsets))
    return np.array(positions, dtype=int)


def _labels(language: Language, rows: Sequence[Row], batch: Batch) -> tuple[np.ndarray, np.ndarray]:
    """A label for each position, and for each row whether its labels agree with people's codes."""
    labels = np.full(len(batch.words), OUTSIDE)
    jobs = batch.where(JOB_GROUPS)
    has_job = np.array([OCCUPATION in row.codes and not row.repeat for row in rows])
    labels[jobs[has_job[batch.owners[jobs]]]] = JOB
    all_names = find_names(language, batch, labelled_name_words(batch))
    is_sound = []
    for row, names in zip(rows, batch.by_text(all_names, lambda name: name.first), strict=True):
        has_name = not row.codes.isdisjoint(NAME_CODES)
        is_sound.append(not row.repeat and (bool(names) or not has_name))
        for name in () if row.repeat else names:
            # Annotators often passed over names. Only a doubtful one that they passed over is none.
            words = batch.words[name.first : name.stop]
            is_plain = name.titles or any(word.shape in _PLAIN_SHAPES for word in words)
            if has_name or is_plain or OMISSION in row.codes:
                labels[name.given + name.surname] = NAME
    return labels, np.array(is_sound)


def _with_unfamiliar_forenames(
    language: Language,
    batch: Batch,
    hashes: WordHashes,
    is_name: np.ndarray,
    random: np.random.Generator,
) -> WordHashes:
    """Disguise some listed forenames, so that names of any culture are found from their context."""
    changed, forenames = deepcopy(hashes), batch.where(["forename"])
    forenames = forenames[is_name[forenames]]
    for position in forenames[random.random(len(forenames)) < _DISGUISED]:
        made_up = "".join(random.choice(list(ascii_lowercase), 6)).title()
        word = language.word_classifier.describe(made_up)
        changed.columns[:, position] = np.frombuffer(hashes_of(word), dtype=np.uint32)
    return changed


def _fit(examples: list[Run]) -> Crf:
    """Train with CRFsuite, and keep the weights as arrays."""
    weights = np.zeros((TABLE_SIZE, len(LABELS)), dtype=np.float32)
    transitions = np.zeros((len(LABELS), len(LABELS)), dtype=np.float32)
    if examples:
        fitted = new_crf(algorithm="lbfgs", c1=0.05, c2=1.0, max_iterations=40)
        fitted.fit(*zip(*examples, strict=True))
        for (feature, label), weight in fitted.state_features_.items():
            weights[int(feature), int(label)] = weight
        for (before, after), weight in fitted.transition_features_.items():
            transitions[int(before), int(after)] = weight
    return Crf(weights, transitions)
