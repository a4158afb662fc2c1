from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("remote", "0005_state_of_listed_records")]

    operations = [migrations.RenameModel("Entry", "TransferItem")]
