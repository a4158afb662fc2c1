from django.db import migrations


class Migration(migrations.Migration):
    """Nothing read them, and each flag has its own score."""

    dependencies = [("analysis", "0004_priorities")]

    operations = [migrations.RemoveField("analysis", "scores")]
