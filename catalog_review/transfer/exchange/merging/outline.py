"""A file's tree, reduced to what matching needs, so that a million units fit in memory."""

from array import array
from collections.abc import Iterable

from catalog_review.core.text.wording import digest

NONE = -1
# Export adds these, so they say nothing about which unit is which.
_ADDED_ON_EXPORT = {"processing", "context_note", "content_warning"}

Texts = Iterable[tuple[str, str]]


class Outline:
    """Units by index, parents first. Each column of hashes has 0 for "none"."""

    def __init__(self) -> None:
        self.parent = array("q")
        self.identifier = array("q")
        self.reference = array("q")
        self.container = array("q")
        self.dates = array("q")
        self.body = array("q")
        self.content = array("q")
        self.title: list[str] = []
        self.withdrawn: set[int] = set()
        # The content of units that were revised here, as an export would have it.
        self.revised: dict[int, int] = {}

    def __len__(self) -> int:
        return len(self.parent)

    def add(
        self,
        parent: int,
        identifier: str,
        reference: str,
        dates: str,
        texts: Texts,
        container: str = "",
    ) -> int:
        title, body = _title_and_body(texts)
        self.parent.append(parent)
        self.identifier.append(digest(identifier))
        self.reference.append(digest(reference))
        self.container.append(digest(container))
        self.dates.append(digest(dates))
        self.body.append(digest(body))
        self.content.append(digest(title, body, dates))
        self.title.append(title[:200])
        return len(self) - 1

    def mark_revised(self, index: int, dates: str, texts: Texts) -> None:
        self.revised[index] = digest(*_title_and_body(texts), dates)


def _title_and_body(texts: Texts) -> tuple[str, str]:
    title, body = [], []
    for element, text in sorted(texts):
        if element == "title":
            title.append(text)
        elif element not in _ADDED_ON_EXPORT:
            body.append(text)
    return " ".join(title), " ".join(body)
