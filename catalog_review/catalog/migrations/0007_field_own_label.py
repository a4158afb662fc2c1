from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("catalog", "0006_attribution")]

    operations = [
        migrations.AddField(
            model_name="field",
            name="own_label",
            field=models.TextField(blank=True, db_default=""),
        ),
    ]
