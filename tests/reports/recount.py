"""A slow, plain count of everything, which shares no code with the rollups."""

from collections import Counter, defaultdict
from itertools import product

from django.utils import timezone

from catalog_review.catalog.models import Fonds, Unit
from catalog_review.catalog.words import words_of
from catalog_review.evidence.reports.counts.index import units_with
from catalog_review.evidence.reports.counts.measures import Measure
from catalog_review.evidence.reports.models import MeasureIndex, PhraseCount, Rollup, TopicCount
from catalog_review.evidence.reports.scopes import scope_of
from catalog_review.flagging.analysis.models import Assessment, Flag

READ = {"title", "scope", "biography", "processing"}
BIAS = {"Omission", "Stereotype", "Generalization"}
NAMES = {"Feminine", "Masculine", "Non-binary", "Unknown"}
TALLIED = ("high", "medium", "low", "confirmed", "dismissed")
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

    rows = TopicCount.objects.values("scope", "is_public", "topic", *TALLIED)
    tallies = {(r.pop("scope"), r.pop("is_public"), r.pop("topic")): r for r in rows}
    tallies = {key: +Counter(row) for key, row in tallies.items() if any(row.values())}
    assert tallies == _tallies(units, set(Rollup.objects.values_list("scope", flat=True)))

    indexed = set(MeasureIndex.objects.values_list("measure", flat=True))
    assert indexed == {key for _, key in listed}
    for scope in map(scope_of, [None, *Fonds.objects.all(), *units.values()]):
        for key in () if scope.leaf else indexed:
            found = units_with([Measure.parse(key)], scope.keys, 0, len(units))
            assert sorted(found) == sorted(listed[scope.key, key]), f"{key} in {scope.key}"
    return expected[0]


def _tallies(units, scopes):
    tallies = defaultdict(Counter)
    for flag in Flag.objects.filter(field__withdrawn=False, unit__withdrawn=False):
        if flag.status not in UNDECIDED:
            column = "dismissed" if flag.status == "dismissed" else "confirmed"
        elif not flag.current or (column := flag.priority) == "off":
            continue
        unit = units[flag.unit_id]
        around = scopes & {0, -unit.fonds_id, unit.pk, *(each.pk for each in unit.ancestors())}
        for key in product(around, {False, _is_public(flag)}, ("", _topic(flag))):
            tallies[key][column] += 1
    return tallies


def _is_public(flag):
    hidden = flag.unit.internal or flag.unit.draft or flag.field.internal
    return not (hidden or hasattr(flag.revision, "restriction"))


def _topic(flag):
    return "Gender" if flag.code in BIAS else flag.code.removeprefix("Term: ")


def _escaped(text):
    return text.replace("%", "%25").replace("|", "%7C").replace(",", "%2C")


def _listed_under(keys):
    for key in keys:
        plain = key.split("|", 2)[2] if key.startswith("about|") else key
        if not plain.startswith(("public", "priority", "todo", "hidden")):
            yield key
        if plain.startswith(("flag|", "unread|", "judged|", "decided|")):
            yield "|".join([*key.split("|")[:-1], ""])
        if plain.startswith("decided|"):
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
        yield from _of_flags(field)


def _of_field(field, hidden):
    wording = field.current
    inherited = field.revisions.filter(author=None).order_by("sequence").last()
    if wording.author and not (field.imported and inherited.text == wording.text):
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


def _of_flags(field):
    codes = defaultdict(set)
    phrases = []
    for flag in field.flags.all():
        states, keys = [f"status|{flag.status}"], []
        if flag.status in UNDECIDED:
            if not flag.current or flag.priority == "off":
                continue
            states.append(f"priority|{flag.priority}")
            if flag.priority != "low":
                places = (at for place in flag.places for at in range(*place))
                own = {flag, flag.fingerprint, *places}
                joined = own.union(*(phrase for phrase in phrases if phrase & own))
                phrases = [phrase for phrase in phrases if not phrase & own] + [joined]
            standing = "raised" if flag.origin == "person" else "machine"
        else:
            last = flag.decisions.latest("pk")
            keys.append(f"decided|{timezone.localdate((last.restores or last).decided_at)}")
            standing = "dismissed" if flag.status == "dismissed" else "confirmed"
        code = flag.code
        keys.append(f"flag|{standing}|{code}")
        verdict = {
            "model confirmed": "correct",
            "model dismissed": "extra",
            "person confirmed": "missed",
        }.get(f"{flag.origin} {standing}")
        if verdict and code in BIAS:
            keys += [f"judged|{verdict}|{code}", f"judged-kind|{verdict}|{flag.kind or 'none'}"]
        if standing in ("machine", "confirmed"):
            if not hasattr(flag.revision, "restriction"):
                yield f"phrase|{standing}|{_escaped(code)}|{flag.fingerprint}"
                if not _is_public(flag):
                    yield f"hidden|phrase|{standing}|{_escaped(code)}|{flag.fingerprint}"
            keys.append(f"field|{standing}|{field.element}")
            keys.append(f"period|{standing}|{_decade(flag.written_year)}")
            if flag.origin != "term":
                codes[standing].add(code)
                keys.append(f"kind|{standing}|{flag.kind or 'none'}")
        for start in ("", f"about|{_escaped(_topic(flag))}|"):
            yield from (start + key for key in states + keys)
            yield from (f"hidden|{start}{key}" for key in states if not _is_public(flag))
    for phrase in phrases:
        flags = [each for each in phrase if isinstance(each, Flag)]
        topics = ",".join(map(_escaped, sorted(set(map(_topic, flags)))))
        for key in ("todo", f"work|{min(flag.kind or flag.code for flag in flags)}"):
            yield from (key, f"about|{topics}|{key}")
    for standing, found in codes.items():
        which = found & {"Omission", "Stereotype"}
        for name in ["both"] if len(which) == 2 else which:
            yield from (f"overlap|{standing}|{name}", f"about|Gender|overlap|{standing}|{name}")
