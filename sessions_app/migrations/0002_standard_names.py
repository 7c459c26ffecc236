"""Rename models, fields, indexes and constraints. No stored value changes."""

import django.db.models.deletion
from django.db import migrations, models

CASCADE = django.db.models.deletion.CASCADE

MODEL_NAMES = {
    "Disclosure": "VisibilityOverride",
    "Doing": "ActivityAssignment",
    "Whereabouts": "AreaAssignment",
}
ARCHIVABLE_MODELS = ("activity", "area", "campaign", "character", "dungeon", "level")
ASSIGNMENT_MODELS = ("activityassignment", "areaassignment")
FIELD_NAMES = {
    "activityassignment": {"stretch": "stretch_number"},
    "areaassignment": {"stretch": "stretch_number"},
    "campaign": {
        "link": "player_token",
        "link_is_on": "is_link_enabled",
        "vague_lights": "has_vague_lights",
        "hides_clock": "is_clock_hidden",
        "present_crawl": "current_crawl",
    },
    "character": {"present": "is_present"},
    "crawl": {
        "starts_at": "start_minute",
        "finished": "is_finished",
        "last_move": "last_move_number",
    },
    "dungeon": {"omen_table": "paranormal_table", "dials": "dials_json"},
    "logentry": {
        "move": "move_number",
        "replaced_by_move": "replaced_by_move_number",
        "done": "completed_stretch_count",
        "stretch": "stretch_number",
        "who": "character_name",
        "shown": "is_public",
        "shown_as": "public_text",
    },
    "plannedevent": {"after": "delay", "every": "interval", "shown": "is_public"},
    "stretch": {"move": "move_number"},
    "visibilityoverride": {"shown": "is_public", "shown_as": "public_text"},
}

# `RenameField` does not update the field names in `Meta.indexes` and `Meta.constraints`.
REMOVALS = [
    migrations.RemoveConstraint("character", "level_has_a_budget"),
    migrations.RemoveConstraint("disclosure", "one_disclosure"),
    migrations.RemoveConstraint("doing", "one_doing"),
    migrations.RemoveConstraint("whereabouts", "one_whereabouts"),
    *(
        migrations.RemoveIndex("logentry", name)
        for name in ("log_by_time", "log_shown", "log_by_kind", "log_by_subject")
    ),
]

RENAMES = [
    *(migrations.RenameModel(old_name, new_name) for old_name, new_name in MODEL_NAMES.items()),
    *(migrations.RenameField(model, "archived", "is_archived") for model in ARCHIVABLE_MODELS),
    *(
        migrations.RenameField(model, old_name, new_name)
        for model, names in FIELD_NAMES.items()
        for old_name, new_name in names.items()
    ),
]

# These set only verbose names and related names, so they run no SQL.
METADATA_CHANGES = [
    *(
        migrations.AlterField(model, "is_archived", models.BooleanField("archived", default=False))
        for model in ARCHIVABLE_MODELS
    ),
    *(
        migrations.AlterField(
            model, "character", models.ForeignKey("sessions_app.character", CASCADE)
        )
        for model in ASSIGNMENT_MODELS
    ),
    migrations.AlterField("character", "is_present", models.BooleanField("present", default=True)),
    migrations.AlterField("crawl", "is_finished", models.BooleanField("finished", default=False)),
    migrations.AlterField(
        "crawl",
        "start_minute",
        models.PositiveSmallIntegerField(
            "starts at", default=540, help_text="Minutes after midnight."
        ),
    ),
    migrations.AlterField(
        "dungeon",
        "paranormal_table",
        models.ForeignKey(
            "encounters_app.encountertable",
            django.db.models.deletion.RESTRICT,
            blank=True,
            null=True,
            related_name="paranormal_dungeons",
            verbose_name="paranormal activity table",
        ),
    ),
    migrations.AlterField(
        "logentry",
        "crawl",
        models.ForeignKey(
            "sessions_app.crawl", CASCADE, db_index=False, related_name="log_entries"
        ),
    ),
    migrations.AlterField(
        "plannedevent", "delay", models.CharField("after", blank=True, max_length=40)
    ),
    migrations.AlterField(
        "plannedevent", "interval", models.CharField("every", blank=True, max_length=40)
    ),
    migrations.AlterField(
        "visibilityoverride",
        "crawl",
        models.ForeignKey(
            "sessions_app.crawl", CASCADE, db_index=False, related_name="visibility_overrides"
        ),
    ),
]

LOG_INDEXES = [
    models.Index(fields=["crawl", "completed_stretch_count", "id"], name="log_by_time"),
    models.Index(
        fields=["crawl", "completed_stretch_count", "id"],
        condition=models.Q(is_public=True),
        name="log_public_by_time",
    ),
    models.Index(fields=["crawl", "kind", "completed_stretch_count", "id"], name="log_by_kind"),
    models.Index(fields=["crawl", "subject", "stretch_number"], name="log_by_subject"),
]

ADDITIONS = [
    migrations.AddConstraint(
        "character",
        models.CheckConstraint(
            condition=models.Q(level__range=(1, 20)), name="character_level_in_range"
        ),
    ),
    migrations.AddConstraint(
        "visibilityoverride",
        models.UniqueConstraint(fields=["crawl", "subject"], name="unique_visibilityoverride"),
    ),
    *(
        migrations.AddConstraint(
            model,
            models.UniqueConstraint(
                fields=["crawl", "character", "stretch_number"], name=f"unique_{model}"
            ),
        )
        for model in ASSIGNMENT_MODELS
    ),
    *(migrations.AddIndex("logentry", index) for index in LOG_INDEXES),
]


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0001_initial")]

    operations = [*REMOVALS, *RENAMES, *METADATA_CHANGES, *ADDITIONS]
