from django.conf import settings
from django.db import migrations, models


def queue(apps, kind, title, unit_ids):
    units = sorted(set(unit_ids))
    for start in range(0, len(units), 1000):
        batch = units[start : start + 1000]
        apps.get_model("jobs", "Job").objects.create(
            kind=kind, title=title, payload={"units": batch}, lane="bulk", routine=True, total=len(batch)
        )


def bring_back_flags_in_hand(apps, schema_editor):
    flags = apps.get_model("analysis", "Flag").objects
    flags.filter(status__in=["postponed", "research", "referred"]).update(in_hand=True)
    dropped = flags.filter(in_hand=True, current=False, revision=models.F("field__current"))
    dropped = dropped.filter(field__withdrawn=False, unit__withdrawn=False)
    queue(apps, "reports.count", "Counting for the dashboards", dropped.values_list("unit", flat=True))
    dropped.update(current=True)


def retry_failures(apps, schema_editor):
    """A full disk may have been the cause."""
    failed = apps.get_model("analysis", "Assessment").objects.filter(analysis__outcome="failed")
    units = failed.values_list("field__unit", flat=True)
    queue(apps, "analysis.classify", "Classifying descriptions", units)
    failed.delete()
    apps.get_model("analysis", "Analysis").objects.filter(outcome="failed").delete()
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["jobs_job"])


class Migration(migrations.Migration):

    dependencies = [
        ('jobs', '0001_initial'),
        ('analysis', '0001_initial'),
        ('catalog', '0003_privacy'),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name='flag',
            name='changed_by',
            field=models.CharField(blank=True, db_default='', max_length=64),
        ),
        migrations.AddField(
            model_name='flag',
            name='in_hand',
            field=models.BooleanField(db_default=False, default=False),
        ),
        migrations.AddIndex(
            model_name='flag',
            index=models.Index(condition=models.Q(('changed_by__gt', '')), fields=['changed_by'], name='flag_changed'),
        ),
        migrations.RunPython(bring_back_flags_in_hand),
        migrations.RunPython(retry_failures),
    ]
