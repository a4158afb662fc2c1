"""The three-way merge decision, for importing again and for sending to ArchivesSpace.

The base is the text that both sides last shared. Ours is the text here, and theirs the source's.
"""

from enum import Enum, auto


class Merge(Enum):
    # The source still has the base, so ours stands.
    KEEP = auto()
    # The source has taken up a revision that was made here.
    ACKNOWLEDGE = auto()
    # Only the source has changed.
    TAKE = auto()
    CONFLICT = auto()
    # An import refines those two: the source has dropped the field, or the import in which it
    # took up a revision is being undone.
    REMOVE = auto()
    REWIND = auto()


def three_way(*, ours_changed: bool, theirs_changed: bool, agree: bool = False) -> Merge:
    """The caller compares the texts, as each source alters spacing and signs in its own way."""
    if not theirs_changed:
        return Merge.KEEP
    if agree:
        return Merge.ACKNOWLEDGE
    return Merge.CONFLICT if ours_changed else Merge.TAKE
