from contextlib import suppress

from hypothesis import given, settings
from hypothesis import strategies as st

from encounters_app.common.errors import InputError
from encounters_app.domain.game_systems import SHADOWDARK
from sessions_app.domain import stretches, timers
from sessions_app.domain.real_time import apply_real_time
from tests.support.fakes import FakeCrawl
from tests.support.strategies import applicable_moves, real_time_delays


def apply_and_log(builder, rule):
    old_state = builder.state
    rule(builder)
    timers.log_burnt_out_lights(builder, old_state)


@settings(max_examples=25)
@given(st.lists(st.tuples(real_time_delays, applicable_moves), max_size=12))
def test_real_time_light_stays_consistent_and_goes_out_at_most_once(script):
    crawl = FakeCrawl()
    crawl.game_system = SHADOWDARK
    subject = crawl.make_move(timers.add_light, "Torch").state.timers[0].subject
    for delay, rule in [*script, (0, stretches.end_stretch)]:
        crawl.real_time += delay
        crawl.state = apply_real_time(crawl.state, crawl.real_time)
        with suppress(InputError):
            crawl.make_move(apply_and_log, rule)
        assert crawl.state == apply_real_time(crawl.state, crawl.real_time)
    texts = [record.text for record in crawl.log if record.subject == subject]
    is_present = any(timer.subject == subject for timer in crawl.state.timers)
    assert sum(text.endswith(("went out", "was discarded")) for text in texts) == (not is_present)
