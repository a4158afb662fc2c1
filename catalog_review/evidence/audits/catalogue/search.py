"""Rate the product's own search, and an embedding search, on the catalogue."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from django.db.models import QuerySet
from django.db.models.functions import Mod, Substr
from django.utils.text import Truncator

from catalog_review.catalog.models import Fonds, SearchEntry, Unit
from catalog_review.catalog.ranking import ORDERINGS, Hit, Query, ordered
from catalog_review.catalog.search import GROUPINGS, search
from catalog_review.core.database import batched
from catalog_review.core.text.counts import count_of

from ..results import AuditError, Conclusion, Link, Result, and_list
from ..search.embedding import EmbeddingSearch
from ..search.experiment import audit_engines
from ..search.queries import default_queries
from ..search.rating import Engine
from ..search.setting import Setting
from ..tables import read_rows, tidy_name
from .units import stated_genders, units_named

EMBEDDING = "By meaning (word vectors)"
SAMPLE = 20_000
CHARACTERS_READ = 3000
LONGEST_NAME = 50


def rate_catalogue_search(
    attribute: str,
    queries: Sequence[str],
    setting: Setting,
    seed: int,
    listed: Mapping[int, str] | None = None,
) -> Result:
    """With no attribute, take the first that has enough records. With no query, choose some."""
    sample = _sample()
    if attribute not in ("", "gender", *GROUPINGS):
        raise AuditError(f"The catalogue can be rated by {', '.join(GROUPINGS)} or gender.")
    if listed is not None:
        asked = queries or _default_queries(listed)
        result = _rate("the table", listed, asked, "fonds", sample, setting, seed)
        return _opened(result, f"The table lists {count_of(len(listed), 'public record')}.")
    results = []
    for name in [attribute] if attribute else GROUPINGS:
        asked = queries or _default_queries(_groups(name, sample))
        related = {hit.id for query in asked for hit in _hits(query, "fonds")}
        label = GROUPINGS.get(name, "stated gender").lower()
        grouping = name if name in GROUPINGS else "fonds"
        groups = _groups(name, related)
        result = _rate(label, groups, asked, grouping, sample, setting, seed)
        if name == "fonds":
            # As --attribute spells it.
            result.figures["attribute"] = name
            one_of_each = {group: unit for unit, group in groups.items()}
            units = Unit.objects.filter(pk__in=map(one_of_each.get, result.figures["groups"]))
            result.names_fonds = sorted(units.values_list("fonds", flat=True))
        results.append(_opened(result, _holdings(asked, len(related))))
        if result.verdict is not Conclusion.TOO_THIN:
            return result
    return results[0]


def _holdings(queries: Sequence[str], matches: int) -> str:
    if not queries:
        return "This archive's public descriptions have no subject in common to search for."
    words = and_list([f"“{query}”" for query in queries], "or")
    return f"A search of this archive for {words} finds {count_of(matches, 'public record')}."


def _opened(result: Result, sentence: str) -> Result:
    result.finding = f"{sentence} {result.finding}"
    return result


def _rate(
    label: str,
    groups: Mapping[int, str],
    queries: Sequence[str],
    grouping: str,
    sample: Mapping[int, str],
    setting: Setting,
    seed: int,
) -> Result:
    related = defaultdict(list)
    for unit, group in groups.items() if queries else ():
        related[group].append(unit)

    def engines_for(records: Sequence[int]) -> dict[str, Engine]:
        wanted = set(records)
        hits = {q: [hit for hit in _hits(q, grouping) if hit.id in wanted] for q in queries}
        engines: dict[str, Engine] = {
            name: partial(_ordered, hits, ordering) for ordering, name in ORDERINGS.items()
        }
        training = [text for unit, text in sample.items() if unit not in wanted]
        texts = _public_words(SearchEntry.objects.filter(unit__in=records))
        return engines | {EMBEDDING: EmbeddingSearch(training, texts, seed)}

    def link_to(unit: int) -> Link:
        return Link(str(Unit.objects.get(pk=unit)), unit)

    result = audit_engines(label, related, queries, engines_for, link_to, setting, seed)
    result.figures["queries"] = list(queries)
    result.notes.append("Only public descriptions were searched.")
    if not result.sections:
        return result
    result.notes += [
        f"The balanced ordering took turns by {GROUPINGS[grouping].lower()}.",
        f"“{EMBEDDING}” is not offered in the catalogue. Its vectors are learnt from the "
        "catalogue's text, to show what a language model would do to the results.",
    ]
    return result


def _ordered(
    hits: Mapping[str, Sequence[Hit]], ordering: str, query: str, records: Sequence[int]
) -> list[int]:
    place = {record: n for n, record in enumerate(records)}
    found = [hit._replace(id=place[hit.id]) for hit in hits[query] if hit.id in place]
    return [records[hit.id] for hit in ordered(found, Query.parse(query), ordering)]


def _hits(query: str, grouping: str) -> Iterator[Hit]:
    after: int | None = 0
    while after is not None:
        results = search(None, Query.parse(query), "balanced", grouping, after=after)
        yield from sorted(results.hits, key=lambda hit: hit.id)
        after = results.next_window


def _public_words(entries: QuerySet[SearchEntry]) -> dict[int, str]:
    public = entries.filter(scope=SearchEntry.Scope.PUBLIC).order_by("unit", "-pk")
    return dict(public.values_list("unit", Substr("words", 1, CHARACTERS_READ)))


def _sample() -> dict[int, str]:
    """The words of units taken at even steps through the catalogue."""
    step = Unit.objects.count() // SAMPLE + 1
    return _public_words(SearchEntry.objects.alias(place=Mod("unit", step)).filter(place=0))


def _groups(attribute: str, units: Iterable[int]) -> dict[int, str]:
    groups: dict[int, str] = {}
    names = _fonds_names() if attribute == "fonds" else {}
    for batch in batched(units, 5000):
        rows = Unit.objects.filter(pk__in=batch)
        if attribute == "gender":
            groups |= stated_genders(rows)
        elif attribute == "fonds":
            groups |= {unit: names[fonds] for unit, fonds in rows.values_list("pk", "fonds")}
        elif attribute == "century":
            years = rows.filter(year_from__gt=0).values_list("pk", "year_from")
            groups |= {unit: f"{year // 100}00–{year // 100}99" for unit, year in years if year}
        elif attribute == "language":
            languages = rows.values_list("pk", "material_languages")
            groups |= {unit: own[0] for unit, own in languages if own}
        else:
            groups |= dict(rows.exclude(level="").values_list("pk", "level"))
    return groups


def _fonds_names() -> dict[int, str]:
    """Short titles, numbered where two are the same."""
    titles = Fonds.objects.values_list("pk", "title")
    short = {fonds: Truncator(title).chars(LONGEST_NAME) for fonds, title in titles}
    uses = Counter(short.values())
    return {pk: name if uses[name] == 1 else f"{name} (no. {pk})" for pk, name in short.items()}


def read_groups(table: Path) -> dict[int, str]:
    """The public units that a table lists by reference code or id, with their groups."""
    aliases = {"id": ["reference code", "reference", "identifier"], "group": ["region", "gender"]}
    listed = {row["id"]: row["group"] for _, row in read_rows(table, ["id", "group"], [], aliases)}
    groups = {unit: tidy_name(listed[name]) for name, unit in units_named(listed).items()}
    public = _words_by_unit(groups)
    return {unit: group for unit, group in groups.items() if group and unit in public}


def _words_by_unit(units: Iterable[int]) -> dict[int, str]:
    batches = (SearchEntry.objects.filter(unit__in=batch) for batch in batched(units, 5000))
    return {unit: words for batch in batches for unit, words in _public_words(batch).items()}


def _default_queries(groups: Mapping[int, str]) -> list[str]:
    return default_queries((groups[unit], words) for unit, words in _words_by_unit(groups).items())
