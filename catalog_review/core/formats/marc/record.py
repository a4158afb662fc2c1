"""One field of a MARC record."""

from dataclasses import dataclass, field


@dataclass(slots=True)
class MarcField:
    """A data field, or a control field with its value as the one subfield."""

    tag: str
    indicators: str = "  "
    subfields: list[tuple[str, str]] = field(default_factory=list)
    # The tag, or for a field in another script, that of the field that it repeats.
    linked_tag: str = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self.linked_tag = "".join(self.values("6"))[:3] if self.tag == "880" else self.tag

    def values(self, codes: str) -> list[str]:
        return [text for code, value in self.subfields if code in codes and (text := value.strip())]
