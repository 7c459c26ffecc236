"""Every action of the dashboard, keyed by the slug in its URL."""

from sessions_app.forms.actions import (
    areas,
    clock,
    combat,
    courses,
    dials,
    encounters,
    events,
    ledger,
    log,
    party,
    publication,
    timers,
)

ACTION_FORMS = frozendict(
    clock.ACTION_FORMS
    | combat.ACTION_FORMS
    | areas.ACTION_FORMS
    | courses.ACTION_FORMS
    | encounters.ACTION_FORMS
    | timers.ACTION_FORMS
    | events.ACTION_FORMS
    | dials.ACTION_FORMS
    | party.ACTION_FORMS
    | ledger.ACTION_FORMS
    | log.ACTION_FORMS
    | publication.ACTION_FORMS
)
