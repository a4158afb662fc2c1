"""Replace a term's "usually harmful" with a priority."""

from django.db import migrations, models

# Starter terms whose priority is not what their mark would give.
DATED = ["negro", "mulatto", "deaf and dumb", "dark continent"]
EUPHEMISMS = ["race riot", "Japanese evacuation", "punitive expedition"]


def give_priorities(apps, schema_editor):
    terms = apps.get_model("terms", "Term").objects
    terms.filter(usually_harmful=True).update(priority="high")
    starter = terms.filter(term_list__is_starter=True)
    starter.filter(wording__in=DATED).update(priority="medium")
    starter.filter(wording__in=EUPHEMISMS).update(priority="high")
    if apps.get_model("catalog", "Unit").objects.exists():
        apps.get_model("jobs", "Job").objects.create(
            kind="terms.rescan",
            title="Starting a new search for listed terms",
            payload={},
            lane="bulk",
            routine=True,
        )
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["jobs_job"])


class Migration(migrations.Migration):
    dependencies = [("terms", "0001_initial"), ("analysis", "0004_priorities")]

    operations = [
        migrations.AddField(
            "term",
            "priority",
            models.CharField(
                choices=[("high", "High"), ("medium", "Medium"), ("low", "Low")],
                default="medium",
                max_length=6,
            ),
        ),
        migrations.RunPython(give_priorities),
        migrations.RemoveField("term", "usually_harmful"),
    ]
