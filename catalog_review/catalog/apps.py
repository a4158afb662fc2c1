from typing import Any

from django.apps import AppConfig
from django.db.models.signals import post_migrate


class CatalogConfig(AppConfig):
    name = "catalog_review.catalog"

    def ready(self) -> None:
        post_migrate.connect(_reinstall_triggers, sender=self)


def _reinstall_triggers(**_: Any) -> None:
    """SQLite loses a table's triggers whenever a migration rebuilds it."""
    from catalog_review.catalog.triggers import install_triggers

    install_triggers()
