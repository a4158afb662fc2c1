"""Charts of the most frequent flagged phrases, and of gendered language."""

from collections.abc import Mapping, Sequence

from django.utils.text import Truncator, slugify

from catalog_review.catalog.languages import language_name
from catalog_review.core.charts.chart import Chart, Series
from catalog_review.core.text.excerpts import excerpt
from catalog_review.evidence.reports.counts.measures import (
    ANY,
    CHARTED,
    STANDINGS,
    Family,
    Standing,
)
from catalog_review.evidence.reports.dashboard.columns import Section, commonest, counted, rows_of
from catalog_review.evidence.reports.dashboard.phrases import (
    CountedPhrase,
    commonest_phrases,
    examples,
)
from catalog_review.evidence.reports.scopes import Scope
from catalog_review.flagging.analysis.models import Flag
from classifiers.codes import (
    BIAS_CODES,
    GENDERED_PRONOUN,
    GENDERED_ROLE,
    GENERALIZATION,
    NAME_CODES,
    OCCUPATION,
)
from classifiers.topics import topic_of

TOP_PHRASES = 6
TOP_TERMS = 15
TOP_WORDS = 10
LISTED_TERM = "Listed term"


def phrases_section(scope: Scope) -> Section:
    """Each of the paper's codes has a table, and the other topics share one."""
    groups: dict[tuple[Standing, str], list[str]] = {}
    for side in CHARTED:
        codes = commonest(scope.counts, Family.FLAG.of(side, ANY))
        groups |= {(side, code): [code] for code in BIAS_CODES if code in codes}
        if others := [code for code in codes if code not in BIAS_CODES]:
            groups[side, LISTED_TERM] = others
    top = {
        (side, name): commonest_phrases(
            scope,
            [Family.PHRASE.of(side, code, ANY) for code in codes],
            TOP_TERMS if name == LISTED_TERM else TOP_PHRASES,
        )
        for (side, name), codes in groups.items()
    }
    flags = examples(scope, (phrase for phrases in top.values() for phrase in phrases))
    charts = {
        slugify(f"phrases {side} {name}"): _phrases(scope, side, name, groups[side, name], shown)
        for (side, name), phrases in top.items()
        if (shown := {each: flags[each.measure] for each in phrases if each.measure in flags})
    }
    left_out = "Internal, draft and restricted" if scope.outside else "Restricted"
    return Section(
        "phrases",
        "Phrases that drive the counts",
        f"The most frequent phrases, each with an example. {left_out} wording is left out.",
        charts,
    )


def language_section(scope: Scope) -> Section:
    return Section(
        "language",
        "Gendered language",
        "Pronouns, roles and names are context. They are not faults, and are not queued for"
        " review.",
        {
            "gendered-words": _gendered_words(scope),
            "people": _people(scope),
            "roles": _words(scope, GENDERED_ROLE, "Most frequent gendered roles"),
            "pronouns": _words(scope, GENDERED_PRONOUN, "Most frequent gendered pronouns"),
            "languages": _languages(scope),
        },
    )


def _phrases(
    scope: Scope, side: Standing, name: str, codes: list[str], found: Mapping[CountedPhrase, Flag]
) -> Chart:
    total = sum(scope.counts[Family.FLAG.of(side, code)] for code in codes)
    times, flags = _times(scope, "Flags", list(found)), found.values()
    series = [
        times,
        Series("Share", [phrase.times / total for phrase in found], times.links, percent=True),
        Series("Example", [f"“{excerpt(flag.revision.text, flag.places[0])}”" for flag in flags]),
    ]
    words = [Truncator(" ".join(flag.matched.split())).chars(60) for flag in flags]
    if name == LISTED_TERM:
        words = [f"{each} ({topic_of(f.code)})" for each, f in zip(words, flags, strict=True)]
    return Chart(f"{name}: {STANDINGS[side].lower()}", words, series, "table", "Phrase")


def _times(scope: Scope, name: str, phrases: Sequence[CountedPhrase]) -> Series:
    links = [scope.link(phrase.measure) for phrase in phrases]
    return Series(name, [phrase.times for phrase in phrases], links)


def _words(scope: Scope, code: str, title: str) -> Chart:
    top = commonest_phrases(scope, [Family.WORD.of(code, ANY)], TOP_WORDS)
    words = [word.measure.parts[-1] for word in top]
    return Chart(title, words, [_times(scope, "Uses", top)], heading="Word")


def _gendered_words(scope: Scope) -> Chart:
    rows = {
        GENDERED_ROLE: Family.CODE.of(GENDERED_ROLE),
        GENDERED_PRONOUN: Family.CODE.of(GENDERED_PRONOUN),
        f"{GENERALIZATION}, machine flags": Family.FLAG.of(Standing.MACHINE, GENERALIZATION),
        f"{GENERALIZATION}, confirmed": Family.FLAG.of(Standing.CONFIRMED, GENERALIZATION),
        OCCUPATION: Family.CODE.of(OCCUPATION),
    }
    found = counted("Found", [(scope, measure) for measure in rows.values()])
    return Chart("Words by code", list(rows), [found], heading="Code")


def _people(scope: Scope) -> Chart:
    return Chart(
        "People by the gender that the text gives them",
        NAME_CODES,
        [counted("Names", rows_of(scope, Family.CODE.of(ANY), NAME_CODES))],
        heading="Gender in the text",
        note="From pronouns, titles and roles, never from a forename or a job. A name counts once"
        " in each description that has it.",
    )


def _languages(scope: Scope) -> Chart:
    codes = commonest(scope.counts, Family.LANGUAGE.of(ANY))[:TOP_WORDS]
    return Chart(
        "Languages of the material",
        [language_name(code) for code in codes],
        [counted("Units", rows_of(scope, Family.LANGUAGE.of(ANY), codes))],
        heading="Language",
        note="Units that state a language of their own." if codes else "",
    )
