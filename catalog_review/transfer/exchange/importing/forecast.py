"""What a new version would do, for a person to see before much is withdrawn or changed."""

from dataclasses import dataclass, field

from catalog_review.core.text.counts import count_of

EXAMPLES = 8
# Ask when at least so many units go and they are more than this share, and likewise for changes.
MANY_WITHDRAWN = (5, 1 / 4)
MANY_CHANGED = (10, 1 / 2)
ALWAYS_MANY_WITHDRAWN = 500


@dataclass
class Forecast:
    # The units that the source has now.
    units: int = 0
    added: int = 0
    changed: int = 0
    withdrawn: int = 0
    # A few of each. New units have only titles, the others ids.
    added_titles: list[str] = field(default_factory=list)
    changed_ids: list[int] = field(default_factory=list)
    withdrawn_ids: list[int] = field(default_factory=list)
    # A person called the file a new version, but it has little in common with the source.
    is_unrelated: bool = False
    # The version of the source that it was compared with.
    compared_with: str = ""

    @property
    def needs_asking(self) -> bool:
        counts = ((self.withdrawn, *MANY_WITHDRAWN), (self.changed, *MANY_CHANGED))
        much = any(count >= least and count > share * self.units for count, least, share in counts)
        return much or self.is_unrelated or self.withdrawn >= ALWAYS_MANY_WITHDRAWN

    def question(self, source_name: str) -> str:
        doubt = "It does not look like the same finding aid. " * self.is_unrelated
        return (
            f"{doubt}In place of {source_name}, it would withdraw {self.withdrawn:,} and change "
            f"{self.changed:,} of its {count_of(self.units, 'unit')}, and add {self.added:,}. "
            "Nothing has been imported from it yet."
        )
