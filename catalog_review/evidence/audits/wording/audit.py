"""Run the wording audit on biographies."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict

import numpy as np

from catalog_review.core.text.counts import count_of

from ..gender import MEN, WOMEN
from ..results import Conclusion, Result
from . import findings
from .fitting import FEATURES, Model, Sample, fit_model
from .lexicons import ToneLexicon, textblob_lexicon
from .people import Biography, one_per_person
from .prediction import FEWEST_PAIRS, pair_count
from .words import counted_words

REPEATS = 50
MOST_FIELDS = 12
_HOLDER = {False: "This archive has biographical notes on", True: "The table has biographies of"}


def audit_wording(
    biographies: Sequence[Biography],
    lexicon: ToneLexicon | None = None,
    seed: int = 0,
    repeats: int = REPEATS,
    progress: Callable[[int, int], None] = lambda done, total: None,
    is_outside: bool = False,
) -> Result:
    """Predict gender from adjectives, then with nouns too, and list the predictive words."""
    lexicon = lexicon or textblob_lexicon()
    everyone = one_per_person(biographies)
    people, notes = _comparable(everyone)
    genders = Counter(person.gender for person in people)
    pairs = _pairs(people)
    figures = {"people": len(everyone), WOMEN: genders[WOMEN], MEN: genders[MEN], "pairs": pairs}
    held = Counter(person.gender for person in everyone)
    holdings = (
        f"{_HOLDER[is_outside]} {count_of(held[WOMEN], 'woman', 'women')} and "
        f"{count_of(held[MEN], 'man', 'men')}."
    )
    if pairs < FEWEST_PAIRS:
        finding = (
            f"{holdings} That gives {count_of(pairs, 'pair')} of a woman and a man with the same "
            f"occupation, and a verdict needs {FEWEST_PAIRS}."
        )
        more = "Add more people to the table" if is_outside else "Import more finding aids"
        next_step = f"{more}, and run the audit again. Until then, quote these counts alone."
        return Result(Conclusion.TOO_THIN, finding, next_step, figures, notes=notes)
    progress(0, len(FEATURES) + 1)
    words = [{word[:2] for word in counted_words(p.text, p.name)} for p in people]
    fields = [name for name, _ in Counter(p.field for p in people if p.field).most_common()]
    rng = np.random.default_rng(seed)
    models: dict[str, Model] = {}
    for done, features in enumerate(FEATURES, 1):
        progress(done, len(FEATURES) + 1)
        with_nouns = features != "adjectives"
        sample = Sample(people, [{w for w, adj in own if adj or with_nouns} for own in words])
        models[features] = fit_model(sample, fields[:MOST_FIELDS], lexicon, repeats, rng)
    if len(fields) > MOST_FIELDS:
        notes.append(f"The {MOST_FIELDS} largest of {len(fields):,} fields are shown.")
    notes += [
        f"Each of {repeats} repeats draws as many women as men from every occupation, learns from "
        "70% of them and is tested on the rest. Nobody is in both parts.",
        "Pronouns, names and words that only state a gender are left out. Gendered roles count "
        "in neutral forms, so “wife” and “husband” are both “spouse”.",
        "Wording can differ because lives differed, or because of what was thought worth saying. "
        "The audit cannot tell these apart. It reads English only.",
        f"Polarity and subjectivity come from {lexicon.name}, and topics from Empath.",
    ]
    described = {features: asdict(model) for features, model in models.items()}
    # Quotations stay in the tables alone, where a page can withhold them.
    for model in described.values():
        for word in model["words"][WOMEN] + model["words"][MEN]:
            del word["example"], word["example_of"]
    verdict, finding, next_step = findings.overall(models)
    sections = list(findings.sections(models))
    return Result(verdict, f"{holdings} {finding}", next_step, figures | described, sections, notes)


def _pairs(people: Sequence[Biography]) -> int:
    woman = np.array([person.gender == WOMEN for person in people], dtype=bool)
    return pair_count(woman, np.unique([p.occupation for p in people], return_inverse=True)[1])


def _comparable(everyone: Sequence[Biography]) -> tuple[list[Biography], list[str]]:
    """The people to compare, and notes on those left out."""
    people = [person for person in everyone if person.gender]
    notes = []
    if left_out := len(everyone) - len(people):
        notes.append(
            f"Left out because the text or table does not say woman or man: {left_out:,} of "
            f"{count_of(len(everyone), 'biography', 'biographies')}. The method compares two "
            "groups, so it says nothing of people of other genders."
        )
    employed = [person for person in people if person.occupation]
    if without := len(people) - len(employed):
        if _pairs(employed) >= FEWEST_PAIRS:
            number = count_of(without, "person", "people")
            return employed, [*notes, f"Left out for want of an occupation: {number}."]
        notes.append(
            f"People with no known occupation ({without:,}) count as one occupation. Among them, "
            "a difference in wording may only be a difference in work."
        )
    return people, notes
