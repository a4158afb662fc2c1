import catalog_review.core.database
import django.db.models.deletion
from django.db import migrations, models


class Migration(migrations.Migration):

    initial = True

    dependencies = [
        ('catalog', '0006_attribution'),
        ('terms', '0003_vocabulary'),
    ]

    operations = [
        migrations.CreateModel(
            name='Heading',
            fields=[
                ('id', models.BigIntegerField(primary_key=True, serialize=False)),
                ('type', models.CharField(max_length=10)),
                ('key', models.TextField()),
                ('words', catalog_review.core.database.OrderedTextField()),
                ('forms', models.JSONField(default=list)),
                ('uses', models.PositiveIntegerField(default=0)),
                ('flags', models.PositiveIntegerField(default=0)),
            ],
            options={
                'indexes': [models.Index(fields=['-flags', 'words', 'id'], name='heading_order'), models.Index(fields=['type', '-flags', 'words', 'id'], name='heading_of_type')],
            },
        ),
        migrations.CreateModel(
            name='MappedHeading',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('text', models.TextField()),
                ('source', models.TextField(blank=True)),
                ('uri', models.TextField(blank=True)),
                ('term_list', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='terms.termlist')),
            ],
        ),
        migrations.CreateModel(
            name='Use',
            fields=[
                ('id', models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name='ID')),
                ('spelling', models.TextField()),
                ('source', models.TextField(blank=True)),
                ('uri', models.TextField(blank=True)),
                ('flags', models.PositiveIntegerField()),
                ('field', models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name='+', to='catalog.field')),
                ('heading', models.ForeignKey(db_index=False, on_delete=django.db.models.deletion.CASCADE, related_name='+', to='headings.heading')),
            ],
            options={
                'indexes': [models.Index(fields=['heading', '-flags', 'field'], name='use_of_heading')],
            },
        ),
    ]
