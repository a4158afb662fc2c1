"""Store a pretrained tagger's name offsets for the corpus and a zip of finding aids."""

import sys
from pathlib import Path

from catalog_review.flagging.learning.corpus_files import read_corpus_file
from catalog_review.flagging.learning.finding_aids import sample_texts
from classifiers.labels.pretrained_names import store_labels


def main(corpus: Path, finding_aids: Path) -> None:
    texts = [row.text for row in read_corpus_file(corpus).rows]
    for set_aside in (False, True):
        texts += [one.text for one in sample_texts(finding_aids, set_aside)]
    store_labels(list(dict.fromkeys(texts)))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
