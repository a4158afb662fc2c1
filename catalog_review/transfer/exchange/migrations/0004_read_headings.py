from django.db import migrations


def read_sources_again(apps, schema_editor):
    """Earlier releases kept neither the authorities of headings nor every format's containers."""
    if apps.get_model("catalog", "Source").objects.exists():
        apps.get_model("jobs", "Job").objects.create(
            kind="exchange.read_again",
            title="Reading the imported files again",
            payload={},
            lane="bulk",
            routine=True,
        )
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["jobs_job"])


class Migration(migrations.Migration):
    dependencies = [
        ("catalog", "0006_attribution"),
        ("exchange", "0003_privacy"),
        ("jobs", "0001_initial"),
    ]

    operations = [migrations.RunPython(read_sources_again)]
