from django.db import migrations, models


def drop_unblocked_index(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        schema_editor.execute("DROP INDEX IF EXISTS catalog_search")


def index_words_by_block(apps, schema_editor):
    if schema_editor.connection.vendor == "postgresql":
        # During a restore, the update leaves deferred checks, which forbid a new index.
        schema_editor.connection.check_constraints()
        # Each block's search reads all the entries that wait to be indexed, so few may wait.
        schema_editor.execute(
            "CREATE INDEX catalog_search ON catalog_searchentry USING gin ("
            "array_to_tsvector(string_to_array((id / 16384)::text || ':'"
            " || replace(words, ' ', ' ' || (id / 16384)::text || ':'), ' '))"
            ") WITH (gin_pending_list_limit = 64)"
        )


class Migration(migrations.Migration):

    dependencies = [
        ("catalog", "0001_initial"),
    ]

    operations = [
        migrations.RunPython(drop_unblocked_index),
        migrations.AddField(
            model_name="searchentry",
            name="title",
            field=models.TextField(blank=True),
        ),
        migrations.RunSQL(
            "UPDATE catalog_searchentry"
            " SET title = (SELECT title FROM catalog_unit WHERE catalog_unit.id = unit_id)"
        ),
        migrations.RunPython(index_words_by_block),
    ]
