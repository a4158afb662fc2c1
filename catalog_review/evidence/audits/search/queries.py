"""Choose what to search for when nobody has said."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from catalog_review.catalog.ranking import Query
from classifiers.languages import ENGLISH

from .rating import FEWEST_IN_GROUP, MOST_GROUPS

# More records than this in a group make a subject no better to test.
PLENTY = 10


def default_queries(records: Iterable[tuple[str, str]]) -> list[str]:
    """The words for the subject that is best spread over the groups, or else one common noun.

    A record is its group and its words, as search spells them.
    """
    subjects = {name: words.split() for name, words in ENGLISH.tables["search_subjects"].items()}
    forms = {word: Query.parse(word).words for words in subjects.values() for word in words}
    subject_of = {f: name for name, own in subjects.items() for word in own for f in forms[word]}
    by_word: dict[str, Counter[str]] = defaultdict(Counter)
    by_subject: dict[str, Counter[str]] = {name: Counter() for name in subjects}
    for group, text in records:
        words = set(text.split())
        for word in words:
            by_word[word][group] += 1
        for name in {subject_of[word] for word in words & subject_of.keys()}:
            by_subject[name][group] += 1
    best = max(subjects, key=lambda name: _spread(by_subject[name]))
    if _spread(by_subject[best]):
        return [word for word in subjects[best] if forms[word] & by_word.keys()]
    nouns = sorted(filter(_could_be_a_subject, by_word))
    ranked = sorted(nouns, key=lambda noun: (-_spread(by_word[noun]), -by_word[noun].total()))
    return ranked[:1]


def _spread(records: Counter[str]) -> int:
    """The largest group is left out, or a word of one fonds alone would win."""
    counts = [count for _, count in records.most_common(MOST_GROUPS)[1:]]
    return sum(min(count, PLENTY) for count in counts if count >= FEWEST_IN_GROUP)


def _could_be_a_subject(word: str) -> bool:
    if len(word) < 4 or ENGLISH.tags.get(word) not in ("NN", "NNS"):
        return False
    is_forename = any(name.endswith("_forename") for name in ENGLISH.lists_with(word))
    storage = ENGLISH.tables["search_fallback"]["not_a_subject"].split()
    return not is_forename and {word, *ENGLISH.singulars(word)}.isdisjoint(storage)
