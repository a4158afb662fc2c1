from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Max
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.catalog.models import Fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.core.jobs.models import UNFINISHED, Job
from catalog_review.flagging.analysis.flags import visible_flags
from catalog_review.flagging.analysis.models import ModelVersion
from catalog_review.flagging.learning import rounds, spot_checks, versions
from catalog_review.flagging.learning.forms import AnswerForm, SpotCheckForm, TeachingForm, cleaned
from catalog_review.flagging.learning.models import ModelEvent, Round
from catalog_review.flagging.review.highlighted_field import marks_of
from catalog_review.flagging.review.highlights import Highlight, excerpt, highlight, style_of
from classifiers.codes import BIAS_CODES, MEANINGS

PER_PAGE = 20
CLASSIFYING = ("analysis.reclassify", "analysis.classify")


@requires(Role.ARCHIVIST)
def index(request: SignedInRequest) -> HttpResponse:
    live = list(Fonds.objects.filter(withdrawn=False).values_list("pk", flat=True)[:2])
    chosen = {"fonds": live[0] if len(live) == 1 else request.GET.get("fonds")}
    checks = Round.objects.filter(purpose=Round.Purpose.SPOT_CHECK, finished_at__isnull=False)
    latest = checks.filter(pk__in=checks.values("fonds").annotate(last=Max("pk")).values("last"))
    listed = latest.select_related("fonds").order_by("-finished_at")
    page = Paginator(listed, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "teaching_form": TeachingForm(initial=chosen, auto_id="teach-%s"),
        "spot_check_form": SpotCheckForm(initial=chosen, auto_id="check-%s"),
        "unfinished": Round.objects.filter(finished_at=None)
        .exclude(drawn_at__isnull=False, questions=None)
        .select_related("fonds", "started_by")
        .order_by("-pk"),
        "page": page,
        "results": [spot_checks.result_of(check) for check in page],
    }
    return render(request, "learning/index.html", context)


@requires(Role.ARCHIVIST)
def history(request: SignedInRequest) -> HttpResponse:
    active = versions.active_model()
    entries = ModelEvent.objects.select_related("model", "manager").defer("model__adapter")
    context = {
        "active": active,
        "shipped": ModelVersion.objects.get(version=active.base_version),
        "paused": versions.is_paused(),
        "learning": Job.objects.filter(kind=versions.LEARN, state__in=UNFINISHED).exists(),
        "page": Paginator(entries.order_by("-pk"), PER_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "learning/history.html", context)


@requires(Role.ARCHIVIST)
def changes(request: SignedInRequest, pk: int) -> HttpResponse:
    """The flags that came and went when a model took over."""
    model = get_object_or_404(ModelVersion.objects.defer("adapter"), pk=pk)
    flags = visible_flags(request.user).filter(changed_by__gt="", changed_by=model.version)
    sides = {"came": flags.filter(current=True), "went": flags.filter(current=False, status="open")}
    side = "came" if request.GET.get("side") == "came" else "went"
    listed = sides[side].select_related("unit", "revision").order_by("pk")
    page = Paginator(listed, PER_PAGE).get_page(request.GET.get("page"))
    context = {
        "model": model,
        "side": side,
        "counts": {name: found.count() for name, found in sides.items()},
        "page": page,
        "rows": [
            (flag, excerpt(flag.revision.text, marks_of(flag, flag.revision), flag.places[0][0]))
            for flag in page
        ],
        "classifying": Job.objects.filter(kind__in=CLASSIFYING, state__in=UNFINISHED).exists(),
    }
    return render(request, "learning/changes.html", context)


@requires(Role.ARCHIVIST)
@require_POST
def learn_now(request: SignedInRequest) -> HttpResponse:
    versions.request_learning(request.user)
    return redirect("learning:history")


@requires(Role.MANAGER)
@require_POST
def roll_back(request: SignedInRequest, pk: int) -> HttpResponse:
    versions.roll_back(get_object_or_404(ModelVersion, pk=pk), request.user)
    messages.success(request, "That version is now in use. Every decision has been kept.")
    return redirect("learning:history")


@requires(Role.MANAGER)
@require_POST
def resume(request: SignedInRequest) -> HttpResponse:
    versions.resume(request.user)
    return redirect("learning:history")


@requires(Role.ARCHIVIST)
@require_POST
def teach(request: SignedInRequest) -> HttpResponse:
    fonds = cleaned(TeachingForm(request.POST))["fonds"]
    try:
        return redirect(rounds.start_teaching(fonds, request.user))
    except Refused as refusal:
        messages.warning(request, str(refusal))
        return redirect("learning:index")


@requires(Role.ARCHIVIST)
@require_POST
def spot_check(request: SignedInRequest) -> HttpResponse:
    chosen = cleaned(SpotCheckForm(request.POST))
    return redirect(rounds.start_spot_check(chosen["fonds"], chosen["size"], request.user))


@requires(Role.ARCHIVIST)
def round_page(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = get_object_or_404(Round, pk=pk)
    overruled = rounds.overruled_answers(round_) if round_.finished_at else []
    if round_.finished_at and round_.is_spot_check:
        context = {"round": round_, "result": spot_checks.result_of(round_), "overruled": overruled}
        return render(request, "learning/result.html", context)
    questions = list(rounds.standing_questions(round_))
    waiting = [question for question in questions if question.codes is None]
    return render(
        request,
        "learning/round.html",
        {
            "round": round_,
            "answered": [question for question in questions if question.codes is not None],
            "waiting": waiting,
            "overruled": overruled,
            "total": len(questions),
            "not_in_english": round_.drawn_at
            and not questions
            and rounds.not_in_english(round_.fonds_id),
        },
    )


@requires(Role.ARCHIVIST)
def question_page(request: SignedInRequest, round_pk: int, pk: int) -> HttpResponse:
    round_ = get_object_or_404(Round, pk=round_pk)
    standing = rounds.standing_questions(round_)
    question = standing.filter(pk=pk).first()
    if question is None or round_.finished_at:
        return redirect(round_)
    codes, words, error = question.codes or [], question.words, ""
    if request.method == "POST":
        codes, words = request.POST.getlist("codes"), request.POST.get("words", "")
        try:
            rounds.answer(question, **cleaned(AnswerForm(request.POST)), user=request.user)
        except Refused as refusal:
            error = str(refusal)
        else:
            following = standing.filter(codes__isnull=True).first()
            if following is None:
                return redirect(round_)
            return redirect("learning:question", round_.pk, following.pk)
    field = question.revision.field
    flags = [] if round_.is_spot_check else list(rounds.open_flags(field))
    marks = [
        Highlight(start, end, style_of(flag.code), flag.code, flag.code)
        for flag in flags
        if flag.revision_id == question.revision_id
        for start, end in flag.places
    ]
    context = {
        "round": round_,
        "field": field,
        "text": highlight(question.revision.text, marks),
        "flags": flags,
        "choices": [(code, MEANINGS[code], code in codes) for code in BIAS_CODES],
        "words": words,
        "error": error,
        "number": standing.filter(pk__lte=pk).count(),
        "total": standing.count(),
        "previous": standing.filter(pk__lt=pk).last(),
    }
    return render(request, "learning/question.html", context, status=400 if error else 200)


@requires(Role.ARCHIVIST)
@require_POST
def finish(request: SignedInRequest, pk: int) -> HttpResponse:
    round_ = get_object_or_404(Round, pk=pk)
    rounds.finish(round_, request.user)
    if "again" in request.POST and not rounds.overruled_answers(round_):
        return redirect(rounds.start_teaching(round_.fonds, request.user))
    return redirect(round_)


@requires(Role.ARCHIVIST)
@require_POST
def discard(request: SignedInRequest, pk: int) -> HttpResponse:
    rounds.discard(get_object_or_404(Round, pk=pk), request.user)
    return redirect("learning:index")
