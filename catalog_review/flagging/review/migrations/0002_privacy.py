import django.db.models.deletion
from django.db import migrations, models


def move_reasons_to_comments(apps, schema_editor):
    """A reviewer's note stood in the flag's reason, which volunteers read."""
    users = list(apps.get_model("accounts", "User").objects.order_by("-role", "pk"))
    for flag in apps.get_model("analysis", "Flag").objects.filter(origin="person").select_related("revision"):
        for user in users:
            flagged_by = f"Flagged by {user.name or user.username}"
            if flag.reason.startswith(f"{flagged_by}: "):
                apps.get_model("review", "Comment").objects.create(
                    revision=flag.revision,
                    flag=flag,
                    author=user,
                    text=flag.reason.removeprefix(f"{flagged_by}: "),
                )
                flag.reason = f"{flagged_by}."
                flag.save(update_fields=["reason"])
                break


def reopen_undone_approvals(apps, schema_editor):
    actions = apps.get_model("review", "Action").objects
    revisions = apps.get_model("catalog", "Revision").objects
    for proposal in apps.get_model("review", "Proposal").objects.exclude(result=None):
        undo = actions.filter(undoes__batch=proposal.result.batch).values("batch")
        if revisions.filter(batch__in=undo, field=proposal.result.field_id).exists():
            proposal.state, proposal.result, proposal.reviewer, proposal.reply = "waiting", None, None, ""
            proposal.save()
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["review_comment"])


class Migration(migrations.Migration):

    dependencies = [
        ('analysis', '0002_privacy'),
        ('review', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='comment',
            name='flag',
            field=models.ForeignKey(null=True, on_delete=django.db.models.deletion.PROTECT, related_name='+', to='analysis.flag'),
        ),
        migrations.RunPython(move_reasons_to_comments),
        migrations.RunPython(reopen_undone_approvals),
    ]
