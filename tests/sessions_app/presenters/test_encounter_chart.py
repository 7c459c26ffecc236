from fractions import Fraction

from sessions_app.domain.dials import Dials, Mode
from sessions_app.presenters.encounter_chart import build_encounter_chart
from tests.support.dashboard import build_url
from tests.support.factories import (
    DungeonFactory,
)


def test_chart_contains_exact_probabilities(gm_client, gm):
    dungeon = DungeonFactory(campaign__owner=gm)
    chart = build_encounter_chart(dungeon)
    probabilities_by_label = {curve.label: curve.probabilities[6] for curve in chart.curves}
    assert len(probabilities_by_label) == 9
    assert probabilities_by_label["Constant, Unlikely"] == Fraction(31031, 46656)
    assert probabilities_by_label["Hourly, Inevitable"] == Fraction(1, 2)
    assert chart.selected_curve.probabilities[2:7:2] == [0, Fraction(1, 3), Fraction(5, 9)]
    assert (
        "Medium, Possible: 56% within an hour"
        in gm_client.get(build_url("dungeon", dungeon.pk)).text
    )


def test_chart_depends_on_preset_and_mode(db):
    dungeon = DungeonFactory()
    dungeon.starting_dials = Dials(preset="fifth")
    assert build_encounter_chart(dungeon).selected_curve.probabilities[6] == Fraction(3, 20)
    dungeon.starting_dials = Dials(mode=Mode.HAUNTED, frequency=6)
    assert build_encounter_chart(dungeon).selected_curve.probabilities[6] == Fraction(1, 9)
    dungeon.starting_dials = Dials(mode=Mode.TICKING)
    assert build_encounter_chart(dungeon) is None
