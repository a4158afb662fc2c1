"""Train the stages in turn, each on the out-of-fold predictions of those before it."""

from classifiers.contract import ModelError
from classifiers.corpus import Corpus
from classifiers.default.model import Cascade
from classifiers.default.reading import read
from classifiers.default.text import Batch
from classifiers.default.training.crf import train_crf
from classifiers.default.training.svms import train_svms
from classifiers.default.training.tagger import train_tagger

_FEWEST_ROWS = 10


def train_cascade(corpus: Corpus) -> Cascade:
    rows = [row for row in corpus.rows if row.text.strip()]
    if len(rows) < _FEWEST_ROWS:
        raise ModelError(f"Training needs at least {_FEWEST_ROWS} descriptions, not {len(rows)}.")
    batch = Batch([row.description for row in rows])
    tagger, linguistic = train_tagger(rows, batch)
    crf, labels, strength = train_crf(rows, batch, linguistic[:, 0] > tagger.thresholds[0])
    readings = list(read(batch, linguistic, labels, strength))
    return Cascade(tagger, crf, train_svms(rows, batch, readings))
