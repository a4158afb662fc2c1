"""Fit the name and occupation CRF on model-labelled spans."""

from collections import Counter
from collections.abc import Sequence
from copy import copy
from itertools import pairwise
from pathlib import Path
from string import ascii_lowercase
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite

from classifiers.codes import NAME_CODES, OCCUPATION, OMISSION
from classifiers.corpus import Row
from classifiers.default.crf import JOB, LABELS, NAME, OUTSIDE, TABLE_SIZE, Crf, runs, word_features
from classifiers.default.names import Name
from classifiers.default.text import Batch, Text
from classifiers.default.training.sampling import inner_folds
from classifiers.default.words import LETTER, describe, stable_hash
from classifiers.labels.spans import labelled_names, occupations

_SETTINGS = {"c1": 0.05, "c2": 1.0, "max_iterations": 40, "feature.possible_transitions": True}
_MOST_ROWS_OF_A_FONDS = 2000
_FOLDS = 2
# A word's own identity is hidden this often, so that the CRF learns to find names it never saw.
_HIDDEN = 0.5
_DISGUISED = 0.3


def train_crf(
    rows: Sequence[Row], batch: Batch, is_role: np.ndarray
) -> tuple[Crf, np.ndarray, np.ndarray]:
    """The CRF, and its out-of-fold label and strength for every word of the batch."""
    random = np.random.default_rng(0)
    labelled = list(map(_labels, rows, batch.texts, labelled_names(batch)))
    truth = np.array([label for labels, _ in labelled for label in labels], dtype=int)
    sizes = Counter(row.fonds for row in rows)
    is_used = np.array([is_sound for _, is_sound in labelled]) & (
        random.random(len(rows)) < [_MOST_ROWS_OF_A_FONDS / sizes[row.fonds] for row in rows]
    )
    chosen, opens = runs(batch)
    disguised = _with_unfamiliar_forenames(batch, truth == NAME, random)
    features = np.stack(word_features(disguised, is_role, chosen), axis=1)
    is_hidden = random.random(len(chosen)) < _HIDDEN
    sequences = []
    for first, stop in pairwise([*np.flatnonzero(opens).tolist(), len(chosen)]):
        owner = batch.owners[chosen[first]]
        if is_used[owner]:
            items = [
                list(map(str, ids[hide:]))
                for ids, hide in zip(
                    features[first:stop].tolist(), is_hidden[first:stop].tolist(), strict=True
                )
            ]
            tags = list(map(str, truth[chosen[first:stop]]))
            sequences.append((owner, pycrfsuite.ItemSequence(items), tags))
    folds = inner_folds(rows, _FOLDS)
    labels, strength = np.zeros(len(truth), dtype=int), np.zeros(len(truth))
    for fold in range(_FOLDS):
        crf = _fit([(items, tags) for owner, items, tags in sequences if folds[owner] != fold])
        held_out = folds[batch.owners] == fold
        labels[held_out], strength[held_out] = (
            found[held_out] for found in crf.tag(batch, is_role)
        )
    return _fit([(items, tags) for _, items, tags in sequences]), labels, strength


def _with_unfamiliar_forenames(
    batch: Batch, is_name: np.ndarray, random: np.random.Generator
) -> Batch:
    """Disguise some listed forenames, so that names of any culture are found from their context."""
    changed = copy(batch)
    changed.columns = batch.columns.copy()
    is_forename = batch.columns[LETTER][batch.positions] == stable_hash("F")
    positions = batch.positions[is_forename & is_name]
    for position in positions[random.random(len(positions)) < _DISGUISED]:
        made_up = "".join(random.choice(list(ascii_lowercase), 6)).title()
        changed.columns[:, position] = np.frombuffer(describe(made_up).columns, dtype=np.uint32)
    return changed


def _labels(row: Row, text: Text, names: list[Name]) -> tuple[list[int], bool]:
    """A label for each word, and whether the labels agree with the codes that people gave."""
    labels = [OUTSIDE] * len(text.words)
    if row.repeat:
        return labels, False
    has_name = not row.codes.isdisjoint(NAME_CODES)
    if OCCUPATION in row.codes:
        for first, stop in occupations(text):
            labels[first:stop] = [JOB] * (stop - first)
    for name in names:
        # Annotators often passed over names. Only a doubtful one that they passed over is no name.
        is_plain = bool(name.titles) or not set("FIQ").isdisjoint(
            text.letters[name.first : name.stop]
        )
        if has_name or is_plain or OMISSION in row.codes:
            for index in (*name.given, *name.surname):
                labels[index] = NAME
    return labels, bool(names) or not has_name


def _fit(sequences: list[tuple[pycrfsuite.ItemSequence, list[str]]]) -> Crf:
    """Train with CRFsuite, and keep the weights as arrays."""
    weights = np.zeros((TABLE_SIZE, len(LABELS)), dtype=np.float32)
    transitions = np.zeros((len(LABELS), len(LABELS)), dtype=np.float32)
    if not sequences:
        return Crf(weights, transitions)
    trainer = pycrfsuite.Trainer("lbfgs", _SETTINGS, verbose=False)
    for items, tags in sequences:
        trainer.append(items, tags)
    with TemporaryDirectory() as folder:
        path = str(Path(folder) / "names.crfsuite")
        trainer.train(path)
        tagger = pycrfsuite.Tagger()
        with tagger.open(path):
            learnt = tagger.info()
    for (feature, label), weight in learnt.state_features.items():
        weights[int(feature), int(label)] = weight
    for (before, after), weight in learnt.transitions.items():
        transitions[int(before), int(after)] = weight
    return Crf(weights, transitions)
