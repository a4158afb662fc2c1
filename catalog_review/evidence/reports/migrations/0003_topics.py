"""Add the counts by topic, and have a worker count the catalogue again to fill them."""

from django.db import migrations, models

FIGURES = ("high", "medium", "low", "confirmed", "dismissed", "touched", "phrases")


def recount(apps, schema_editor):
    if apps.get_model("reports", "Contribution").objects.exists():
        apps.get_model("jobs", "Job").objects.create(
            kind="reports.recount",
            title="Counting the whole catalogue again",
            lane="bulk",
            routine=True,
        )


class Migration(migrations.Migration):
    dependencies = [("reports", "0002_measure_index"), ("jobs", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="TopicCount",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "scope", "is_public", "topic", primary_key=True, serialize=False
                    ),
                ),
                ("scope", models.BigIntegerField()),
                ("is_public", models.BooleanField()),
                ("topic", models.CharField(max_length=120)),
                *((name, models.IntegerField()) for name in FIGURES),
            ],
        ),
        migrations.RunPython(recount, migrations.RunPython.noop),
    ]
