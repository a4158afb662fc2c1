from django.db import migrations, models
from django.db.models.functions import Coalesce


class Migration(migrations.Migration):
    dependencies = [("projects", "0001_initial"), ("reports", "0003_topics")]

    operations = [
        migrations.CreateModel(
            name="ProgressDraft",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("title", models.CharField(blank=True, max_length=80)),
                ("opening", models.TextField(blank=True)),
                ("closing", models.TextField(blank=True)),
                ("version", models.PositiveIntegerField(default=0)),
                ("examples", models.JSONField(default=list)),
                ("project", models.ForeignKey("projects.project", models.CASCADE, null=True, related_name="+")),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(Coalesce("project", 0, output_field=models.BigIntegerField()), name="one_draft")
                ]
            },
        ),
    ]
