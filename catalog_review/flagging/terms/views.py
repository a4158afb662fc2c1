from typing import Any

from django.contrib import messages
from django.db.models import Count, Q, QuerySet
from django.db.models.functions import Lower
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import get_text_list, slugify
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.spreadsheet import CONTENT_TYPES, csv_chunks
from catalog_review.core.jobs.queue import is_under_way
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import PRIORITIES
from catalog_review.flagging.review.highlights import highlight, mark_of
from catalog_review.flagging.terms import editing, forms, hits
from catalog_review.flagging.terms.files.columns import as_sheet
from catalog_review.flagging.terms.files.languages import language_name
from catalog_review.flagging.terms.models import Term, TermList
from catalog_review.flagging.terms.namesakes import (
    in_either_number,
    lacking_exceptions_of,
    namesakes_of,
)
from catalog_review.flagging.terms.scanning import term_spans
from classifiers.contract import Description
from classifiers.terms import term_words
from classifiers.topics import TERM_TOPICS

TERMS_PER_PAGE = 100
SCAN_JOBS = ("terms.rescan", "terms.scan")


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    lists = TermList.objects.annotate(size=Count("terms")).order_by(Lower("name"))
    trial = forms.TrialForm(request.POST or None, label_suffix="")
    named = [(term_list, language_name(term_list.language)) for term_list in lists]
    context = {"lists": named, "trial": trial, "searching": is_under_way(*SCAN_JOBS)}
    if trial.is_valid():
        text = trial.cleaned_data["text"]
        (spans,) = term_spans([Description(text)])
        context["tried"] = highlight(text, [mark_of(span, flagged=True) for span in spans])
        context["found"] = {
            (text[span.start : span.end], span.code): span for span in spans
        }.items()
    return render(request, "terms/index.html", context)


@requires(Role.ARCHIVIST)
def list_page(request: SignedInRequest, list_id: int) -> HttpResponse:
    term_list = get_object_or_404(TermList, pk=list_id)
    form = forms.BrowseForm(request.GET)
    asked = form.cleaned_data if form.is_valid() else {}
    terms = _matching(term_list.terms.order_by("key", "category"), asked)
    count = terms.count()
    if last := term_list.terms.filter(pk=asked.get("after") or 0).first():
        terms = terms.filter(key__gte=last.key).exclude(key=last.key, category__lte=last.category)
    page = list(terms[: TERMS_PER_PAGE + 1])
    categories = term_list.terms.values_list("category").annotate(Count("pk")).order_by("category")
    context = {
        "list": term_list,
        "language": language_name(term_list.language),
        "terms": page[:TERMS_PER_PAGE],
        "next_after": page[-2].pk if len(page) > TERMS_PER_PAGE else None,
        "categories": categories,
        "priorities": PRIORITIES,
        "count": count,
        "is_filtered": any(asked.get(name) for name in ("q", "category", "priority")),
        "asked": asked,
        "searching": is_under_way(*SCAN_JOBS),
    }
    return render(request, "terms/list.html", context)


@requires(Role.MANAGER)
def edit_list(request: SignedInRequest, list_id: int | None = None) -> HttpResponse:
    term_list = get_object_or_404(TermList, pk=list_id) if list_id is not None else TermList()
    form = forms.ListForm(request.POST or None, instance=term_list)
    if form.is_valid():
        try:
            editing.save_list(term_list, form.excepted_fonds, request.user)
            return redirect(term_list)
        except Refused as refusal:
            form.add_error("name", str(refusal))
    return render(request, "terms/edit_list.html", {"form": form, "list": term_list})


@require_POST
@requires(Role.MANAGER)
def delete_list(request: SignedInRequest, list_id: int) -> HttpResponse:
    term_list = get_object_or_404(TermList, pk=list_id)
    editing.delete_list(term_list)
    messages.success(request, f"Deleted “{term_list}”. Decisions on its flags are kept.")
    return redirect("terms:index")


@requires(Role.ARCHIVIST)
def download(request: SignedInRequest, list_id: int) -> HttpResponseBase:
    term_list = get_object_or_404(TermList, pk=list_id)
    name = f"{slugify(term_list.name) or 'terms'}.csv"
    return StreamingHttpResponse(
        csv_chunks(as_sheet(term_list)),
        content_type=CONTENT_TYPES["csv"],
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


@requires(Role.ARCHIVIST)
def term_page(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    others = namesakes_of(term)
    context = {
        "term": term,
        "namesakes": others,
        "still_flagging": lacking_exceptions_of(term, others),
        "places": hits.by_fonds(term, request.user),
        "searching": is_under_way(*SCAN_JOBS),
    }
    return render(request, "terms/term.html", context)


@requires(Role.ARCHIVIST)
def term_of_flag(request: SignedInRequest, flag_id: int) -> HttpResponse:
    term = hits.term_behind(get_object_or_404(visible_flags(request.user), pk=flag_id))
    if not term:
        messages.info(request, "That term is no longer on any list.")
    return redirect(term or "terms:index")


@requires(Role.MANAGER)
def add_term(request: SignedInRequest, list_id: int) -> HttpResponse:
    return _term_form(request, Term(term_list=get_object_or_404(TermList, pk=list_id)))


@requires(Role.MANAGER)
def edit_term(request: SignedInRequest, term_id: int) -> HttpResponse:
    return _term_form(request, get_object_or_404(Term, pk=term_id))


@require_POST
@requires(Role.MANAGER)
def except_in_fonds(request: SignedInRequest, term_id: int) -> HttpResponse:
    term, form = get_object_or_404(Term, pk=term_id), forms.FondsForm(request.POST)
    if not form.is_valid():
        raise Http404
    editing.except_in_fonds(term, form.cleaned_data["fonds"], request.user)
    return redirect(term)


@require_POST
@requires(Role.MANAGER)
def copy_exceptions(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    if others := lacking_exceptions_of(term, _ticked(request, namesakes_of(term))):
        editing.copy_exceptions(term, others, request.user)
        messages.success(request, f"Added the same exceptions on {_lists_of(others)}.")
    return redirect(term)


@require_POST
@requires(Role.MANAGER)
def delete_term(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    others = namesakes_of(term)
    also = _ticked(request, others)
    staying = [other for other in others if other not in also]
    editing.delete_term(term, request.user, also)
    lists = _lists_of([term, *also])
    messages.success(request, f"Deleted “{term}” from {lists}. Decisions on its flags are kept.")
    if staying:
        messages.warning(request, f"It is still flagged, because it is on {_lists_of(staying)}.")
        return redirect(staying[0])
    return redirect(term.term_list)


def _ticked(request: SignedInRequest, terms: list[Term]) -> list[Term]:
    return [term for term in terms if str(term.pk) in request.POST.getlist("also")]


def _lists_of(terms: list[Term]) -> str:
    return get_text_list(list(dict.fromkeys(f"“{term.term_list}”" for term in terms)), "and")


def _matching(terms: QuerySet[Term], asked: dict[str, Any]) -> QuerySet[Term]:
    if words := asked.get("q"):
        wanted = Q(other_forms__icontains=words) | Q(suggestion__icontains=words)
        if key := " ".join(term_words(words)):
            wanted |= Q(key__contains=key) | Q(key__in=in_either_number(words))
        terms = terms.filter(wanted)
    return terms.filter(
        **{name: asked[name] for name in ("category", "priority") if asked.get(name)}
    )


def _term_form(request: SignedInRequest, term: Term) -> HttpResponse:
    form = forms.TermForm(request.POST or None, instance=term)
    if form.is_valid():
        try:
            editing.save_term(term, form.excepted_fonds, request.user)
            return redirect(term)
        except (Refused, FormatError) as refusal:
            form.add_error(None, str(refusal))
    categories = Term.objects.values_list("category", flat=True).distinct().order_by("category")
    offered = dict.fromkeys([*TERM_TOPICS.values(), *categories[:200]])
    context: dict[str, Any] = {"form": form, "term": term, "categories": offered}
    if term.pk:
        context["namesakes"] = namesakes_of(Term.objects.get(pk=term.pk))
    return render(request, "terms/edit_term.html", context)
