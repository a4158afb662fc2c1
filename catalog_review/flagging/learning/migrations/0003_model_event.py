from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("learning", "0002_privacy")]

    operations = [migrations.RenameModel("Entry", "ModelEvent")]
