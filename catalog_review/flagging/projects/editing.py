"""Save and delete projects. Neither touches a flag, a decision or a revision."""

from collections.abc import Collection
from dataclasses import dataclass

from django.db import transaction

from catalog_review.core.accounts.access import check_role
from catalog_review.core.accounts.models import Role, User
from catalog_review.core.database import lock
from catalog_review.core.errors import Refused
from catalog_review.core.text.wording import digest, wording
from catalog_review.flagging.projects.models import Project


class ProjectChanged(Refused):
    """Someone else saved the project after this form was opened."""


@dataclass(frozen=True)
class Definition:
    name: str
    # None for every fonds, including those that are imported later.
    fonds_ids: Collection[int] | None
    # Empty for every topic.
    topics: Collection[str] = ()

    @classmethod
    def of(cls, project: Project) -> "Definition":
        ids = None if project.has_every_fonds else list(project.fonds.values_list("pk", flat=True))
        return cls(project.name, ids, project.topics)

    @property
    def stamp(self) -> str:
        """A form carries the stamp of what it showed."""
        ids = None if self.fonds_ids is None else sorted(self.fonds_ids)
        return str(digest(self.name, str(ids), *sorted(self.topics)))


@transaction.atomic
def save_project(
    wanted: Definition, manager: User, project_id: int | None = None, seen: str = ""
) -> Project:
    check_role(manager, Role.MANAGER)
    lock("projects")
    project = Project.objects.filter(pk=project_id).first() if project_id else Project()
    if project is None:
        raise Refused("This project has been deleted.")
    if project_id and Definition.of(project).stamp not in (seen, wanted.stamp):
        raise ProjectChanged("Someone else has changed this project since you opened it.")
    name = wording(wanted.name)
    others = Project.objects.exclude(pk=project.pk).values_list("name", flat=True)
    if name.casefold() in map(str.casefold, others):
        raise Refused(f"There is already a project called “{name}”.")
    if wanted.fonds_ids is not None and not wanted.fonds_ids:
        raise Refused("Choose at least one collection, or the whole catalogue.")
    project.name, project.topics = name, list(dict.fromkeys(wanted.topics))
    project.has_every_fonds = wanted.fonds_ids is None
    project.save()
    project.fonds.set(wanted.fonds_ids or ())
    return project


@transaction.atomic
def delete_project(project: Project, manager: User) -> None:
    check_role(manager, Role.MANAGER)
    lock("projects")
    project.delete()
