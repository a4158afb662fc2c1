from django.db import migrations


def read_sources_again(apps, schema_editor):
    """Earlier releases dropped text for which they had no element."""
    jobs = apps.get_model("jobs", "Job").objects
    is_queued = jobs.filter(kind="exchange.read_again", state="queued").exists()
    if apps.get_model("catalog", "Source").objects.exists() and not is_queued:
        jobs.create(
            kind="exchange.read_again",
            title="Reading the imported files again",
            payload={},
            lane="bulk",
            routine=True,
        )
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["jobs_job"])


class Migration(migrations.Migration):
    dependencies = [("catalog", "0007_field_own_label"), ("exchange", "0004_read_headings")]

    operations = [migrations.RunPython(read_sources_again)]
