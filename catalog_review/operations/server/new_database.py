"""Make a new SQLite database from the models, which is several times quicker than migrating."""

from collections.abc import Iterable

from django.apps import apps
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder

from catalog_review.operations.backups.layout import Migration


def create_tables(migrations: Iterable[Migration]) -> None:
    """In one transaction with the record that these migrations need not run."""
    recorder = MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        editor.create_model(recorder.migration_qs.model)
        for model in apps.get_models():
            if model._meta.managed and not model._meta.proxy:
                editor.create_model(model)
        recorder.migration_qs.bulk_create(
            recorder.Migration(app=app, name=name) for app, name in migrations
        )
