"""The three-way merge of one unit's fields: the last import, the text here, the new file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace

from catalog_review.core.formats.headings import SUBDIVISION
from catalog_review.core.formats.markup.embedded import plain
from catalog_review.core.formats.records import FieldRecord
from catalog_review.core.text.merge import Merge, three_way
from catalog_review.core.text.wording import likeness, wording, words

# Where a unit gained or lost occurrences of an element, a changed one keeps this share of words.
ALIKE = 0.3
MOST_COMPARISONS = 10_000


@dataclass(slots=True)
class Known:
    """A field as it is here."""

    id: int
    element: str
    current: str
    # What the source last had. None for a note that was added here.
    base: str | None
    withdrawn: bool = False
    # Whether a person here wrote the current wording.
    ours: bool = False
    # Revision ids by wording: of those since the base, and of those before it.
    since_base: dict[str, int] = field(default_factory=dict)
    before_base: dict[str, int] = field(default_factory=dict)
    # Whether a person here wrote the base, which the source then took up.
    base_is_ours: bool = False
    # The wordings that only managers may see.
    restricted: set[str] = field(default_factory=set)

    @property
    def is_kept_out(self) -> bool:
        """Whether a manager restricted it after the source had removed it."""
        return self.withdrawn and wording(self.current) in self.restricted

    @property
    def is_removed_here(self) -> bool:
        return not self.current


def judge(known: Known, theirs: str | None, undoing: bool = False) -> Merge:
    """`theirs` is None where the new file lacks the field."""
    rewinds = undoing and known.base_is_ours
    if theirs is None:
        was_there = known.base is not None and not known.withdrawn
        verdict = three_way(ours_changed=known.ours, theirs_changed=was_there)
    else:
        said, current = wording(theirs), wording(known.current)
        base = None if known.base is None else wording(known.base)
        agree = said in known.since_base and (known.ours or said == current)
        # An older file must not quietly undo a revision that the source had already taken up.
        is_older = said in known.before_base
        if is_older and known.is_removed_here and said != base:
            return Merge.REWIND
        rewinds &= is_older
        is_same = said == base or (base is not None and _bare(said) == _bare(base))
        only_respaced = is_same and (known.ours or bool(known.restricted))
        is_restricted = said in known.restricted or known.is_kept_out
        verdict = three_way(
            ours_changed=is_restricted or (known.ours and (current != base or is_older)),
            theirs_changed=theirs != known.base and (agree or rewinds or not only_respaced),
            agree=agree,
        )
    if rewinds and verdict in (Merge.TAKE, Merge.CONFLICT):
        return Merge.REWIND
    return Merge.REMOVE if theirs is None and verdict is Merge.TAKE else verdict


def _bare(text: str) -> str:
    """Without what one release reads and another does not: escaped markup, and some separators."""
    return "".join(plain(text).replace(SUBDIVISION, "").split())


def pair_fields(
    knowns: Sequence[Known], records: Sequence[FieldRecord]
) -> tuple[list[tuple[Known, FieldRecord | None]], list[FieldRecord]]:
    """Each known field with its record, if any, and the records that are new."""
    paired: dict[int, FieldRecord] = {}
    left = dict(enumerate(records))

    def take(known: Known, index: int) -> None:
        paired[known.id] = left.pop(index)

    def by_wording(
        pool: list[Known], texts: Callable[[Known], Sequence[str]], in_any_element: bool = False
    ) -> None:
        waiting: dict[tuple[str, str], list[int]] = {}
        for index, record in reversed(left.items()):
            element = "" if in_any_element else record.element
            waiting.setdefault((element, wording(record.text)), []).append(index)
        for known in pool:
            for text in () if known.id in paired else texts(known):
                if twins := waiting.get(("" if in_any_element else known.element, text)):
                    take(known, twins.pop())
                    break

    def any_since_base(known: Known) -> list[str]:
        return [*known.since_base, *([] if known.base is None else [wording(known.base)])]

    def last_known(known: Known) -> list[str]:
        earlier = known.before_base if known.is_removed_here else {}
        return [wording(known.current), *any_since_base(known), *earlier]

    live = [known for known in knowns if not known.withdrawn]
    for element in {known.element for known in live}:
        # In place first, so that identical notes in one unit keep their own histories.
        places = [index for index, record in left.items() if record.element == element]
        imported = [k for k in live if k.element == element and k.base is not None]
        for known, index in zip(imported, places, strict=False):
            if wording(left[index].text) in any_since_base(known):
                take(known, index)
    by_wording(live, any_since_base)
    gone = [known for known in knowns if known.withdrawn]
    by_wording(gone, last_known)
    # The same words under another heading, as when a column is read as something else.
    by_wording([k for k in (*live, *gone) if k.base is not None], last_known, in_any_element=True)

    for element in {record.element for record in left.values()}:
        places = [index for index, record in left.items() if record.element == element]
        changed = [k for k in live if k.element == element and k.base and k.id not in paired]
        for known, index in _changed_pairs(changed, places, left):
            take(known, index)
    # Restricted text that returns reworded must not pass for a new field.
    for known in gone:
        if left and known.is_kept_out and known.id not in paired:
            restricted = words(known.current)
            shared, index = max((len(restricted & words(r.text)), i) for i, r in left.items())
            if 2 * shared >= len(restricted) > 0:
                take(known, index)
    pairs = [(known, _as_written(known, paired.get(known.id))) for known in knowns]
    return pairs, list(left.values())


def _as_written(known: Known, record: FieldRecord | None) -> FieldRecord | None:
    """Readers put a space between elements, and take typed markup for markup. That is no news."""
    if not (record and known.ours):
        return record
    said = wording(record.text)
    ours = [wording(known.current), *known.since_base, wording(known.base or "")]
    for text in () if said in ours else ours:
        is_spaced = len(text) < len(said) and text.replace(" ", "") == said.replace(" ", "")
        if is_spaced or wording(plain(text)) == said:
            return replace(record, text=text)
    return record


def _changed_pairs(
    knowns: list[Known], places: list[int], records: dict[int, FieldRecord]
) -> list[tuple[Known, int]]:
    """The most alike first. Those left over pair in order if there are as many on each side."""
    pairs: dict[int, int] = {}
    if 1 < len(knowns) * len(places) <= MOST_COMPARISONS:
        theirs = {index: words(records[index].text) for index in places}
        ours = [words(f"{known.base} {known.current}") for known in knowns]
        scores = [(-likeness(a, b), n, i) for n, a in enumerate(ours) for i, b in theirs.items()]
        for score, number, index in sorted(scores):
            if -score >= ALIKE and number not in pairs and index not in pairs.values():
                pairs[number] = index
    if len(knowns) == len(places):
        taken = set(pairs.values())
        rest = [number for number in range(len(knowns)) if number not in pairs]
        pairs |= zip(rest, (index for index in places if index not in taken), strict=True)
    return [(knowns[number], index) for number, index in pairs.items()]
