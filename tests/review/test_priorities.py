"""The queue's order, low flags, and phrases. All the wording is fictional."""

import csv
import io
from uuid import uuid4

import pytest
from django.core.management import call_command
from django.urls import reverse

from catalog_review.flagging.analysis.flags import reconcile
from catalog_review.flagging.analysis.models import Flag, Origin
from catalog_review.flagging.analysis.texts import field_texts
from catalog_review.flagging.review.decisions import add_flag, decide
from catalog_review.flagging.review.filters import queue_url
from catalog_review.flagging.review.ledger import Act
from catalog_review.flagging.review.models import Action
from catalog_review.flagging.review.undoing import undo
from catalog_review.flagging.terms.editing import import_terms, tidy
from catalog_review.flagging.terms.models import Term
from classifiers.contract import Span
from tests.factories import field_with, make_fonds, run_jobs
from tests.review.support import (
    MORE_FINDINGS,
    flag_on,
    form_for,
    listed,
    page_of,
    raise_flags,
    statuses,
)

WIFE = "Kept by the wife of the chairman."


def walk(client, address=None, most=100):
    """The flag in hand on each page that Skip leads to."""
    address, seen = address or reverse("review:next"), []
    while len(seen) < most and "urls" in (context := client.get(address, follow=True).context):
        seen.append(context["flag"])
        address = context["urls"]["next"]
    return seen


def wives(count):
    names = [f"Mrs Tom Orde{chr(ord('a') + number)}" for number in range(count)]
    return names, [(name, "Omission", "husbands-name", 0.99, "", "high") for name in names]


def test_the_queue_is_high_then_medium_and_low_is_one_click_away(client_as, archivist):
    make_fonds(children=["He was knighted", "Miss Orr and Mrs Tom Ashby", "The chairman"])
    raise_flags(MORE_FINDINGS)
    client = client_as(archivist)

    page = client.get(queue_url())

    assert listed(client) == ["Mrs Tom Ashby", "chairman"]
    assert [flag.matched for flag in walk(client)] == ["Mrs Tom Ashby", "chairman", "Miss Orr"]
    assert "High priority" in page.text and 'href="/review/?priority=low">Low (1)' in page.text
    assert listed(client, priority="low") == ["knighted"]
    assert listed(client, priority="medium") == ["chairman", "Miss Orr"]


def test_term_hits_and_gender_flags_share_one_order(client_as, archivist, manager):
    terms = {"gadabout": "high", "flibbertigibbet": "medium", "fusspot": "low"}
    import_terms(
        "Fictional",
        [
            tidy(Term(wording=word, category="Rude", priority=given))
            for word, given in terms.items()
        ],
        manager,
    )
    make_fonds(children=["A fusspot", "A flibbertigibbet", "Mrs John Orde", "A gadabout"])
    run_jobs()

    order = listed(client_as(archivist))

    assert set(order[:2]) == {"gadabout", "Mrs John Orde"} and order[2:] == ["flibbertigibbet"]


def test_a_long_biography_waits_for_every_other_description(client_as, archivist):
    names, findings = wives(8)
    make_fonds(children=["Mrs Tom Ashby"] * 3 + ["The chairman"], biography=", ".join(names))
    raise_flags([*findings, *MORE_FINDINGS])
    client = client_as(archivist)

    order = [flag.matched for flag in walk(client)]

    assert order == [*names[:3], *["Mrs Tom Ashby"] * 3, *names[3:], "chairman"]
    assert listed(client) == [names[0], *["Mrs Tom Ashby"] * 3, "chairman"]
    opened = reverse("review:field", args=[flag_on(names[0]).field_id])
    assert [flag.matched for flag in walk(client, opened, 8)] == names


def test_neither_a_phrase_nor_a_fonds_fills_the_top(client_as, archivist):
    names, findings = wives(6)
    findings += [("Mrs Tom Ashby", "Omission", "husbands-name", 1.0, "", "high")]
    findings += [("Mrs Hugh Vane", "Omission", "husbands-name", 0.5, "", "high")]
    for titles in (names, *[["Mrs Tom Ashby"]] * 4, ["Mrs Hugh Vane"]):
        make_fonds(f"Papers {uuid4()}", titles)
        raise_flags(findings)
    ranks = list(Flag.objects.order_by("pk").values_list("rank"))

    assert listed(client_as(archivist))[:3] == ["Mrs Tom Ashby", names[0], "Mrs Hugh Vane"]
    raise_flags(findings)
    assert list(Flag.objects.order_by("pk").values_list("rank")) == ranks


def test_a_verdict_for_all_does_not_lead_back_to_a_later_visit(client_as, archivist):
    make_fonds(scope="Mrs Tom Ashby and the chairman.")
    raise_flags()
    client = client_as(archivist)
    following = client.get(reverse("review:next"), follow=True).context["urls"]["next"]
    job = flag_on("chairman")

    assert f"flag={job.pk}" in client.get(following).url
    assert client.get(f"{following}&also={job.pk}").url == queue_url(end=1)


@pytest.mark.parametrize("verdict", ["postponed", "research", "referred"])
def test_a_low_flag_in_hand_is_queued_until_that_is_undone(client_as, archivist, verdict):
    make_fonds(children=["He was knighted"])
    raise_flags(MORE_FINDINGS)
    client, flag = client_as(archivist), flag_on("knighted")

    action = decide([flag.pk], verdict, Act(archivist), colleague=archivist)
    raise_flags(MORE_FINDINGS)

    assert listed(client, status=verdict) == listed(client, status="pending") == ["knighted"]
    assert "someone has asked for a look" in client.get(page_of(flag)).text
    undo(action.batch, author=archivist)
    assert (listed(client), listed(client, priority="low")) == ([], ["knighted"])


def test_a_decided_low_flag_is_listed_with_the_other_decisions(client_as, archivist):
    make_fonds(children=["He was knighted"])
    raise_flags(MORE_FINDINGS)
    decide([flag_on("knighted").pk], "confirmed", Act(archivist))

    assert listed(client_as(archivist), status="confirmed") == ["knighted"]


def test_words_that_a_reviewer_flags_are_queued_even_if_they_had_a_low_flag(client_as, archivist):
    make_fonds(scope="A clerk was knighted.")
    raise_flags(MORE_FINDINGS)
    field = field_with("A clerk was knighted.")

    add_flag(field, "knighted", "Stereotype", author=archivist)
    add_flag(field, "A clerk", "Omission", author=archivist)
    raise_flags(MORE_FINDINGS)

    assert {flag.matched for flag in walk(client_as(archivist))} == {"A clerk", "knighted"}


def test_overlapping_flags_are_one_phrase_with_one_verdict_and_one_undo(client_as, archivist):
    make_fonds(scope=WIFE)
    raise_flags(MORE_FINDINGS)
    client, job, relation = client_as(archivist), flag_on("chairman"), flag_on(WIFE[12:-1])

    assert "1 phrase with 2 flags, in 1 description" in client.get(queue_url()).text
    assert (relation.base_priority, relation.priority) == ("low", "medium")
    assert (walk(client), listed(client, priority="low")) == ([job], [])

    page = client.get(page_of(job))
    assert f'name="also" value="{relation.pk}" checked' in page.text
    client.post(
        page.context["urls"]["decide"], form_for(job, verdict="postponed", also=relation.pk)
    )
    job.refresh_from_db()
    assert client.get(page_of(job)).context["twins"] == [relation]

    undo(Action.objects.get().batch, author=archivist)
    assert statuses("chairman") + statuses(relation.matched) == ["open", "open"]
    assert flag_on("chairman").rank == flag_on(relation.matched).rank == relation.rank


def test_a_flag_left_alone_on_decided_words_goes_back_to_its_own_priority(papers, archivist):
    action = decide([flag_on("his wife", "Omission").pk], "dismissed", Act(archivist))
    assert flag_on("his wife", "Stereotype").priority == "low"
    undo(action.batch, author=archivist)
    assert flag_on("his wife", "Stereotype").priority == "high"


def test_a_flag_on_a_whole_passage_does_not_take_in_the_flags_inside_it(client_as, archivist):
    text = "The ledger lists cargoes and tides. " * 4 + "He was knighted."
    make_fonds(scope=text)
    raise_flags(MORE_FINDINGS)

    passage, _ = add_flag(field_with(text), text, "Omission", author=archivist)

    assert client_as(archivist).get(page_of(passage)).context["twins"] == []
    assert flag_on("knighted").priority == "low"


@pytest.mark.parametrize(
    ("verdict", "text"), [("dismissed", WIFE), ("revised", "Kept by the wife of the chair.")]
)
def test_deciding_together_takes_whole_phrases(client_as, archivist, verdict, text):
    make_fonds(children=[{"title": "Diary", "scope": WIFE}] * 2)
    raise_flags(MORE_FINDINGS)
    client, job = client_as(archivist), flag_on("chairman")
    address = f"{reverse('review:together')}?phrase={job.fingerprint}"
    chosen = [group.choice for group, *_ in client.get(address).context["rows"]]
    form = {"token": uuid4(), "verdict": verdict, "chosen": chosen, "apply": 1, "note": "Why"}

    client.post(address, form | {"text": "chair"})

    assert list(Flag.objects.values_list("status", flat=True)) == [verdict] * 4
    assert flag_on("chairman").field.current.text == text


def test_the_export_has_every_priority_and_the_queue_s_download_what_it_lists(
    client_as, archivist, tmp_path
):
    make_fonds(children=["He was knighted", "The chairman"])
    raise_flags(MORE_FINDINGS)

    def rows(content):
        table = csv.DictReader(io.StringIO(content.decode("utf-8-sig")))
        return [(row["matched"], row["priority"], row["suggestion"]) for row in table]

    call_command("export_flags", out=tmp_path / "flags.csv")
    download = client_as(archivist).get(reverse("exchange:flags"))

    job = ("chairman", "medium", "chair")
    assert rows((tmp_path / "flags.csv").read_bytes()) == [("knighted", "low", ""), job]
    assert rows(download.getvalue()) == [job]


def test_a_new_model_s_second_code_does_not_ask_about_decided_words_again(client_as, archivist):
    make_fonds(scope="From Mrs Tom Ashby.")
    raise_flags()
    name = flag_on("Mrs Tom Ashby")
    action = decide([name.pk], "dismissed", Act(archivist))
    spans = [Span(code, 5, 18, "Why", priority="high") for code in ("Omission", "Stereotype")]
    texts = field_texts([name.unit_id])

    reconcile(Origin.MODEL, texts, {name.field_id: spans}, "later", {name.revision_id})

    client = client_as(archivist)
    assert listed(client) == []
    assert "decided already" in client.get(page_of(flag_on(name.matched, "Stereotype"))).text
    undo(action.batch, author=archivist)
    assert "1 phrase with 2 flags" in client.get(queue_url()).text
