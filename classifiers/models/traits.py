"""What the SVMs may weigh about a match besides its rule. A rule lists them by name."""

from collections.abc import Iterator

from classifiers.engine.parsing import Parse
from classifiers.engine.rules import Match
from classifiers.engine.words import Word
from classifiers.models.features import abbreviated
from classifiers.models.tagged import TaggedBatch

_MOST_COUNTED = 4


def traits_of(tagged: TaggedBatch, parse: Parse, match: Match) -> Iterator[str]:
    """Saved weights are found by hashes of these strings, so none may change."""
    words, rule = tagged.batch.words, match.rule
    head = words[match.head.start]

    def marked(mark: str) -> int:
        """The head's word with this mark, or else its first."""
        found = (at for at in match.head if mark in tagged.batch.classes_at(at))
        return next(found, match.head.start)

    yield parse.text.field
    if answers := [
        f"{name} {is_so}" for name, is_so in zip(rule.weigh_whether, match.answers, strict=True)
    ]:
        yield " ".join(answers)
    for trait in rule.traits:
        match trait:
            case "word":
                yield f"word {head.lower}"
            case "group":
                yield f"group {abbreviated(head.group)}"
            case "gender":
                yield f"gender {head.gender}"
            case "capital":
                yield f"capital {head.text.istitle()}"
            case "title":
                yield f"title {words[marked('last_title')].lower}"
            case "number":
                yield f"number {_number_in_kind(parse, match)}"
            case "spelling":
                at = marked("main_name")
                yield from _spelling(words[at], tagged.strength.item(at))
            case "neighbours":
                first, stop = match.head.start, match.head.stop
                yield from _neighbours(*words[first - 2 : first], *words[stop : stop + 2])


def _number_in_kind(parse: Parse, match: Match) -> int:
    count = 0
    for other in parse.matches:
        count += other.rule.kind == match.rule.kind
        if other is match or count == _MOST_COUNTED:
            break
    return count


def _spelling(word: Word, strength: float) -> list[str]:
    return [
        f"strength {min(max(round(strength / 1.5), -2), 4)}",
        f"word {_shape(word)} {bool(word.written_tag)}",
        f"name {word.lower}",
        f"ending {word.lower[-2:]}",
    ]


def _neighbours(earlier: Word, before: Word, after: Word, later: Word) -> list[str]:
    small = ("lower_case", "of_word", "not_a_name")
    return [
        f"before {before.lower if before.shape in (*small, 'and_word') else _shape(before)}",
        f"after {after.lower if after.shape in (*small, 'and_word') else _shape(after)}",
        f"two before {earlier.lower if earlier.shape in small else ''} {_shape(before)}",
        f"two after {_shape(after)} {_shape(later)}",
        f"tag before {before.tag[:2] if before.shape == 'lower_case' else _shape(before)}",
        f"tag after {after.tag if after.shape == 'lower_case' else _shape(after)}",
    ]


def _shape(word: Word) -> str:
    return abbreviated(word.shape)
