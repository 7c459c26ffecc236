"""Timings of the bestiary's pages and admin, creature matching, and Generate a table."""

from itertools import cycle, islice

from django.urls import reverse

from encounters_app.domain.game_systems import BestiaryMode
from encounters_app.selectors.bestiary import load_srd_bestiary
from tests.benchmarks.timing import TimedClient
from tests.support.factories import TableFactory, UserFactory
from tests.support.forms import get_form_fields

_ADMIN_PREFIX = "admin:encounters_app_creature_"
# By case: the user's own creatures, and the rows of the matched table.
_SIZES = {"small": (1, 10), "large": (100, 2000)}


def time_bestiary(server, timings, *, round_count):
    """Time each operation `round_count` times per case, for a new user in each case."""
    entries = load_srd_bestiary(BestiaryMode.SRD_2024).list_entries()
    for case, (creature_count, row_count) in _SIZES.items():
        user = UserFactory(is_staff=True, is_superuser=True)
        client = TimedClient.create_for_user(server, user)

        def time_request(label, url, form=None, client=client, case=case):
            client.send_request(url, form)
            timings.add_sample(f"Bestiary: {label}", case, client.elapsed_ms)

        client.send_request(
            reverse("bestiary:copy", args=[entries[0].source.slug, entries[0].identifier])
        )
        fields = get_form_fields(client, "#creature-form")
        for number in range(creature_count):
            form = fields | {"name": f"Horror {number}"}
            time_request("save a creature", reverse("bestiary:new"), form)
        assert user.creatures.count() == creature_count
        creature_id = user.creatures.first().pk
        pages = {
            "list": reverse("bestiary:list"),
            "search": reverse("bestiary:list") + "?q=dragon",
            "creature": reverse("bestiary:creature", args=["own", creature_id]),
            "editor": reverse("bestiary:edit", args=[creature_id]),
            "admin, list": reverse(f"{_ADMIN_PREFIX}changelist"),
            "admin, one creature": reverse(f"{_ADMIN_PREFIX}change", args=[creature_id]),
        }
        for index in range(round_count):
            for label, url in pages.items():
                time_request(label, url)
            form = {"name": f"Generated {index}", "die": "d20", "characters": 4, "level": 5}
            time_request("Generate a table", reverse("bestiary:generate"), form)
            # Unique text defeats the caches.
            rows = [
                (face, face, f"1d4 {entry.name} near door {index}-{face}")
                for face, entry in enumerate(islice(cycle(entries), row_count), 1)
            ]
            table = TableFactory(owner=user, die=f"d{row_count}", rows=rows)
            url = reverse("tables:edit", args=[table.pk])
            time_request("match a new table (10 or 2,000 rows)", url)
