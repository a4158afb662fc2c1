from django.contrib import messages
from django.db.models.functions import Lower
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.core.jobs.queue import is_under_way
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.people import dossier, editing, forms, renaming, worklist
from catalog_review.flagging.people.models import Mention, Person, Research, ResearchOutcome
from catalog_review.flagging.people.queries import visible_mentions, visible_people, withheld_people
from catalog_review.flagging.review.ledger import MOST_REVISIONS, Act
from catalog_review.flagging.review.receipts import remember

MENTIONS_PER_PAGE = 50
MENTION_JOBS = ("analysis.classify", "people.gather")
MOST_EARLIER_MENTIONS = 20


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    form = forms.WorklistForm(request.GET)
    form.is_valid()
    asked = form.cleaned_data
    people = visible_people(request.user)
    if asked.get("fonds"):
        people = worklist.mentioned_in(people, asked["fonds"])
    tabs = []
    if asked.get("q"):
        people = worklist.matching(people, asked["q"])
    else:
        people = people.filter(outcome=asked.get("outcome") or ResearchOutcome.OPEN)
        tabs = worklist.tab_counts(people)
        if asked.get("naming"):
            people = people.filter(naming=asked["naming"])
    page, next_after = worklist.page_after(people, asked.get("after"))
    context = {
        "asked": asked,
        "entries": worklist.entries(page, request.user, asked.get("fonds")),
        "next_after": next_after,
        "tabs": tabs,
        "outcomes": ResearchOutcome.choices,
        "all_fonds": Fonds.objects.filter(withdrawn=False).order_by(Lower("title")).only("title"),
        "gathering": is_under_way(*MENTION_JOBS),
    }
    return render(request, "people/index.html", context)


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
    if not (person.research and person.research.name):
        messages.info(request, "Record the name and its source first.")
        return redirect(person)
    style = request.GET.get("style", "")
    style = style if style in renaming.Style.values else renaming.Style.NAME_FIRST.value
    reason = f"Adds a researched name. Source: {person.research.source}"
    form = forms.NameForm(
        request.POST or None, initial={"style": style, "reason": reason}, label_suffix=""
    )
    ticked = set(request.POST.getlist("proposal"))
    if form.is_valid():
        given = form.cleaned_data
        act = Act(request.user, given["reason"], batch=given["batch"])
        try:
            remember(request, renaming.give_name(person, given["style"], ticked, act))
            return redirect(person)
        except (Refused, FormatError) as refusal:
            form.add_error(None, str(refusal))
    context = {
        "person": person,
        "form": form,
        "style": style,
        "ticked": ticked,
        "proposals": renaming.proposals(person, style),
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
    messages.info(request, "Those words are not on the worklist as one person.")
    return redirect("people:index")


def _person(request: SignedInRequest, person_id: int) -> Person:
    """A link to someone who has since been merged leads to the merged entry."""
    asked_for = get_object_or_404(Person, pk=person_id)
    people = visible_people(request.user).select_related("research__author")
    return get_object_or_404(people, pk=asked_for.merged_into_id or asked_for.pk)


def _research_form(person: Person) -> forms.ResearchForm:
    names = ("outcome", "name", "source", "gender") if person.research else ()
    initial = {name: getattr(person.research, name) for name in names}
    return forms.ResearchForm(
        initial=initial or {"outcome": ResearchOutcome.NAMED}, label_suffix=""
    )


def _show(request: SignedInRequest, person: Person, form: forms.ResearchForm) -> HttpResponse:
    user, page_form = request.user, forms.PersonPageForm(request.GET)
    asked = page_form.cleaned_data if page_form.is_valid() else {}
    mentions = visible_mentions(user).filter(person=person).order_by("pk")
    mentions = mentions.select_related("revision", "field__unit", "fonds")
    page = list(
        mentions.filter(current=True, pk__gte=asked.get("start") or 0)[: MENTIONS_PER_PAGE + 1]
    )
    earlier = mentions.filter(current=False)[:MOST_EARLIER_MENTIONS]
    others = dossier.others_like(person, user, asked.get("q", ""))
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
        "merged": dossier.merged_entries(person, user),
        "history": dossier.research_history(person),
        "withheld": user.is_manager and person.pk in withheld_people(),
        "gathering": is_under_way(*MENTION_JOBS),
    }
    return render(request, "people/person.html", context)
