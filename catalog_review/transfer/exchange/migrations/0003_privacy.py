import re

import django.db.models.deletion
from django.db import migrations, models


PRIVACY_HEADING = re.compile(
    r"publi|online|display|visible|status|transmission|intern|private|staff|restrict|hid[de]"
    r"|confidential|suppress|embargo|closed|sensitive|withh|draft|access|web|show|releas",
    re.I,
)


def read_sources_again(apps, schema_editor):
    """Earlier releases took any unknown answer for public. The next start does the reading."""
    for source in apps.get_model("catalog", "Source").objects.order_by("pk"):
        if columns := (source.mapping or {}).get("columns"):
            # The preview saved every column that it did not know as one not to be read.
            source.mapping["columns"] = {
                label: role for label, role in columns.items() if role or not PRIVACY_HEADING.search(label)
            }
            source.save(update_fields=["mapping"])
        apps.get_model("exchange", "Import").objects.create(
            purpose="reread", source=source, name=source.name, file_id=source.file_id
        )
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["exchange_import"])


class Migration(migrations.Migration):

    dependencies = [
        ('catalog', '0003_privacy'),
        ('exchange', '0002_import_is_separate'),
        ('files', '0001_initial'),
    ]

    operations = [
        migrations.CreateModel(
            name='Download',
            fields=[
                ('sha256', models.CharField(max_length=64, primary_key=True, serialize=False)),
                ('is_revised', models.BooleanField()),
            ],
        ),
        migrations.AddField(
            model_name='import',
            name='asks_first',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='import',
            name='earlier',
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name='import',
            name='earlier_file',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='files.storedfile'),
        ),
        migrations.AddField(
            model_name='import',
            name='earlier_units',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='files.storedfile'),
        ),
        migrations.AddField(
            model_name='import',
            name='forecast',
            field=models.JSONField(null=True),
        ),
        migrations.AddField(
            model_name='import',
            name='purpose',
            field=models.CharField(choices=[('file', 'File'), ('reread', 'Reread'), ('undo', 'Undo')], default='file', max_length=6),
        ),
        migrations.AddField(
            model_name='import',
            name='undoes',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.SET_NULL, related_name='undone_by', to='exchange.import'),
        ),
        migrations.AlterField(
            model_name='import',
            name='state',
            field=models.CharField(choices=[('preview', 'Check its columns'), ('asking', 'Needs your answer'), ('waiting', 'Waiting'), ('storing', 'Importing'), ('done', 'Imported'), ('skipped', 'Skipped'), ('failed', 'Refused')], default='waiting', max_length=10),
        ),
        migrations.CreateModel(
            name='UnitChange',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('kind', models.CharField(choices=[('withdrawn', 'Withdrawn'), ('changed', 'Changed'), ('added', 'Added')], max_length=9)),
                ('made_by', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='changes', to='exchange.import')),
                ('unit', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='catalog.unit')),
            ],
        ),
        migrations.RunPython(read_sources_again),
    ]
