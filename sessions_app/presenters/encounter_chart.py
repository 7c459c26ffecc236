"""The chart of encounter probability over time, for a dungeon's dials and the other settings."""

from copy import replace
from dataclasses import dataclass
from fractions import Fraction

from sessions_app.domain.clock import STRETCHES_PER_HOUR
from sessions_app.domain.dials import FREQUENCIES, LIKELIHOODS, Dials, Mode
from sessions_app.domain.forecast import forecast_odds, get_check_stretches
from sessions_app.domain.state import CrawlState
from sessions_app.models import Crawl, Dungeon, Move
from sessions_app.selectors.crawl_context import CrawlContext

HOUR_COUNT = 3
STRETCH_COUNT = HOUR_COUNT * STRETCHES_PER_HOUR
# The stretch counts that have a column in the table below the chart.
TABLE_COLUMNS = (1, 3, STRETCHES_PER_HOUR, 2 * STRETCHES_PER_HOUR, STRETCH_COUNT)
# The plot's size in SVG user units.
WIDTH, HEIGHT = 360, 200


@dataclass(frozen=True)
class Curve:
    """`probabilities[n]` is the probability of at least one encounter in `n` stretches."""

    label: str
    probabilities: list[Fraction]
    is_exact: bool

    def get_point(self, stretch_count: int) -> tuple[float, float]:
        """Return the SVG coordinates of the curve at `stretch_count`."""
        x = WIDTH * stretch_count / STRETCH_COUNT
        y = HEIGHT * (1 - float(self.probabilities[stretch_count]))
        return round(x, 1), round(y, 1)

    @property
    def path(self) -> str:
        """SVG path data of a step function, since the probability rises only at a check."""
        points = map(self.get_point, range(1, len(self.probabilities)))
        return f"M0 {HEIGHT}" + "".join(f"H{x:g}V{y:g}" for x, y in points)


@dataclass(frozen=True)
class EncounterChart:
    """`curves` has each frequency and likelihood pair, after `selected_curve` if that differs."""

    selected_curve: Curve
    curves: list[Curve]
    width, height, hour_count, table_columns = WIDTH, HEIGHT, HOUR_COUNT, TABLE_COLUMNS


def build_encounter_chart(dungeon: Dungeon) -> EncounterChart | None:
    """Return the chart for the starting dials of `dungeon`, or None if its mode has no checks."""
    dials = dungeon.starting_dials
    if dials.mode is Mode.TICKING:
        return None
    unsaved_crawl = Crawl(campaign=dungeon.campaign, dungeon=dungeon)
    context = CrawlContext(unsaved_crawl, Move.build_initial(dials))
    variants = [
        replace(dials, preset="stretches", frequency=frequency, likelihood=likelihood)
        for frequency in FREQUENCIES
        for likelihood in LIKELIHOODS
    ]
    if dials not in variants:
        variants.insert(0, dials)
    curves = [_build_curve(variant, context) for variant in variants]
    return EncounterChart(curves[variants.index(dials)], curves)


def _build_curve(dials: Dials, context: CrawlContext) -> Curve:
    label = f"{FREQUENCIES[dials.frequency]}, {LIKELIHOODS[dials.likelihood]}"
    state = CrawlState(dials)
    forecasts = [forecast_odds(state, context, 0)]
    check_stretches = get_check_stretches(state, STRETCH_COUNT)
    for count in range(1, STRETCH_COUNT + 1):
        has_check = count in check_stretches
        forecasts.append(forecast_odds(state, context, count) if has_check else forecasts[-1])
    return Curve(
        label if dials.preset == "stretches" else dials.active_preset.label,
        [odds.encounter_probability for odds in forecasts],
        all(odds.is_exact for odds in forecasts),
    )
