from django.db import migrations, models


def end_access_of_closed_accounts(apps, schema_editor):
    apps.get_model("accounts", "User").objects.filter(is_active=False).update(times_closed=1)
    apps.get_model("accounts", "AccountLink").objects.filter(user__is_active=False).delete()
    # During a restore, deferred checks would forbid later changes to the tables.
    schema_editor.connection.check_constraints(["accounts_user"])


class Migration(migrations.Migration):

    dependencies = [
        ('accounts', '0001_initial'),
    ]

    operations = [
        migrations.AddField(
            model_name='user',
            name='times_closed',
            field=models.PositiveIntegerField(default=0),
        ),
        migrations.RunPython(end_access_of_closed_accounts),
    ]
