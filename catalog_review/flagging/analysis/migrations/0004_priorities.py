"""Add priorities, ranks and house policy. Flags get a priority by kind until they are read again."""

import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models
from django.db.models import Case, F, Q, Value, When
from django.db.models.functions import Cast

HIGH = (
    Q(origin="model", kind__in=["husbands-name", "family-home-looks"])
    | Q(origin="model", kind="unnamed-person", matched__icontains="wife")
    # The score of a term that was marked as usually harmful.
    | Q(origin="term", score__gt=0.7)
)
MEDIUM = ~Q(origin="model") | Q(
    kind__in=["title-and-surname", "gendered-job-title", "generic-he", "generic-man"]
)
# By the column that leads it, each of the queue's indexes, and what follows the queue's order.
INDEXES = {
    "text_digest": [],
    "fingerprint": [],
    "fonds": [],
    "kind": ["code", "element", "origin"],
    "code": ["element", "origin"],
    "element": [],
    "origin": [],
}
ORDER = ["status", "current", "rank", "id"]


def give_priorities(apps, schema_editor):
    flags = apps.get_model("analysis", "Flag").objects
    base = Case(When(HIGH, Value("high")), When(MEDIUM, Value("medium")), default=Value("low"))
    tier = Case(When(HIGH, 1), When(MEDIUM | Q(in_hand=True), 2), default=3)
    flags.update(
        base_priority=base,
        priority=Case(When(~HIGH & Q(in_hand=True), Value("medium")), default=base),
        # After every turn of its priority, which asks the job below for a proper place.
        rank=tier * 100_000 + 90_000 + Cast((1 - F("score")) * 99, models.IntegerField()),
    )
    units = sorted(set(flags.values_list("unit", flat=True)))
    for start in range(0, len(units), 1000):
        batch = units[start : start + 1000]
        apps.get_model("jobs", "Job").objects.create(
            kind="analysis.prioritise",
            title="Putting the queue in order",
            payload={"units": batch},
            lane="bulk",
            routine=True,
            total=len(batch),
        )
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["jobs_job"])


class Migration(migrations.Migration):
    dependencies = [
        ("analysis", "0003_name_key"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.RemoveIndex("flag", "flag_queue"),
        *(migrations.RemoveIndex("flag", f"flag_queue_by_{column}") for column in INDEXES),
        migrations.AddField(
            "flag",
            "base_priority",
            models.CharField(
                choices=[("high", "High"), ("medium", "Medium"), ("low", "Low")],
                default="medium",
                max_length=6,
            ),
        ),
        migrations.AddField("flag", "priority", models.CharField(default="medium", max_length=6)),
        migrations.AddField("flag", "rank", models.IntegerField(default=0)),
        migrations.RunPython(give_priorities),
        migrations.AddIndex("flag", models.Index(fields=[*ORDER, "written_year"], name="flag_queue")),
        *(
            migrations.AddIndex(
                "flag", models.Index(fields=[column, *ORDER, *rest], name=f"flag_queue_by_{column}")
            )
            for column, rest in INDEXES.items()
        ),
        migrations.CreateModel(
            "Policy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("kind", models.CharField(max_length=60)),
                ("fonds", models.ForeignKey(null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="catalog.fonds")),
                ("treatment", models.CharField(choices=[("high", "Raise all to high"), ("at-least-medium", "Raise low ones to medium"), ("usual", "Leave as usual"), ("at-most-medium", "Lower high ones to medium"), ("low", "Lower all to low"), ("off", "Switch off")], max_length=15)),
                ("set_by", models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.PROTECT, related_name="+", to=settings.AUTH_USER_MODEL)),
                ("set_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("kind", "fonds"), name="one_fonds_policy"),
                    models.UniqueConstraint(condition=models.Q(("fonds", None)), fields=("kind",), name="one_archive_policy"),
                ]
            },
        ),
    ]
