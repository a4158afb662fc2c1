import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0005_fonds_is_renamed")]

    operations = [
        migrations.CreateModel(
            name="Attribution",
            fields=[
                (
                    "revision",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.PROTECT,
                        primary_key=True,
                        serialize=False,
                        to="catalog.revision",
                    ),
                ),
                ("type", models.CharField(max_length=10)),
                ("source", models.TextField(blank=True)),
                ("uri", models.TextField(blank=True)),
            ],
        ),
    ]
