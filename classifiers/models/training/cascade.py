"""Train the stages in turn, each on the out-of-fold predictions of those before it."""

from classifiers.contract import ModelError
from classifiers.corpus import Corpus
from classifiers.engine.language import Language
from classifiers.languages import ENGLISH
from classifiers.models.cascade import Cascade
from classifiers.models.features import WordHashes
from classifiers.models.tagged import TaggedBatch
from classifiers.models.training.crf import train_crf, uncoded_examples
from classifiers.models.training.svms import train_svms
from classifiers.models.training.tagger import train_tagger

_FEWEST_ROWS = 10


def train_cascade(corpus: Corpus, language: Language = ENGLISH) -> Cascade:
    rows = [row for row in corpus.rows if row.text.strip()]
    if len(rows) < _FEWEST_ROWS:
        raise ModelError(f"Training needs at least {_FEWEST_ROWS} descriptions, not {len(rows)}.")
    batch = language.tokenize([row.description for row in rows])
    hashes = WordHashes(batch)
    tagger, linguistic = train_tagger(language, rows, batch, hashes)
    is_role = linguistic[:, 0] > tagger.thresholds[0]
    more = uncoded_examples(language, tagger, corpus.uncoded) if corpus.uncoded else []
    crf, labels, strength = train_crf(language, rows, batch, hashes, is_role, more)
    tagged = TaggedBatch(language, batch, hashes, linguistic, labels, strength)
    return Cascade(language, tagger, crf, train_svms(rows, tagged))
