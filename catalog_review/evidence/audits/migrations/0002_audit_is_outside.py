from django.apps.registry import Apps
from django.db import migrations, models

OWN_ARRANGEMENT = "The archive's own arrangement"


def mark_outside(apps: Apps, _: object) -> None:
    """A table of items may be the catalogue's or its own, and counts as outside when in doubt."""
    schemes = apps.get_model("audits", "Scheme").objects.exclude(kind="uploaded")
    own = set(schemes.values_list("name", flat=True))
    audits = apps.get_model("audits", "Audit").objects
    for audit in audits.defer("result"):
        roles, scheme = set(audit.files.values_list("role", flat=True)), audit.options.get("scheme")
        if audit.kind == "hierarchy":
            outside = scheme not in own or ("items" in roles and scheme != OWN_ARRANGEMENT)
        else:
            outside = "table" in roles
        audits.filter(pk=audit.pk).update(is_outside=outside)


class Migration(migrations.Migration):
    dependencies = [("audits", "0001_initial")]

    operations = [
        migrations.AddField("audit", "is_outside", models.BooleanField(default=False, db_default=False)),
        migrations.RunPython(mark_outside, migrations.RunPython.noop),
    ]
