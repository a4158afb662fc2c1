"""What a project covers, and who may see it."""

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.db.models.functions import Lower

from catalog_review.catalog.visibility import visible_fonds
from catalog_review.core.accounts.models import User
from catalog_review.flagging.projects.models import Project
from classifiers.topics import codes_of

Membership = Project.fonds.through


def visible_projects(user: User) -> QuerySet[Project]:
    """A project of nothing but hidden fonds may well be named after them."""
    projects = Project.objects.order_by(Lower("name"))
    if user.is_archivist:
        return projects
    public = Membership.objects.filter(project=OuterRef("pk"), fonds__in=visible_fonds(user))
    return projects.filter(Q(has_every_fonds=True) | Q(Exists(public)))


def in_project_fonds(project: Project, column: str = "fonds") -> Q:
    if project.has_every_fonds:
        return Q()
    return Q(**{f"{column}__in": Membership.objects.filter(project=project).values("fonds")})


def project_codes(project: Project) -> set[str] | None:
    """None if it covers every topic."""
    return {code for topic in project.topics for code in codes_of(topic)} or None


def topics_in_view(project: Project | None, topic: str) -> list[str]:
    """A chosen topic, or else the project's. Empty for all."""
    return [topic] if topic else project.topics if project else []


def view_parameters(project: Project | None, topic: str) -> dict[str, int | str]:
    """The query parameters that dashboards, the queue and the home page share."""
    asked = {"project": project and project.pk, "topic": topic}
    return {name: value for name, value in asked.items() if value}
