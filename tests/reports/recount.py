"""A slow, plain count of everything, which shares no code with the rollups."""

from collections import Counter, defaultdict

from django.utils import timezone

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.words import words_of
from catalog_review.evidence.reports.counts.index import units_with
from catalog_review.evidence.reports.counts.measures import Measure
from catalog_review.evidence.reports.models import MeasureIndex, PhraseCount, Rollup
from catalog_review.evidence.reports.scopes import scope_of
from catalog_review.flagging.analysis.models import Assessment

READ = {"title", "scope", "biography", "processing"}
BIAS = {"Omission", "Stereotype", "Generalization"}
NAMES = {"Feminine", "Masculine", "Non-binary", "Unknown"}
UNDECIDED = {"open", "postponed", "research", "referred"}


def assert_rollups_equal_a_full_recount():
    """Returns the catalogue's counts by their stored keys."""
    expected, listed = defaultdict(Counter), defaultdict(set)
    units = {unit.pk: unit for unit in Unit.objects.all()}
    for unit in units.values():
        own, holder = Counter(() if unit.withdrawn else _of_unit(unit)), unit
        scopes = [0, -unit.fonds_id]
        while holder:
            scopes.append(holder.pk)
            holder = units.get(holder.parent_id)
        for scope in scopes:
            expected[scope] += own
            for key in _listed_under(own):
                listed[scope, key].add(unit.pk)

    stored = defaultdict(dict, Rollup.objects.values_list("scope", "counts"))
    for row in PhraseCount.objects.all():
        stored[row.scope][f"{row.group}|{row.phrase}"] = row.count
        if row.hidden:
            stored[row.scope][f"hidden|{row.group}|{row.phrase}"] = row.hidden
    for unit in units.values():
        if unit.pk not in stored:
            stored[unit.pk] = scope_of(unit).counts.stored()
    for scope in expected.keys() | stored.keys():
        assert stored[scope] == dict(expected[scope]), f"scope {scope}"

    for rollup in Rollup.objects.all():
        counts, unit = expected[rollup.scope], units.get(rollup.scope)
        above = (unit.parent_id or -unit.fonds_id) if unit else 0 if rollup.scope else None
        found = counts["flag|machine|Omission"] + counts["flag|confirmed|Omission"]
        assert (rollup.above, rollup.omission, rollup.to_review) == (above, found, counts["todo"])

    indexed = set(MeasureIndex.objects.values_list("measure", flat=True))
    assert indexed == {key for _, key in listed}
    for scope in map(scope_of, [None, *Fonds.objects.all(), *units.values()]):
        for key in () if scope.leaf else indexed:
            found = units_with(Measure.parse(key), scope.keys, 0, len(units))
            assert sorted(found) == sorted(listed[scope.key, key]), f"{key} in {scope.key}"
    return expected[0]


def _listed_under(keys):
    for key in keys:
        if not key.startswith(("public", "priority", "todo", "hidden")):
            yield key
        if key.startswith(("flag|", "unread|", "judged|", "decided|")):
            yield key[: key.rindex("|") + 1]
        if key.startswith("decided|"):
            yield key[: key.rindex("-") + 1]


def _decade(year):
    return "undated" if year is None else year - year % 10


def _of_unit(unit):
    yield "units"
    yield from (f"language|{language}" for language in unit.material_languages)
    if not (unit.internal or unit.draft):
        yield "public"
    for field in unit.fields.filter(withdrawn=False):
        hidden = unit.internal or unit.draft or field.internal
        yield from _of_field(field, hidden)
        yield from _of_flags(field, hidden)


def _of_field(field, hidden):
    wording = field.current
    if wording.author:
        change = "changed|revised" if field.imported else "changed|added"
        yield from [change] if hidden else [change, f"public-{change}"]
    elif not hidden:
        yield f"public-written|{wording.written_year or 'undated'}"
    if field.element not in READ:
        return
    assessment = Assessment.objects.filter(field=field, revision=wording).first()
    outcome = assessment.analysis.outcome if assessment else "waiting"
    if outcome != "assessed":
        yield f"unread|{outcome}"
        return
    yield "assessed"
    yield f"assessed-field|{field.element}"
    yield f"assessed-period|{_decade(wording.written_year)}"
    spans = [
        (span.code, " ".join(words_of(wording.text[span.start : span.end])))
        for span in assessment.analysis.spans
    ]
    yield from (f"code|{code}" for code, _ in set(spans) if code in NAMES)
    yield from (f"code|{code}" for code, _ in spans if code not in NAMES | BIAS)
    for code, word in spans:
        if code in ("Gendered Pronoun", "Gendered Role"):
            yield f"word|{code}|{word}"
            if hidden:
                yield f"hidden|word|{code}|{word}"


def _of_flags(field, hidden):
    codes = defaultdict(set)
    phrases = []
    for flag in field.flags.all():
        if flag.status in UNDECIDED:
            if not flag.current or flag.priority == "off":
                continue
            yield f"priority|{flag.priority}"
            if flag.priority != "low":
                own = {flag.fingerprint, *(at for place in flag.places for at in range(*place))}
                joined = own.union(*(phrase for phrase in phrases if phrase & own))
                phrases = [phrase for phrase in phrases if not phrase & own] + [joined]
            standing = "raised" if flag.origin == "person" else "machine"
        else:
            last = flag.decisions.latest("pk")
            yield f"decided|{timezone.localdate((last.restores or last).decided_at)}"
            standing = "dismissed" if flag.status == "dismissed" else "confirmed"
        code = "Listed term" if flag.origin == "term" else flag.code
        yield f"flag|{standing}|{code}"
        yield f"status|{flag.status}"
        verdict = {
            "model confirmed": "correct",
            "model dismissed": "extra",
            "person confirmed": "missed",
        }.get(f"{flag.origin} {standing}")
        if verdict and code in BIAS:
            yield from (f"judged|{verdict}|{code}", f"judged-kind|{verdict}|{flag.kind or 'none'}")
        if standing in ("raised", "dismissed"):
            continue
        if not hasattr(flag.revision, "restriction"):
            yield f"phrase|{standing}|{code}|{flag.fingerprint}"
            if hidden:
                yield f"hidden|phrase|{standing}|{code}|{flag.fingerprint}"
        if flag.origin != "term":
            codes[standing].add(code)
            yield f"kind|{standing}|{flag.kind or 'none'}"
            yield f"field|{standing}|{field.element}"
            yield f"period|{standing}|{_decade(flag.written_year)}"
    yield from ["todo"] * len(phrases)
    for standing, found in codes.items():
        if {"Omission", "Stereotype"} <= found:
            yield f"overlap|{standing}|both"
        else:
            yield from (f"overlap|{standing}|{code}" for code in found & {"Omission", "Stereotype"})
