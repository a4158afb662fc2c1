from django.db import migrations
from django.db.models import Min

TABLES = ("atom-csv", "aspace-bulk", "box-list")
SHEET_STEP = 2_000_000


def hold_tables(apps, schema_editor):
    """Headers and cells are now read differently, but a stored table must keep its units.

    The next start reads each again before anything can be exported by the old numbering of fields.
    """
    imports = apps.get_model("exchange", "Import").objects
    for source in apps.get_model("catalog", "Source").objects.filter(format__in=TABLES):
        units = apps.get_model("catalog", "Unit").objects.filter(fonds__source=source)
        first = units.filter(withdrawn=False).aggregate(first=Min("position"))["first"]
        revisions = apps.get_model("catalog", "Revision").objects.filter(field__unit__in=units)
        held = {
            "sha256": source.file.sha256,
            "line": (first or 0) % SHEET_STEP,
            "verbatim": revisions.exclude(author=None).exists(),
        }
        source.mapping = (source.mapping or {}) | {"held": held}
        source.save(update_fields=["mapping"])
        if not imports.filter(source=source, purpose="reread", state="waiting").exists():
            imports.create(purpose="reread", source=source, name=source.name, file=source.file)
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["exchange_import", "catalog_source"])


class Migration(migrations.Migration):
    dependencies = [("exchange", "0005_read_other_text")]

    operations = [migrations.RunPython(hold_tables)]
