"""Find each unit of a new file among the old: by id, reference code, then content."""

from array import array
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence

from catalog_review.core.text.wording import likeness, words
from catalog_review.transfer.exchange.merging.outline import NONE, Outline

# When this many unchanged units bear each other's ids or codes, the file was renumbered.
RENUMBERED = 3
# The share of title words that a changed unit must keep: in its old place, or elsewhere.
ALIKE_IN_PLACE = 0.3
ALIKE_ELSEWHERE = 0.6
# How many unmatched siblings on each side are compared with a changed unit.
WINDOW = 25

Key = Callable[[int], Hashable]


def match_units(old: Outline, new: Outline) -> "array[int]":
    """For each new unit, the index of the old one that it continues, or NONE."""
    return _Matcher(old, new).run()


class _Matcher:
    def __init__(self, old: Outline, new: Outline) -> None:
        self.old, self.new = old, new
        self.old_of = array("q", [NONE]) * len(new)
        self.new_of = array("q", [NONE]) * len(old)
        self.live = array("q", (i for i in range(len(old)) if i not in old.withdrawn))
        self.old_content, self.new_content = _revisions_set_aside(old, new)
        self.trusted_codes: list[tuple[Sequence[int], Sequence[int]]] = []
        # Titles that several units have. Such a unit is known by its box and folder.
        self.shared_titles: set[str] = set()
        # Whether unchanged units have kept their reference codes.
        self.codes_have_held = False

    def run(self) -> "array[int]":
        old, new = self.old, self.new
        same_content = _unique_pairs(old.content, new.content, self.live)
        kept = _kept_by(same_content, old.reference, new.reference)
        self.codes_have_held = bool(kept) and all(kept)
        self.match_codes(old.identifier, new.identifier, same_content)
        # Before reference codes, which shift when an item is slipped into a list.
        self.pair_all(same_content.items())
        self.match_codes(old.reference, new.reference, same_content)
        self.pair_all(_unique_pairs(self.old_content, self.new_content, self.live).items())
        self.match_containers(same_content)
        self.match_parents()
        self.match_siblings()
        return self.old_of

    def match_containers(self, same: dict[int, int]) -> None:
        """Unless the folders have been renumbered, as unchanged units would show."""
        olds, news = self.old.container, self.new.container
        stayed = _kept_by(same, olds, news)
        if not (any(olds) and any(news)) or 4 * stayed.count(False) > len(stayed):
            return
        for old_keys, new_keys in (
            (_in_folders(olds, self.old_content), _in_folders(news, self.new_content)),
            (_in_folders(olds, self.old.title), _in_folders(news, self.new.title)),
        ):
            for pool in (self.live, self.old.withdrawn):
                self.pair_all(_unique_pairs(old_keys, new_keys, pool).items())
        for titles in (map(self.old.title.__getitem__, self.live), self.new.title):
            self.shared_titles.update(title for title, n in Counter(titles).items() if n > 1)

    def is_another_folder(self, old: int, new: int) -> bool:
        before, after = self.old.container[old], self.new.container[new]
        titles = (self.old.title[old], self.new.title[new])
        return bool(before and after and before != after and self.shared_titles & {*titles})

    def match_codes(self, olds: Sequence[int], news: Sequence[int], same: dict[int, int]) -> None:
        if not _was_renumbered(olds, news, same):
            self.trusted_codes.append((olds, news))
            for pool in (self.live, self.old.withdrawn):
                self.pair_all(_unique_pairs(olds, news, pool).items())

    def pair_all(self, pairs: Iterable[tuple[int, int]]) -> None:
        for old, new in pairs:
            if self.new_of[old] == self.old_of[new] == NONE and not self.is_another_folder(
                old, new
            ):
                self.new_of[old], self.old_of[new] = new, old

    def match_parents(self) -> None:
        """A renamed series is known by its children."""
        votes: dict[int, Counter[int]] = defaultdict(Counter)
        for new in reversed(range(len(self.new))):
            if children_came_from := votes.pop(new, None):
                old, count = children_came_from.most_common(1)[0]
                if old != NONE and 2 * count > children_came_from.total():
                    self.pair_all([(old, new)])
            parent = self.new.parent[new]
            if self.old_of[new] != NONE and parent != NONE and self.old_of[parent] == NONE:
                votes[parent][self.old.parent[self.old_of[new]]] += 1

    def match_siblings(self) -> None:
        old_children, new_children = _children(self.old), _children(self.new)
        old_whole = _with_descendants(self.old, self.old_content)
        new_whole = _with_descendants(self.new, self.new_content)
        for parent in sorted(new_children):
            if parent != NONE and self.old_of[parent] == NONE:
                continue
            news = new_children[parent]
            if all(self.old_of[new] != NONE for new in news):
                continue
            everyone = old_children.get(NONE if parent == NONE else self.old_of[parent], [])
            olds = [old for old in everyone if old not in self.old.withdrawn]
            if parent == NONE and len(olds) == len(news) == 1:
                self.pair_all([(olds[0], news[0])])
            # A code such as "1" is unique only among its siblings.
            for old_codes, new_codes in self.trusted_codes:
                pairs = _unique_pairs(old_codes, [new_codes[new] for new in news], olds)
                self.pair_all((old, news[rank]) for old, rank in pairs.items())
            self.match_ends(olds, news, old_whole, new_whole)
            # Identical siblings are told apart by the neighbours that they follow.
            for old_gap, new_gap in self.gaps(olds, news):
                self.match_ends(old_gap, new_gap, old_whole, new_whole)
                self.pair_in_order(old_gap, new_gap, old_whole.__getitem__, new_whole.__getitem__)
            gone = [old for old in everyone if old in self.old.withdrawn]
            for old_keys, new_keys in (old_whole, new_whole), (self.old_content, self.new_content):
                self.pair_in_order(olds + gone, news, old_keys.__getitem__, new_keys.__getitem__)
            for key in (_title_and_dates, _body_and_dates):
                self.pair_in_order(olds, news, key(self.old), key(self.new))
            self.match_in_place(olds, news)
            self.match_alike(olds, news)

    def pair_in_order(self, olds: list[int], news: list[int], old_key: Key, new_key: Key) -> None:
        waiting: dict[Hashable, deque[int]] = defaultdict(deque)
        for old in olds:
            if self.new_of[old] == NONE and (key := old_key(old)):
                waiting[key].append(old)
        for new in news:
            if self.old_of[new] == NONE and (twins := waiting.get(new_key(new))):
                self.pair_all([(twins.popleft(), new)])

    def match_ends(
        self, olds: list[int], news: list[int], old_keys: Sequence[int], new_keys: Sequence[int]
    ) -> None:
        """Inwards from both ends, so that one change among identical siblings shifts none."""
        for ends in (olds, news), (reversed(olds), reversed(news)):
            for old, new in zip(*ends, strict=False):
                if self.old_of[new] != old and old_keys[old] != new_keys[new]:
                    break
                self.pair_all([(old, new)])

    def gaps(self, olds: list[int], news: list[int]) -> list[tuple[list[int], list[int]]]:
        """The runs of unmatched old and new siblings that follow the same matched one."""
        old_gaps = _gaps(olds, lambda old: old if self.new_of[old] != NONE else NONE)
        new_gaps = _gaps(news, self.old_of.__getitem__)
        return [(old_gaps.get(neighbour, []), gap) for neighbour, gap in new_gaps.items()]

    def match_in_place(self, olds: list[int], news: list[int]) -> None:
        """Pair changed units that stand in the same gap, in equal numbers."""
        for old_gap, new_gap in self.gaps(olds, news):
            if len(old_gap) == len(new_gap):
                pairs = zip(old_gap, new_gap, strict=True)
                self.pair_all(pair for pair in pairs if self.may_be_rewritten(*pair))

    def has_another_code(self, old: int, new: int) -> bool:
        """With other wording too, it is another record, however alike the titles."""
        codes = self.old.reference[old], self.new.reference[new]
        return self.codes_have_held and all(codes) and codes[0] != codes[1]

    def may_be_rewritten(self, old: int, new: int) -> bool:
        before, after = self.old, self.new
        if self.has_another_code(old, new):
            return False
        if before.identifier[old] and after.identifier[new] not in (0, before.identifier[old]):
            return False
        if likeness(words(before.title[old]), words(after.title[new])) >= ALIKE_IN_PLACE:
            return True
        # In doubt, a unit that was revised here is kept: a person will see the conflict.
        return before.dates[old] == after.dates[new] and (
            old in before.revised or before.dates[old] != 0
        )

    def match_alike(self, olds: list[int], news: list[int]) -> None:
        olds = [old for old in olds if self.new_of[old] == NONE]
        news = [new for new in news if self.old_of[new] == NONE]
        old_words = [words(self.old.title[old]) for old in olds]
        scored = []
        for rank, new in enumerate(news):
            title, middle = words(self.new.title[new]), rank * len(olds) // len(news)
            near = range(max(0, middle - WINDOW), min(len(olds), middle + WINDOW))
            scores = [(-likeness(old_words[i], title), olds[i], new) for i in near]
            scored += [score for score in sorted(scores)[:3] if -score[0] >= ALIKE_ELSEWHERE]
        pairs = ((old, new) for _, old, new in sorted(scored))
        self.pair_all(pair for pair in pairs if not self.has_another_code(*pair))


def _unique_pairs(
    old_keys: Sequence[int], new_keys: Sequence[int], olds: Iterable[int]
) -> dict[int, int]:
    """New index by old index, for keys that each side has exactly once."""
    holder: dict[int, int] = {}
    for old in olds:
        if key := old_keys[old]:
            holder[key] = NONE if key in holder else old
    pairs: dict[int, int] = {}
    for new, key in enumerate(new_keys):
        if (old := holder.get(key, NONE)) == NONE:
            continue
        if pairs.pop(old, NONE) == NONE:
            pairs[old] = new
        else:
            holder[key] = NONE
    return pairs


def _kept_by(same: dict[int, int], olds: Sequence[int], news: Sequence[int]) -> list[bool]:
    """For each unchanged unit that has a key on both sides, whether it is the same."""
    return [olds[old] == news[new] for old, new in same.items() if olds[old] and news[new]]


def _in_folders(folders: Sequence[int], keys: Sequence[Hashable]) -> list[int]:
    return [folder and hash((folder, key)) for folder, key in zip(folders, keys, strict=True)]


def _was_renumbered(old_keys: Sequence[int], new_keys: Sequence[int], same: dict[int, int]) -> bool:
    moved = {old_keys[old] for old, new in same.items() if old_keys[old] != new_keys[new]} - {0}
    return len(moved.intersection(new_keys)) >= RENUMBERED


def _revisions_set_aside(old: Outline, new: Outline) -> tuple["array[int]", "array[int]"]:
    """Content keys under which a unit's imported and revised wordings are the same."""
    alias: dict[int, int] = {}

    def resolved(key: int) -> int:
        while key in alias:
            alias[key] = alias.get(alias[key], alias[key])
            key = alias[key]
        return key

    for index, revised in old.revised.items():
        if (first := resolved(revised)) != (second := resolved(old.content[index])):
            alias[first] = second
    return array("q", map(resolved, old.content)), array("q", map(resolved, new.content))


def _children(outline: Outline) -> dict[int, list[int]]:
    children = defaultdict(list)
    for index, parent in enumerate(outline.parent):
        children[parent].append(index)
    return children


def _with_descendants(outline: Outline, content: Sequence[int]) -> "array[int]":
    below = array("q", [0]) * len(outline)
    for index in reversed(range(len(outline))):
        below[index] = hash((content[index], below[index]))
        if (parent := outline.parent[index]) != NONE and index not in outline.withdrawn:
            below[parent] = (below[parent] + below[index]) % 2**61
    return below


def _gaps(siblings: list[int], old_index: Callable[[int], int]) -> dict[int, list[int]]:
    """Runs of unmatched siblings, by the old index of the matched sibling before them."""
    gaps, neighbour = defaultdict(list), NONE
    for sibling in siblings:
        if old_index(sibling) == NONE:
            gaps[neighbour].append(sibling)
        else:
            neighbour = old_index(sibling)
    return gaps


def _title_and_dates(outline: Outline) -> Key:
    return lambda i: outline.title[i] and (outline.title[i], outline.dates[i])


def _body_and_dates(outline: Outline) -> Key:
    return lambda i: outline.body[i] and outline.dates[i] and (outline.body[i], outline.dates[i])
