from itertools import groupby
from operator import attrgetter
from string import ascii_lowercase

from django.apps.registry import Apps
from django.db import migrations
from django.db.backends.base.schema import BaseDatabaseSchemaEditor

_DEFAULT_SHORTCUTS = {
    "Explore": "e", "Search": "s", "Keep watch": "w", "Scout ahead": "a", "Listen": "l",
    "Pick a lock": "p", "Disarm a trap": "d", "Force a way": "f", "Study": "u", "Map": "m",
    "Cast a ritual": "r", "Tend wounds": "t", "Loot": "o", "Talk": "k", "Help": "h", "Rest": "z",
}  # fmt: skip


def assign_shortcuts(apps: Apps, schema_editor: BaseDatabaseSchemaEditor) -> None:
    """Give default activities their usual letters, and others a free letter, of the name if any."""
    model = apps.get_model("sessions_app", "Activity")
    manager = model.objects.using(schema_editor.connection.alias)
    activities = list(manager.filter(is_archived=False).order_by("campaign_id", "id"))
    for _, group in groupby(activities, attrgetter("campaign_id")):
        free_letters = set(ascii_lowercase)
        for activity in sorted(group, key=lambda activity: activity.name not in _DEFAULT_SHORTCUTS):
            name = activity.name.lower()
            initials = "".join(word[0] for word in name.split())
            letters = _DEFAULT_SHORTCUTS.get(activity.name, "") + initials + name + ascii_lowercase
            activity.shortcut = next((letter for letter in letters if letter in free_letters), "")
            free_letters.discard(activity.shortcut)
    manager.bulk_update(activities, ["shortcut"], batch_size=500)


class Migration(migrations.Migration):
    dependencies = [("sessions_app", "0014_party_sheet_and_lighting")]

    operations = [migrations.RunPython(assign_shortcuts, migrations.RunPython.noop)]
