from django.db import migrations
from django.db.models import Q

ARCHIVIST = 2


def free(apps, schema_editor):
    left = Q(reviewer__is_active=False) | Q(reviewer__role__lt=ARCHIVIST)
    apps.get_model('review', 'Assignment').objects.filter(left).delete()


class Migration(migrations.Migration):

    dependencies = [
        ('review', '0003_house_templates'),
    ]

    operations = [
        migrations.RunPython(free, migrations.RunPython.noop),
    ]
