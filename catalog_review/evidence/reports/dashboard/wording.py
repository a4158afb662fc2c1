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
    Measure,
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

TOP_PHRASES = 6
TOP_WORDS = 10


def sections(scope: Scope) -> list[Section]:
    # Term lists hold slurs, which a document for funders need not repeat.
    found = commonest(scope.counts, *(Family.FLAG.of(side, ANY) for side in CHARTED))
    codes = BIAS_CODES if scope.outside else found
    groups = {
        (side, code): commonest_phrases(scope, Family.PHRASE.of(side, code, ANY), TOP_PHRASES)
        for side in CHARTED
        for code in codes
        if scope.counts[Family.FLAG.of(side, code)]
    }
    flags = examples(scope, (phrase for phrases in groups.values() for phrase in phrases))
    shown = {
        group: kept
        for group, phrases in groups.items()
        if (kept := [phrase for phrase in phrases if phrase.measure in flags])
    }
    left_out = "Internal, draft and restricted" if scope.outside else "Restricted"
    return [
        Section(
            "phrases",
            "Phrases that drive the counts",
            f"The most frequent phrases, each with an example. {left_out} wording is left out.",
            {
                f"phrases-{side}-{slugify(code, allow_unicode=True)}": _phrases(
                    scope, side, code, phrases, flags
                )
                for (side, code), phrases in shown.items()
            },
        ),
        Section(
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
        ),
    ]


def _phrases(
    scope: Scope,
    side: Standing,
    code: str,
    phrases: list[CountedPhrase],
    flags: Mapping[Measure, Flag],
) -> Chart:
    found = [flags[phrase.measure] for phrase in phrases]
    total = scope.counts[Family.FLAG.of(side, code)]
    times = _times(scope, "Flags", phrases)
    quoted = [f"“{excerpt(flag.revision.text, flag.places[0])}”" for flag in found]
    return Chart(
        f"{code}: {STANDINGS[side].lower()}",
        [Truncator(" ".join(flag.matched.split())).chars(60) for flag in found],
        [
            times,
            Series(
                "Share", [phrase.times / total for phrase in phrases], times.links, percent=True
            ),
            Series("Example", quoted),
        ],
        "table",
        "Phrase",
    )


def _times(scope: Scope, name: str, phrases: Sequence[CountedPhrase]) -> Series:
    links = [scope.link(phrase.measure) for phrase in phrases]
    return Series(name, [phrase.times for phrase in phrases], links)


def _words(scope: Scope, code: str, title: str) -> Chart:
    top = commonest_phrases(scope, Family.WORD.of(code, ANY), TOP_WORDS)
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
