import tempfile
from pathlib import Path
from typing import Any

from django.contrib import messages
from django.db.models import Count, Q
from django.db.models.functions import Lower
from django.http import Http404, HttpResponse, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_POST

from catalog_review.core.accounts.access import SignedInRequest, rate_limited, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.formats.records import FormatError
from catalog_review.core.formats.spreadsheet import CONTENT_TYPES, csv_chunks
from catalog_review.core.jobs.queue import is_under_way
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.review.highlights import highlight, mark_of
from catalog_review.flagging.terms import editing, files, forms, hits
from catalog_review.flagging.terms.models import LONGEST_CATEGORY, Term, TermList
from catalog_review.flagging.terms.scanning import term_spans
from classifiers.contract import Description
from classifiers.terms import term_words

TERMS_PER_PAGE = 100
SCAN_JOBS = ("terms.rescan", "terms.scan")


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    lists = TermList.objects.annotate(size=Count("terms")).order_by(Lower("name"))
    trial = forms.TrialForm(request.POST or None, label_suffix="")
    context = {"lists": lists, "trial": trial, "searching": is_under_way(*SCAN_JOBS)}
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
    terms = term_list.terms.order_by("key", "category")
    if asked.get("q"):
        words = " ".join(term_words(asked["q"]))
        terms = terms.filter(Q(key__contains=words) | Q(other_forms__icontains=asked["q"]))
    if asked.get("category"):
        terms = terms.filter(category=asked["category"])
    if last := term_list.terms.filter(pk=asked.get("after") or 0).first():
        terms = terms.filter(key__gte=last.key).exclude(key=last.key, category__lte=last.category)
    page = list(terms[: TERMS_PER_PAGE + 1])
    categories = term_list.terms.values_list("category").annotate(Count("pk")).order_by("category")
    context = {
        "list": term_list,
        "terms": page[:TERMS_PER_PAGE],
        "next_after": page[-2].pk if len(page) > TERMS_PER_PAGE else None,
        "categories": categories,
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


@requires(Role.MANAGER)
@rate_limited(per_minute=30)
def import_list(request: SignedInRequest) -> HttpResponse:
    form = forms.ImportForm(request.POST or None, request.FILES or None, label_suffix="")
    if form.is_valid():
        upload = form.cleaned_data["file"]
        name = form.cleaned_data["name"] or Path(upload.name).stem[:LONGEST_CATEGORY]
        try:
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "terms")
                with path.open("wb") as copy:
                    copy.writelines(upload.chunks())
                read = files.read_terms(path, form.cleaned_data["category"] or name)
            term_list, added = editing.import_terms(name, read.terms, request.user)
            messages.success(request, read.outcome(term_list, added))
            return redirect(term_list)
        except (Refused, FormatError) as refusal:
            form.add_error("file", str(refusal))
    return render(request, "terms/import.html", {"form": form})


@requires(Role.ARCHIVIST)
def download(request: SignedInRequest, list_id: int) -> HttpResponseBase:
    term_list = get_object_or_404(TermList, pk=list_id)
    name = f"{slugify(term_list.name) or 'terms'}.csv"
    return StreamingHttpResponse(
        csv_chunks(files.as_sheet(term_list)),
        content_type=CONTENT_TYPES["csv"],
        headers={"Content-Disposition": content_disposition_header(True, name)},
    )


@requires(Role.ARCHIVIST)
def term_page(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    context = {
        "term": term,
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
def delete_term(request: SignedInRequest, term_id: int) -> HttpResponse:
    term = get_object_or_404(Term, pk=term_id)
    editing.delete_term(term, request.user)
    messages.success(request, f"Deleted “{term}”. Decisions on its flags are kept.")
    return redirect(term.term_list)


def _term_form(request: SignedInRequest, term: Term) -> HttpResponse:
    form = forms.TermForm(request.POST or None, instance=term)
    if form.is_valid():
        try:
            editing.save_term(term, form.excepted_fonds, request.user)
            return redirect(term)
        except (Refused, FormatError) as refusal:
            form.add_error(None, str(refusal))
    categories = Term.objects.values_list("category", flat=True).distinct().order_by("category")
    context: dict[str, Any] = {"form": form, "term": term, "categories": categories[:200]}
    return render(request, "terms/edit_term.html", context)
