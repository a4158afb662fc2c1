"""Add the index of measures, and fill it from the stored counts as counts/index.py would."""

import json
from collections import Counter
from itertools import groupby

from django.db import migrations, models

from catalog_review.core.database import OrderedTextField, insert_rows

UNLISTED = ("hidden", "public", "public-changed", "public-written", "todo")


def keys_of(measure):
    family, start = measure.partition("|")[0], measure.rpartition("|")[0]
    if family not in UNLISTED:
        yield measure[:200]
    if family in ("flag", "unread", "judged", "decided"):
        yield f"{start}|"
    if family == "decided":
        yield measure[:-2]


def fill(apps, schema_editor):
    counted = apps.get_model("reports", "Contribution").objects.order_by("unit_id")
    counted = counted.values_list("unit_id", "scopes", "counts").iterator()
    index = apps.get_model("reports", "MeasureIndex")
    for block, units in groupby(counted, lambda row: row[0] // 63):
        bits = Counter()
        for unit_id, scopes, counts in units:
            path = "".join(f"{abs(scope):08x}" for scope in json.loads(scopes)[1:])
            for key in {key for measure in json.loads(counts) for key in keys_of(measure)}:
                bits[key, path] += 1 << unit_id % 63
        rows = [(*row, block, own) for row, own in bits.items()]
        insert_rows(index, ("measure", "path", "block", "bits"), rows)


class Migration(migrations.Migration):
    dependencies = [("reports", "0001_initial")]

    operations = [
        migrations.CreateModel(
            name="MeasureIndex",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "measure", "path", "block", primary_key=True, serialize=False
                    ),
                ),
                ("measure", OrderedTextField()),
                ("path", OrderedTextField()),
                ("block", models.BigIntegerField()),
                ("bits", models.BigIntegerField()),
            ],
            options={
                "indexes": [
                    models.Index(condition=models.Q(bits=0), fields=["bits"], name="block_empty")
                ],
            },
        ),
        migrations.RunPython(fill, migrations.RunPython.noop),
    ]
