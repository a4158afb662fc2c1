"""Pronouns that refer to one person. Non-binary ones go by rule, as the corpus has none."""

from classifiers.codes import NON_BINARY
from classifiers.engine.batch import Batch
from classifiers.engine.language import Language
from classifiers.engine.names import Name


def find_pronouns(language: Language, batch: Batch, names: list[list[Name]]) -> dict[int, str]:
    """The gender code of each, by position. `names` has those of each text, which are marked."""
    pronouns = {at: batch.words[at].gender for at in batch.where(["pronoun"]).tolist()}
    non_binary = [*language.find("non_binary_pronoun", batch)]
    doubtful = language.find("they_of_one_person", batch)
    owning, born = (language.find(name, batch) for name in ("owning_they", "they_were_born"))
    paired = language.find("name_in_a_pair", batch)
    theys = batch.by_text(batch.where(["they"]).tolist(), int)
    for text, own_names, own in zip(batch.texts, names, theys, strict=True):
        if own and own[0] in doubtful:
            person = _only_person(batch, own_names, own[0])
            if person and person.first not in paired:
                # "Papers of Sam Lee, with their diaries" is about the person.
                since = person.stop if own[0] in owning else text.first
                if not _has_plural(batch, person, range(since, own[0]), own[0] in born):
                    non_binary += own
    return dict(sorted((pronouns | dict.fromkeys(non_binary, NON_BINARY)).items()))


def _only_person(batch: Batch, names: list[Name], pronoun: int) -> Name | None:
    """The one person named before the pronoun, if in full and with no gendered title."""
    earlier = [name for name in names if name.first < pronoun]
    if len({batch.words[name.stop - 1].lower for name in earlier}) != 1:
        return None
    is_gendered = any(batch.words[at].gender for at in earlier[0].titles)
    return None if earlier[0].is_partial or is_gendered else earlier[0]


def _has_plural(batch: Batch, person: Name, positions: range, is_born: bool) -> bool:
    """Whether "they" could refer to one of these words. Papers are not born, but families are."""
    for at in positions:
        classes = batch.words[at].classes
        is_plural = "any_plural" in classes and not person.first <= at < person.stop
        if is_plural and not is_born or "collective" in classes:
            return True
    return False
