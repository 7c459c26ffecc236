"""Creates a new database in one step. An existing one runs the replaced migrations instead."""

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import sessions_app.models.campaigns
import sessions_app.models.dungeons


class Migration(migrations.Migration):
    replaces = [
        ("sessions_app", "0001_initial"),
        ("sessions_app", "0002_standard_names"),
        ("sessions_app", "0003_planned_event_dice_key"),
        ("sessions_app", "0004_game_systems"),
        ("sessions_app", "0005_area_is_archived_with_level"),
        ("sessions_app", "0006_replaced_courses"),
        ("sessions_app", "0007_existing_line_overrides"),
        ("sessions_app", "0008_course_time_index"),
        ("sessions_app", "0009_area_keys_and_maps"),
        ("sessions_app", "0010_split_area_keys"),
        ("sessions_app", "0011_trash"),
        ("sessions_app", "0012_request_receipt"),
        ("sessions_app", "0013_combat_statistics"),
        ("sessions_app", "0014_party_sheet_and_lighting"),
        ("sessions_app", "0015_activity_shortcuts"),
        ("sessions_app", "0016_dungeon_imports"),
        ("sessions_app", "0017_ledger"),
        ("sessions_app", "0018_area_exploration"),
        ("sessions_app", "0019_existing_visits"),
        ("sessions_app", "0020_days_and_night_tables"),
        ("sessions_app", "0021_real_time_lights"),
    ]

    initial = True

    dependencies = [
        ("crawl_site", "__first__"),
        ("encounters_app", "0006_table_mentions"),
    ]

    operations = [
        migrations.CreateModel(
            name="Campaign",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("version", models.PositiveBigIntegerField(default=0, editable=False)),
                (
                    "co_gms",
                    models.ManyToManyField(
                        blank=True, related_name="shared_campaigns", to=settings.AUTH_USER_MODEL
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="campaigns",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                ("is_archived", models.BooleanField(default=False, verbose_name="archived")),
                (
                    "player_token",
                    models.CharField(
                        default=sessions_app.models.campaigns.generate_secret,
                        editable=False,
                        max_length=32,
                        unique=True,
                    ),
                ),
                ("is_link_enabled", models.BooleanField(default=True)),
                ("has_vague_lights", models.BooleanField(default=False)),
                ("is_clock_hidden", models.BooleanField(default=False)),
                (
                    "bestiary_mode",
                    models.CharField(blank=True, max_length=20, verbose_name="bestiary"),
                ),
                ("game_system", models.CharField(default="fifth_2024", max_length=20)),
                (
                    "hit_point_mode",
                    models.CharField(blank=True, max_length=20, verbose_name="hit points"),
                ),
                (
                    "initiative_mode",
                    models.CharField(blank=True, max_length=20, verbose_name="initiative"),
                ),
                ("is_system_chosen", models.BooleanField(default=False, editable=False)),
                ("morale_mode", models.CharField(blank=True, max_length=20, verbose_name="morale")),
                (
                    "layout_token",
                    models.CharField(
                        default=sessions_app.models.campaigns.generate_secret,
                        editable=False,
                        max_length=32,
                    ),
                ),
                ("dawn_minute", models.PositiveSmallIntegerField(default=360, verbose_name="dawn")),
                (
                    "dusk_minute",
                    models.PositiveSmallIntegerField(default=1080, verbose_name="dusk"),
                ),
                ("torch_mode", models.CharField(blank=True, max_length=20, verbose_name="torches")),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="RequestReceipt",
            fields=[
                ("key", models.UUIDField(primary_key=True, serialize=False)),
                ("created_at", models.DateTimeField(auto_now_add=True, db_index=True)),
            ],
        ),
        migrations.CreateModel(
            name="Activity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="activities",
                        to="sessions_app.campaign",
                    ),
                ),
                ("is_archived", models.BooleanField(default=False, verbose_name="archived")),
                (
                    "is_carried_over",
                    models.BooleanField(
                        default=True, verbose_name="carries over to the next stretch"
                    ),
                ),
                ("roll", models.CharField(blank=True, max_length=60)),
                ("shortcut", models.CharField(blank=True, max_length=1, verbose_name="letter")),
                ("is_noisy", models.BooleanField(default=False, verbose_name="noisy")),
            ],
            options={
                "verbose_name_plural": "activities",
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="Character",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                (
                    "level",
                    models.PositiveSmallIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(20),
                        ],
                    ),
                ),
                (
                    "position",
                    models.PositiveSmallIntegerField(default=0, verbose_name="marching order"),
                ),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="characters",
                        to="sessions_app.campaign",
                    ),
                ),
                ("is_archived", models.BooleanField(default=False, verbose_name="archived")),
                ("is_present", models.BooleanField(default=True, verbose_name="present")),
                (
                    "armor_class",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ],
                        verbose_name="armour class",
                    ),
                ),
                (
                    "initiative_modifier",
                    models.SmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(-99),
                            django.core.validators.MaxValueValidator(99),
                        ],
                    ),
                ),
                (
                    "max_hit_points",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(9999),
                        ],
                        verbose_name="maximum hit points",
                    ),
                ),
                ("has_darkvision", models.BooleanField(default=False, verbose_name="darkvision")),
                ("modifiers", models.CharField(blank=True, max_length=1000)),
                (
                    "passive_perception",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(99)],
                        verbose_name="passive Perception",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
                "constraints": [
                    models.CheckConstraint(
                        condition=models.Q(("level__range", (1, 20))),
                        name="character_level_in_range",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Dungeon",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("notes", models.TextField(blank=True, max_length=200000)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="dungeons",
                        to="sessions_app.campaign",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="dungeons",
                        to="encounters_app.encountertable",
                        verbose_name="encounter table",
                    ),
                ),
                ("is_archived", models.BooleanField(default=False, verbose_name="archived")),
                (
                    "paranormal_table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="paranormal_dungeons",
                        to="encounters_app.encountertable",
                        verbose_name="paranormal activity table",
                    ),
                ),
                (
                    "dials_json",
                    models.JSONField(
                        default=sessions_app.models.dungeons.get_default_dials, editable=False
                    ),
                ),
                (
                    "is_map_public",
                    models.BooleanField(default=False, verbose_name="players see the map"),
                ),
                (
                    "lighting",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("dark", "Dark"),
                            ("lit", "Lit"),
                            ("outdoors", "Outdoors: lit by day"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "night_paranormal_table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="night_paranormal_dungeons",
                        to="encounters_app.encountertable",
                        verbose_name="paranormal activity at night",
                    ),
                ),
                (
                    "night_table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="night_dungeons",
                        to="encounters_app.encountertable",
                        verbose_name="night table",
                    ),
                ),
            ],
            options={
                "ordering": ["name", "id"],
            },
        ),
        migrations.CreateModel(
            name="TrashItem",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("campaign", "Campaign"),
                            ("dungeon", "Dungeon"),
                            ("crawl", "Crawl"),
                            ("table", "Table"),
                        ],
                        max_length=10,
                    ),
                ),
                ("object_id", models.PositiveBigIntegerField()),
                ("name", models.CharField(max_length=120)),
                (
                    "deleted_at",
                    models.DateTimeField(db_index=True, default=django.utils.timezone.now),
                ),
                ("dependencies_json", models.JSONField(default=list)),
                ("is_discarded", models.BooleanField(default=False)),
                ("last_ids_json", models.JSONField(default=dict)),
                ("old_current_crawl_id", models.PositiveBigIntegerField(null=True)),
                ("new_current_crawl_id", models.PositiveBigIntegerField(null=True)),
                ("needs_new_link", models.BooleanField(default=False)),
                ("content", models.BinaryField()),
                (
                    "campaign",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.campaign",
                    ),
                ),
                ("co_gms", models.ManyToManyField(related_name="+", to=settings.AUTH_USER_MODEL)),
                (
                    "container",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.trashitem",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "ordering": ["-deleted_at", "-id"],
                "indexes": [models.Index(fields=["kind", "object_id"], name="trash_by_object")],
            },
        ),
        migrations.CreateModel(
            name="Crawl",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("number", models.PositiveIntegerField(editable=False)),
                (
                    "seed",
                    models.CharField(
                        default=sessions_app.models.campaigns.generate_secret,
                        editable=False,
                        max_length=32,
                    ),
                ),
                ("head", models.PositiveIntegerField(default=0, editable=False)),
                ("revision", models.PositiveBigIntegerField(default=0, editable=False)),
                (
                    "campaign",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="crawls",
                        to="sessions_app.campaign",
                    ),
                ),
                (
                    "dungeon",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="crawls",
                        to="sessions_app.dungeon",
                    ),
                ),
                (
                    "start_minute",
                    models.PositiveSmallIntegerField(
                        default=540, help_text="Minutes after midnight.", verbose_name="starts at"
                    ),
                ),
                ("is_finished", models.BooleanField(default=False, verbose_name="finished")),
                ("last_move_number", models.PositiveIntegerField(default=0, editable=False)),
                ("course_replaced_at", models.DateTimeField(editable=False, null=True)),
                ("line_override_end", models.PositiveIntegerField(default=0, editable=False)),
                ("has_loot", models.BooleanField(default=False, editable=False)),
                (
                    "start_day",
                    models.PositiveIntegerField(
                        default=1,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(10000000),
                        ],
                        verbose_name="day",
                    ),
                ),
                ("real_time_offset", models.PositiveBigIntegerField(default=0, editable=False)),
                ("real_time_stop", models.PositiveBigIntegerField(default=0, editable=False)),
                ("wake_time", models.PositiveBigIntegerField(editable=False, null=True)),
            ],
            options={
                "ordering": ["-number"],
                "constraints": [
                    models.UniqueConstraint(fields=("campaign", "number"), name="crawl_number")
                ],
            },
        ),
        migrations.AddField(
            model_name="campaign",
            name="current_crawl",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="+",
                to="sessions_app.crawl",
            ),
        ),
        migrations.CreateModel(
            name="DungeonImport",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("imported_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("summary", models.TextField()),
                ("changes", models.BinaryField()),
                (
                    "dungeon",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.dungeon",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Level",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                (
                    "dungeon",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="levels",
                        to="sessions_app.dungeon",
                    ),
                ),
                (
                    "table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="levels",
                        to="encounters_app.encountertable",
                    ),
                ),
                ("is_archived", models.BooleanField(default=False, verbose_name="archived")),
                (
                    "night_table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="night_levels",
                        to="encounters_app.encountertable",
                        verbose_name="night table",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="PlannedEvent",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.CharField(max_length=2000, verbose_name="what happens")),
                (
                    "at_minute",
                    models.PositiveSmallIntegerField(
                        blank=True, null=True, verbose_name="time of day"
                    ),
                ),
                ("trigger", models.CharField(blank=True, max_length=120)),
                (
                    "dungeon",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="events",
                        to="sessions_app.dungeon",
                    ),
                ),
                ("delay", models.CharField(blank=True, max_length=40, verbose_name="after")),
                ("interval", models.CharField(blank=True, max_length=40, verbose_name="every")),
                (
                    "is_public",
                    models.BooleanField(default=False, verbose_name="players see the countdown"),
                ),
                ("dice_key", models.PositiveBigIntegerField(editable=False, null=True)),
            ],
            options={
                "ordering": ["id"],
            },
        ),
        migrations.CreateModel(
            name="LineOverride",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("completed_stretch_count", models.PositiveIntegerField()),
                ("text", models.TextField()),
                ("is_public", models.BooleanField()),
                ("public_text", models.TextField(blank=True)),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="line_overrides",
                        to="sessions_app.crawl",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        fields=["crawl", "completed_stretch_count"], name="line_override_by_time"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="ReplacedCourse",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("replaced_at", models.DateTimeField(null=True)),
                ("revision", models.PositiveBigIntegerField(default=0)),
                ("parent_revision", models.PositiveBigIntegerField(null=True)),
                ("fork_move_number", models.PositiveIntegerField(default=0)),
                ("last_move_number", models.PositiveIntegerField(default=0)),
                ("head", models.PositiveIntegerField(default=0)),
                ("label", models.TextField(blank=True)),
                ("completed_stretch_count", models.PositiveIntegerField(default=0)),
                ("replacements_json", models.JSONField(default=list)),
                (
                    "crawl",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="replaced_courses",
                        to="sessions_app.crawl",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(fields=["crawl", "replaced_at", "revision"], name="course_by_time")
                ],
            },
        ),
        migrations.CreateModel(
            name="VisibilityOverride",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("subject", models.CharField(max_length=40)),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="visibility_overrides",
                        to="sessions_app.crawl",
                    ),
                ),
                ("is_public", models.BooleanField()),
                ("public_text", models.TextField(blank=True)),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("crawl", "subject"), name="unique_visibilityoverride"
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="Area",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(max_length=120)),
                ("notes", models.TextField(blank=True, max_length=20000)),
                (
                    "table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="areas",
                        to="encounters_app.encountertable",
                    ),
                ),
                (
                    "dungeon",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="areas",
                        to="sessions_app.dungeon",
                    ),
                ),
                (
                    "level",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="areas",
                        to="sessions_app.level",
                    ),
                ),
                ("is_archived", models.BooleanField(default=False, verbose_name="archived")),
                ("is_archived_with_level", models.BooleanField(default=False, editable=False)),
                ("is_corridor", models.BooleanField(default=False, editable=False)),
                ("key", models.CharField(blank=True, max_length=12)),
                ("position", models.PositiveIntegerField(default=0, editable=False)),
                ("shape_json", models.JSONField(editable=False, null=True)),
                (
                    "lighting",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("dark", "Dark"),
                            ("lit", "Lit"),
                            ("outdoors", "Outdoors: lit by day"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "night_table",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="night_areas",
                        to="encounters_app.encountertable",
                        verbose_name="night table",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "id"],
            },
        ),
        migrations.CreateModel(
            name="MapImage",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("width", models.PositiveIntegerField()),
                ("height", models.PositiveIntegerField()),
                ("digest", models.CharField(max_length=64)),
                ("content", models.BinaryField()),
                ("player_content", models.BinaryField(default=b"")),
                (
                    "dungeon",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="map_images",
                        to="sessions_app.dungeon",
                    ),
                ),
                (
                    "level",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="map_images",
                        to="sessions_app.level",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ActivityAssignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("activity", models.CharField(blank=True, max_length=120)),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="sessions_app.character"
                    ),
                ),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.crawl",
                    ),
                ),
                ("stretch_number", models.PositiveIntegerField()),
                (
                    "replaced_course",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.replacedcourse",
                    ),
                ),
                ("is_carried_over", models.BooleanField(default=True)),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("replaced_course__isnull", False)),
                        fields=["replaced_course"],
                        name="activityassignment_course",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("crawl", "character", "stretch_number"),
                        name="unique_activityassignment",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="LogEntry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("start", "start"),
                            ("check", "check"),
                            ("encounter", "encounter"),
                            ("omen", "omen"),
                            ("fight", "fight"),
                            ("combat", "combat"),
                            ("timer", "timer"),
                            ("ran_out", "ran_out"),
                            ("event", "event"),
                            ("rest", "rest"),
                            ("setting", "setting"),
                            ("roll", "roll"),
                            ("session", "session"),
                            ("note", "note"),
                            ("result", "result"),
                            ("loot", "loot"),
                            ("visit", "visit"),
                        ],
                        max_length=10,
                    ),
                ),
                ("subject", models.CharField(blank=True, max_length=40)),
                ("text", models.TextField()),
                ("detail", models.TextField(blank=True)),
                ("rolls_json", models.JSONField(default=list)),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="log_entries",
                        to="sessions_app.crawl",
                    ),
                ),
                ("move_number", models.PositiveIntegerField(default=0)),
                ("replaced_by_move_number", models.PositiveIntegerField(null=True)),
                ("completed_stretch_count", models.PositiveIntegerField()),
                ("stretch_number", models.PositiveIntegerField()),
                ("character_name", models.CharField(blank=True, max_length=120)),
                ("is_public", models.BooleanField(default=False)),
                ("public_text", models.TextField(blank=True)),
                ("typed_at_move_number", models.PositiveIntegerField(default=0, null=True)),
                (
                    "replaced_course",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.replacedcourse",
                    ),
                ),
                ("loot_json", models.JSONField(null=True)),
            ],
            options={
                "verbose_name_plural": "log entries",
                "indexes": [
                    models.Index(
                        fields=["crawl", "completed_stretch_count", "id"], name="log_by_time"
                    ),
                    models.Index(
                        condition=models.Q(("is_public", True)),
                        fields=["crawl", "completed_stretch_count", "id"],
                        name="log_public_by_time",
                    ),
                    models.Index(
                        fields=["crawl", "kind", "completed_stretch_count", "id"],
                        name="log_by_kind",
                    ),
                    models.Index(
                        fields=["crawl", "subject", "stretch_number"], name="log_by_subject"
                    ),
                    models.Index(
                        condition=models.Q(("replaced_course__isnull", False)),
                        fields=["replaced_course"],
                        name="logentry_course",
                    ),
                ],
            },
        ),
        migrations.CreateModel(
            name="Move",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                ("label", models.CharField(max_length=120)),
                ("state_json", models.JSONField()),
                ("party_json", models.JSONField(default=list)),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="moves",
                        to="sessions_app.crawl",
                    ),
                ),
                (
                    "replaced_course",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.replacedcourse",
                    ),
                ),
            ],
            options={
                "indexes": [
                    models.Index(
                        condition=models.Q(("replaced_course__isnull", False)),
                        fields=["replaced_course"],
                        name="move_course",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("crawl", "number"), name="move_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="StatBlockCopy",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("move_number", models.PositiveIntegerField()),
                ("key", models.CharField(max_length=16)),
                ("stat_block_json", models.JSONField()),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.crawl",
                    ),
                ),
                (
                    "replaced_course",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.replacedcourse",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("replaced_course__isnull", False)),
                        fields=["replaced_course"],
                        name="statblockcopy_course",
                    ),
                    models.Index(fields=["crawl", "move_number"], name="stat_block_by_move"),
                    models.Index(fields=["crawl", "key"], name="stat_block_by_key"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Stretch",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField()),
                (
                    "pace",
                    models.CharField(
                        choices=[
                            ("exploring", "exploring"),
                            ("resting", "resting"),
                            ("safe", "safe"),
                        ],
                        max_length=10,
                    ),
                ),
                ("check_face", models.IntegerField(null=True)),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="stretches",
                        to="sessions_app.crawl",
                    ),
                ),
                ("move_number", models.PositiveIntegerField()),
                (
                    "replaced_course",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.replacedcourse",
                    ),
                ),
            ],
            options={
                "verbose_name_plural": "stretches",
                "indexes": [
                    models.Index(
                        condition=models.Q(("replaced_course__isnull", False)),
                        fields=["replaced_course"],
                        name="stretch_course",
                    )
                ],
                "constraints": [
                    models.UniqueConstraint(fields=("crawl", "number"), name="stretch_number")
                ],
            },
        ),
        migrations.CreateModel(
            name="AreaAssignment",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "area",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="sessions_app.area",
                    ),
                ),
                (
                    "character",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, to="sessions_app.character"
                    ),
                ),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.crawl",
                    ),
                ),
                ("stretch_number", models.PositiveIntegerField()),
                (
                    "replaced_course",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.replacedcourse",
                    ),
                ),
                ("discovery_json", models.JSONField(blank=True, null=True)),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("replaced_course__isnull", False)),
                        fields=["replaced_course"],
                        name="areaassignment_course",
                    ),
                    models.Index(
                        condition=models.Q(("discovery_json__isnull", False)),
                        fields=["crawl", "stretch_number"],
                        name="discovery_by_stretch",
                    ),
                ],
                "constraints": [
                    models.UniqueConstraint(
                        fields=("crawl", "character", "stretch_number"),
                        name="unique_areaassignment",
                    )
                ],
            },
        ),
        migrations.CreateModel(
            name="AreaOutcome",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("move_number", models.PositiveIntegerField()),
                ("completed_stretch_count", models.PositiveIntegerField()),
                ("is_cleared", models.BooleanField()),
                ("defeated_json", models.JSONField(default=dict)),
                (
                    "area",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.area",
                    ),
                ),
                (
                    "crawl",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.crawl",
                    ),
                ),
                (
                    "replaced_course",
                    models.ForeignKey(
                        db_index=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.replacedcourse",
                    ),
                ),
            ],
            options={
                "abstract": False,
                "indexes": [
                    models.Index(
                        condition=models.Q(("replaced_course__isnull", False)),
                        fields=["replaced_course"],
                        name="areaoutcome_course",
                    ),
                    models.Index(fields=["crawl", "move_number"], name="area_outcome_by_move"),
                ],
            },
        ),
        migrations.CreateModel(
            name="Connection",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("open", "open"),
                            ("door", "door"),
                            ("stairs", "stairs"),
                            ("secret", "secret"),
                        ],
                        max_length=10,
                    ),
                ),
                ("doorway_json", models.JSONField(editable=False, null=True)),
                (
                    "dungeon",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="connections",
                        to="sessions_app.dungeon",
                    ),
                ),
                (
                    "source",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.area",
                    ),
                ),
                (
                    "target",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="sessions_app.area",
                    ),
                ),
            ],
            options={
                "ordering": ["id"],
            },
        ),
    ]
