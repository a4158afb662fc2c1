"""A backup is a zip: a manifest, and each table's rows as lines of JSON.

The manifest names the migrations that shaped those tables. A later version opens it by building
the same tables, filling them and migrating on, so an old backup needs no code of its own.
"""

from collections.abc import Iterable

from django.db import models
from django.db.migrations.loader import MigrationLoader

FORMAT = 1
MANIFEST = "manifest.json"

Migration = tuple[str, str]

# Sign-ins and Django's own bookkeeping start afresh.
_LEFT_OUT = {"auth", "axes", "contenttypes", "sessions"}
# Session tokens of other systems must not travel.
KEPT_EMPTY = {"remote.login", "remote.offer"}


def own_migrations(migrations: Iterable[Migration]) -> list[Migration]:
    return sorted((app, name) for app, name in migrations if app not in _LEFT_OUT)


def tables_after(migrations: list[Migration]) -> dict[str, type[models.Model]]:
    """The models as those migrations left them, by label."""
    if not migrations:
        return {}
    state = MigrationLoader(None).project_state(migrations)
    return {
        model._meta.label_lower: model
        for model in state.apps.get_models(include_auto_created=True)
        if model._meta.app_label not in _LEFT_OUT and not model._meta.proxy
    }


def member_name(label: str) -> str:
    return f"{label}.jsonl"
