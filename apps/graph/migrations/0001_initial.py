import uuid

import django.contrib.postgres.fields
import django.contrib.postgres.indexes
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import apps.core.ids


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("memories", "0001_initial"),
        ("teams", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Entity",
            fields=[
                ("due_at", models.DateTimeField(blank=True, help_text="Unset once it is done or given up.", null=True)),
                ("attempts", models.PositiveIntegerField(default=0)),
                ("error", models.TextField(blank=True)),
                ("id", models.UUIDField(default=uuid.uuid4, primary_key=True, serialize=False)),
                ("name", models.TextField()),
                (
                    "aliases",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(), blank=True, default=list, size=None
                    ),
                ),
                (
                    "keys",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.TextField(),
                        help_text="Its names as the rules fold them, the first one first.",
                        size=None,
                    ),
                ),
                (
                    "type",
                    models.CharField(
                        choices=[
                            ("company", "Company"),
                            ("person", "Person"),
                            ("product", "Product"),
                            ("technology", "Technology"),
                            ("concept", "Concept"),
                            ("event", "Event"),
                            ("location", "Location"),
                            ("organisation", "Organisation"),
                            ("document", "Document"),
                            ("metric", "Metric"),
                            ("other", "Other"),
                        ],
                        default="other",
                        max_length=12,
                    ),
                ),
                (
                    "stated_type",
                    models.CharField(
                        blank=True, help_text="Its type, if a writer or a curator gave it.", max_length=12
                    ),
                ),
                (
                    "is_suspect",
                    models.BooleanField(default=False, help_text="The language model took its name for garbage."),
                ),
                (
                    "merged_into",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="absorbed",
                        to="graph.entity",
                    ),
                ),
                (
                    "team",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entities",
                        to="teams.team",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "entities",
            },
        ),
        migrations.CreateModel(
            name="Edge",
            fields=[
                (
                    "memory",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        primary_key=True,
                        related_name="+",
                        serialize=False,
                        to="memories.memory",
                    ),
                ),
                ("relation_type", models.TextField(blank=True)),
                ("valid_at", models.DateTimeField()),
                ("is_exclusive", models.BooleanField(default=False)),
                ("by_curator", models.BooleanField(default=False)),
                ("by_limited_writer", models.BooleanField(default=False)),
                ("source_name", models.TextField()),
                ("target_name", models.TextField()),
                ("source_type", models.CharField(blank=True, max_length=12)),
                ("target_type", models.CharField(blank=True, max_length=12)),
                (
                    "named_source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING, related_name="named_outgoing", to="graph.entity"
                    ),
                ),
                (
                    "named_target",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.DO_NOTHING, related_name="named_incoming", to="graph.entity"
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="outgoing",
                        to="graph.entity",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="incoming",
                        to="graph.entity",
                    ),
                ),
            ],
            options={
                "db_table": "kg_edges",
            },
        ),
        migrations.CreateModel(
            name="Merge",
            fields=[
                ("id", models.UUIDField(default=apps.core.ids.new_id, primary_key=True, serialize=False)),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("suggested", "Suggested"),
                            ("dismissed", "Dismissed"),
                            ("merged", "Merged"),
                            ("undone", "Undone"),
                        ],
                        max_length=10,
                    ),
                ),
                ("made_by", models.TextField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "absorbed",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graph.entity"),
                ),
                (
                    "survivor",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="graph.entity"),
                ),
                (
                    "team",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="teams.team"),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(fields=["team", "name"], name="entities_by_name"),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=django.contrib.postgres.indexes.GinIndex(fastupdate=False, fields=["keys"], name="entities_by_key"),
        ),
        migrations.AddIndex(
            model_name="entity",
            index=models.Index(
                condition=models.Q(("due_at__isnull", False)), fields=["due_at"], name="entities_to_tidy"
            ),
        ),
        migrations.AddConstraint(
            model_name="entity",
            constraint=models.UniqueConstraint(
                models.F("team"), models.F("keys__0"), models.F("stated_type"), name="one_entity_per_name_and_type"
            ),
        ),
        migrations.AddConstraint(
            model_name="entity",
            constraint=models.CheckConstraint(
                condition=models.Q(
                    (
                        "type__in",
                        [
                            "company",
                            "person",
                            "product",
                            "technology",
                            "concept",
                            "event",
                            "location",
                            "organisation",
                            "document",
                            "metric",
                            "other",
                        ],
                    )
                ),
                name="entity_type_is_known",
            ),
        ),
        migrations.AddIndex(
            model_name="edge",
            index=models.Index(fields=["source", "valid_at"], name="edges_by_source"),
        ),
        migrations.AddIndex(
            model_name="edge",
            index=models.Index(fields=["target", "valid_at"], name="edges_by_target"),
        ),
        migrations.AddIndex(
            model_name="edge",
            index=models.Index(
                condition=models.Q(("is_exclusive", True)), fields=["source", "relation_type"], name="exclusive_edges"
            ),
        ),
    ]
