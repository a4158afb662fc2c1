from django.db import migrations


def fill(apps, schema_editor):
    """Work out from the log what ArchivesSpace holds, and which versions its notes quote."""
    Entry, Holding, Quotation = (
        apps.get_model("remote", name) for name in ("Entry", "Holding", "Quotation")
    )
    Revision = apps.get_model("catalog", "Revision")
    sent = Entry.objects.select_related("transfer", "revision__field").order_by("settled_at", "pk")
    for entry in sent.iterator():
        instance, field = entry.transfer.instance_id, entry.revision.field
        is_delivered = entry.outcome in ("sent", "present")
        was_broken_off = entry.outcome == "ready" and entry.transfer.sent_by_id is not None
        if is_delivered or was_broken_off:
            seen = {
                "revision_id": entry.revision_id if is_delivered else entry.replaces_id,
                "seen_at": entry.settled_at,
                "in_doubt": was_broken_off,
            }
            Holding.objects.update_or_create(instance_id=instance, field=field, defaults=seen)
        if entry.outcome == "sent" and "“" in entry.processing_note:
            for version in Revision.objects.filter(field__unit=field.unit_id):
                if f"“{' '.join(version.text.split())}”" in entry.processing_note:
                    Quotation.objects.get_or_create(instance_id=instance, revision=version)


class Migration(migrations.Migration):
    dependencies = [("remote", "0003_holdings")]
    operations = [migrations.RunPython(fill, migrations.RunPython.noop)]
