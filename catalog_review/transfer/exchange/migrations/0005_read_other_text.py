from django.db import migrations


def read_sources_again(apps, schema_editor):
    """Earlier releases dropped text for which they had no element.

    The next start does the reading, before anything can be exported by the old numbering of fields.
    """
    imports = apps.get_model("exchange", "Import").objects
    waiting = set(
        imports.filter(purpose="reread", state="waiting", job=None).values_list("source", flat=True)
    )
    imports.bulk_create(
        imports.model(purpose="reread", source=source, name=source.name, file_id=source.file_id)
        for source in apps.get_model("catalog", "Source")
        .objects.filter(is_being_removed=False)
        .order_by("pk")
        if source.pk not in waiting
    )
    # That reading also does what the last migration asked for.
    apps.get_model("jobs", "Job").objects.filter(
        kind="exchange.read_again", state="queued"
    ).delete()
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["exchange_import", "jobs_job"])


class Migration(migrations.Migration):
    dependencies = [("catalog", "0007_field_own_label"), ("exchange", "0004_read_headings")]

    operations = [migrations.RunPython(read_sources_again)]
