"""One of the paper's recipes, trained: its taggers, if it has any, and then the OSC."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from classifiers.contract import Description, Prediction, Span
from classifiers.manifest import read_manifest, write_model
from classifiers.research.paper import STAGES
from classifiers.research.paper.documents import DocumentClassifier
from classifiers.research.paper.embeddings import Embeddings
from classifiers.research.paper.linguistic import LinguisticClassifier
from classifiers.research.paper.names import NameClassifier
from classifiers.research.paper.tokens import Tokenizer


@dataclass(frozen=True)
class Taggers:
    tokenizer: Tokenizer
    embeddings: Embeddings
    linguistic: LinguisticClassifier | None
    names: NameClassifier | None

    def tag(self, texts: Sequence[str]) -> list[list[Span]]:
        tokenized = [self.tokenizer.sentences(text) for text in texts]
        spans = self.linguistic.tag(tokenized) if self.linguistic else [[] for _ in texts]
        if self.names:
            return [a + b for a, b in zip(spans, self.names.tag(tokenized, spans), strict=True)]
        return spans

    def save(self, directory: Path) -> None:
        for part in (self.tokenizer, self.embeddings, self.linguistic, self.names):
            if part:
                part.save(directory)

    @classmethod
    def load(cls, directory: Path, has_linguistic: bool, has_names: bool) -> Self:
        embeddings = Embeddings.load(directory)
        return cls(
            Tokenizer.load(directory),
            embeddings,
            LinguisticClassifier.load(directory, embeddings) if has_linguistic else None,
            NameClassifier.load(directory, embeddings) if has_names else None,
        )


@dataclass
class PaperCascade:
    recipe: str
    taggers: Taggers | None
    documents: DocumentClassifier
    version: str = "unsaved"

    def classify(self, descriptions: Sequence[Description]) -> list[Prediction]:
        if not descriptions:
            return []
        texts = [description.text for description in descriptions]
        earlier = self.taggers.tag(texts) if self.taggers else [[] for _ in texts]
        return self.documents.classify(texts, earlier)

    def save(self, directory: Path) -> None:
        def write(folder: Path) -> None:
            self.documents.save(folder)
            if self.taggers:
                self.taggers.save(folder)

        self.version = write_model(directory, self.recipe, write)

    @classmethod
    def load(cls, directory: Path) -> Self:
        manifest = read_manifest(directory)
        stages = STAGES[manifest.recipe]
        taggers = Taggers.load(directory, *stages) if any(stages) else None
        return cls(manifest.recipe, taggers, DocumentClassifier.load(directory), manifest.version)
