import django.db.models.deletion
from django.db import migrations, models


def withhold_doubtful_versions(apps, schema_editor):
    """Only an import changed what was public, so a version is safe if none has come since."""
    schema_editor.execute(
        "INSERT INTO catalog_withholding (revision_id) SELECT r.id FROM catalog_revision r"
        " JOIN catalog_field f ON f.id = r.field_id JOIN catalog_unit u ON u.id = f.unit_id"
        " JOIN catalog_fonds o ON o.id = u.fonds_id JOIN catalog_source s ON s.id = o.source_id"
        " WHERE r.id <> f.current_id AND r.id <> coalesce(f.imported_id, 0) AND ("
        " r.author_id IS NULL OR r.recorded_at < s.imported_at"
        " OR f.internal OR u.internal OR u.draft)"
    )
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["catalog_withholding"])


class Migration(migrations.Migration):

    dependencies = [
        ('catalog', '0002_search_in_blocks'),
    ]

    operations = [
        migrations.CreateModel(
            name='Withholding',
            fields=[
                ('revision', models.OneToOneField(on_delete=django.db.models.deletion.PROTECT, primary_key=True, serialize=False, to='catalog.revision')),
            ],
        ),
        migrations.AddField(
            model_name='fonds',
            name='audience',
            field=models.CharField(blank=True, choices=[('', 'As Marked'), ('public', 'Public'), ('staff', 'Staff')], max_length=6),
        ),
        migrations.AddField(
            model_name='fonds',
            name='markings',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='source',
            name='is_being_removed',
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name='source',
            name='markings',
            field=models.JSONField(default=dict),
        ),
        migrations.AddField(
            model_name='source',
            name='public_markings',
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name='unit',
            name='container',
            field=models.TextField(blank=True, db_default=''),
        ),
        migrations.RunPython(withhold_doubtful_versions),
    ]
