from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import Count, Min
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from catalog_review.catalog.visibility import visible_fonds
from catalog_review.core.accounts.access import SignedInRequest, requires
from catalog_review.core.accounts.models import Role
from catalog_review.core.errors import Refused
from catalog_review.flagging.projects import editing
from catalog_review.flagging.projects.editing import Definition
from catalog_review.flagging.projects.forms import ProjectForm
from catalog_review.flagging.projects.models import Project
from catalog_review.flagging.projects.scope import Membership, visible_projects

PER_PAGE = 10


@requires(Role.VOLUNTEER)
def index(request: SignedInRequest) -> HttpResponse:
    page = Paginator(visible_projects(request.user), PER_PAGE).get_page(request.GET.get("page"))
    live = visible_fonds(request.user).filter(withdrawn=False)
    members = Membership.objects.filter(project__in=list(page), fonds__in=live)
    sizes = members.values_list("project").annotate(Count("pk"), Min("fonds__title"))
    by_project = {pk: (count, title) for pk, count, title in sizes}
    rows = [(project, *by_project.get(project.pk, (0, ""))) for project in page]
    return render(request, "projects/index.html", {"page": page, "rows": rows})


@requires(Role.MANAGER)
def edit(request: SignedInRequest, project_id: int | None = None) -> HttpResponse:
    project = None if project_id is None else get_object_or_404(Project, pk=project_id)
    saved = Definition.of(project) if project else Definition("", ())
    form, has_changed = ProjectForm(request.POST or None, saved), False
    if form.is_valid():
        try:
            seen = form.cleaned_data["seen"]
            project = editing.save_project(form.definition, request.user, project_id, seen)
            messages.success(request, f"Saved “{project}”.")
            return redirect("projects:index")
        except Refused as refusal:
            form.add_error(None, str(refusal))
            if has_changed := isinstance(refusal, editing.ProjectChanged):
                form.data = request.POST.copy()
                form.data["seen"] = saved.stamp
    context = {"form": form, "project": project, "has_changed": has_changed}
    return render(request, "projects/edit.html", context, status=400 if form.errors else 200)


@requires(Role.MANAGER)
@require_POST
def delete(request: SignedInRequest, project_id: int) -> HttpResponse:
    if project := Project.objects.filter(pk=project_id).first():
        editing.delete_project(project, request.user)
        messages.success(request, f"Deleted “{project}”. Every decision and revision is kept.")
    else:
        messages.info(request, "That project had already been deleted.")
    return redirect("projects:index")
