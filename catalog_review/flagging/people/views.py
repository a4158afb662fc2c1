from typing import Any
from urllib.parse import urlencode

from django.contrib import messages
from django.forms import Form
from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.template.defaultfilters import pluralize
from django.urls import reverse
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.files.downloads import sheet_download
from catalog_review.core.formats.records import FormatError
from catalog_review.core.jobs.queue import is_under_way
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.people import adding, dossier, editing, forms, renaming, worklist
from catalog_review.flagging.people.candidates import candidates_for
from catalog_review.flagging.people.download import worklist_sheet
from catalog_review.flagging.people.models import Mention, Person, Research, ResearchOutcome
from catalog_review.flagging.people.notes import queue_notes
from catalog_review.flagging.people.queries import visible_mentions, visible_people, withheld_people
from catalog_review.flagging.people.sightings import LONGEST_NAME
from catalog_review.flagging.people.wording import Style
from catalog_review.flagging.review.ledger import MOST_REVISIONS, Act
from catalog_review.flagging.review.receipts import remember

MENTIONS_PER_PAGE = 50
MENTION_JOBS = ("analysis.classify", "people.gather")
MOST_EARLIER_MENTIONS = 20


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    asked = _valid_values(forms.WorklistForm(request.GET))
    people = worklist.chosen(request.user, asked)
    page, next_after = worklist.page_after(worklist.in_tab(people, asked), asked.get("after"))
    context = {
        "asked": asked,
        "entries": worklist.entries(page, request.user, asked.get("fonds")),
        "next_after": next_after,
        "tabs": [] if asked.get("q") else worklist.tab_counts(people),
        "outcomes": ResearchOutcome.choices,
        "has_fonds": Fonds.objects.exists(),
        "gathering": is_under_way(*MENTION_JOBS),
    }
    return render(request, "people/index.html", context)


@requires(Role.ARCHIVIST)
def download(request: SignedInRequest) -> HttpResponseBase:
    asked = _valid_values(forms.WorklistForm(request.GET))
    people = worklist.in_tab(worklist.chosen(request.user, asked), asked)
    sheet = worklist_sheet(people, request.user, asked.get("fonds"))
    return sheet_download(request, "people", sheet)


@requires(Role.ARCHIVIST)
def add_mentions(request: SignedInRequest, person_id: int | None = None) -> HttpResponse:
    """With no person, the mentions make a new one."""
    user, person = request.user, _person(request, person_id) if person_id else None
    asked = _valid_values(forms.WordsForm(request.GET))
    words, ticked = asked.get("words", ""), set(request.POST.getlist("place"))
    findings = adding.find_words(words, user, asked.get("fonds"), asked.get("start") or 0)
    initial = {"naming": findings.found[0].mention.naming} if findings.found else {}
    form = forms.NewPersonForm(request.POST or None, initial=initial, label_suffix="")
    try:
        if person and request.POST:
            count = adding.add_mentions(person.pk, words, ticked, user)
            messages.success(request, f"Added {count:,} mention{pluralize(count)}.")
            return redirect(person)
        if form.is_valid():
            person = adding.add_person(words, ticked, author=user, **form.cleaned_data)
            messages.success(request, "This person is now on the worklist.")
            return redirect(person)
    except Refused as refusal:
        messages.error(request, str(refusal))
    context = {
        "person": person,
        "asked": asked,
        "form": form,
        "ticked": ticked,
        "findings": findings,
        "gathering": is_under_way(*MENTION_JOBS),
    }
    return render(request, "people/add.html", context)


@requires(Role.ARCHIVIST)
def person_page(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = _person(request, person_id)
    if request.method != "POST":
        return _show(request, person, _research_form(person))
    entry = Research(author=request.user)
    form = forms.ResearchForm(request.POST, instance=entry, label_suffix="")
    if form.is_valid():
        try:
            editing.record_research(person.pk, entry)
            messages.success(request, "Your research is recorded.")
            return redirect(person)
        except (Refused, FormatError) as refusal:
            form.add_error(None, str(refusal))
    return _show(request, person, form)


@require_POST
@requires(Role.ARCHIVIST)
def merge(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = _person(request, person_id)
    try:
        editing.merge(person.pk, forms.ticked_ids(request.POST.getlist("other")), request.user)
        messages.success(request, "Merged. You can separate them again under “Merged into this”.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(person)


@require_POST
@requires(Role.ARCHIVIST)
def unmerge(request: SignedInRequest, person_id: int, merged_id: int) -> HttpResponse:
    person = _person(request, person_id)
    editing.unmerge(person.pk, merged_id, request.user)
    messages.success(request, "They are separate entries again.")
    return redirect(person)


@require_POST
@requires(Role.ARCHIVIST)
def split(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = _person(request, person_id)
    try:
        ticked = forms.ticked_ids(request.POST.getlist("mention"))
        person = editing.split(person.pk, ticked, request.user)
        messages.success(request, "These mentions are now an entry of their own.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(person)


@requires(Role.ARCHIVIST)
def give_name(request: SignedInRequest, person_id: int) -> HttpResponse:
    person = _person(request, person_id)
    offered = candidates_for([person], request.user).get(person.pk, [])
    candidate = next((one for one in offered if one.name == request.GET.get("name")), None)
    if candidate:
        name, reason = candidate.name, candidate.reason
    elif person.research and person.research.name:
        name, reason = (
            person.research.name,
            f"Adds a researched name. Source: {person.research.source}",
        )
    else:
        gone = "The catalogue no longer gives that name, so nothing was changed."
        messages.info(
            request, gone if "name" in request.GET else "Record the name and its source first."
        )
        return redirect(person)
    style = request.GET.get("style", "")
    style = style if style in Style.values else Style.NAME_FIRST.value
    form = forms.NameForm(
        request.POST or None, initial={"style": style, "reason": reason}, label_suffix=""
    )
    ticked = set(request.POST.getlist("proposal"))
    if form.is_valid():
        given = form.cleaned_data
        act = Act(request.user, given["reason"], batch=given["batch"])
        try:
            remember(request, renaming.give_name(person, given["style"], ticked, act, candidate))
            return redirect(person)
        except (Refused, FormatError) as refusal:
            form.add_error(None, str(refusal))
    context = {
        "person": person,
        "form": form,
        "name": name,
        "candidate": candidate,
        "has_rivals": len(offered) > 1,
        "style": style,
        "ticked": ticked,
        "proposals": renaming.proposals(person, style, name),
        "most": MOST_REVISIONS,
        "gathering": is_under_way(*MENTION_JOBS),
    }
    return render(request, "people/give_name.html", context)


@requires(Role.ARCHIVIST)
def person_of_flag(request: SignedInRequest, flag_id: int) -> HttpResponse:
    flag = get_object_or_404(visible_flags(request.user), pk=flag_id)
    start, end = flag.places[0]
    mention = Mention.objects.filter(
        field=flag.field_id,
        revision=flag.revision_id,
        start__lt=end,
        end__gt=start,
        person__in=visible_people(request.user),
    )
    if found := mention.order_by("-end").first():
        return redirect("people:person", found.person_id)
    messages.info(request, "Those words are not on the worklist as one person. You can add them.")
    asked = {"words": flag.matched[:LONGEST_NAME], "fonds": flag.fonds_id}
    return redirect(f"{reverse('people:add')}?{urlencode(asked)}")


def _valid_values(form: Form) -> dict[str, Any]:
    form.is_valid()
    return form.cleaned_data


def _person(request: SignedInRequest, person_id: int) -> Person:
    """A link to someone who has since been merged leads to the merged entry."""
    asked_for = get_object_or_404(Person, pk=person_id)
    people = visible_people(request.user).select_related("research__author")
    return get_object_or_404(people, pk=asked_for.merged_into_id or asked_for.pk)


def _research_form(person: Person) -> forms.ResearchForm:
    names = set(forms.ResearchForm.base_fields) - {"note"} if person.research else ()
    initial = {name: getattr(person.research, name) for name in names}
    return forms.ResearchForm(
        initial=initial or {"outcome": ResearchOutcome.NAMED}, label_suffix=""
    )


def _show(request: SignedInRequest, person: Person, form: forms.ResearchForm) -> HttpResponse:
    user, asked = request.user, _valid_values(forms.PersonPageForm(request.GET))
    mentions = visible_mentions(user).filter(person=person).order_by("pk")
    mentions = mentions.select_related("revision", "field__unit", "fonds")
    page = list(
        mentions.filter(current=True, pk__gte=asked.get("start") or 0)[: MENTIONS_PER_PAGE + 1]
    )
    earlier = mentions.filter(current=False)[:MOST_EARLIER_MENTIONS]
    candidates = candidates_for([person], user).get(person.pk, [])
    others = dossier.others_like(person, user, asked.get("q", ""), candidates)
    evidence = dossier.evidence_about([person, *others], user)
    context = {
        "person": person,
        "form": form,
        "asked": asked,
        "mentions": [(m, worklist.in_context(m)) for m in page[:MENTIONS_PER_PAGE]],
        "next_start": page[-1].pk if len(page) > MENTIONS_PER_PAGE else None,
        "earlier": [(mention, worklist.in_context(mention)) for mention in earlier],
        "evidence": evidence.get(person.pk),
        "others": [(e, evidence.get(e.person.pk)) for e in worklist.entries(others, user)],
        "candidates": candidates,
        "notes": queue_notes(person, user),
        "merged": dossier.merged_entries(person, user),
        "history": dossier.research_history(person),
        "withheld": user.is_manager and person.pk in withheld_people(),
        "gathering": is_under_way(*MENTION_JOBS),
    }
    return render(request, "people/person.html", context)
