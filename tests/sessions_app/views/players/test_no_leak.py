"""Two crawls with the same public history and different secrets send players the same bytes."""

from unittest.mock import patch

import pytest
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st

from sessions_app.common import wall_clock
from tests.support.crawl_driver import (
    CONCEALING_STEPS,
    PUBLIC_STEPS,
    REAL_TIME_STEPS,
    SHARING_CHANGES,
    CrawlDriver,
)

steps = st.tuples(
    st.sampled_from(
        [*PUBLIC_STEPS, "stretch", "stretch", "short rest", *SHARING_CHANGES, *CONCEALING_STEPS]
    ),
    st.sampled_from([(), (), (), ("undo",), ("undo", "redo")]),
)


@pytest.mark.django_db
# Shrinking a failure takes minutes, and the scripts are already short.
@settings(max_examples=15, phases=[Phase.generate])
@example(script=[(step, ()) for step in CONCEALING_STEPS * 2], seed=1, torch_mode="")
@example(script=[(step, ()) for step in REAL_TIME_STEPS], seed=1, torch_mode="real_time")
@given(
    script=st.lists(steps, min_size=5, max_size=10),
    seed=st.integers(0, 10_000),
    torch_mode=st.sampled_from(["", "real_time"]),
)
def test_player_responses_are_identical_for_crawls_that_differ_only_in_secrets(
    script, seed, torch_mode
):
    first, second = drivers = CrawlDriver(seed, torch_mode), CrawlDriver(seed + 1, torch_mode)
    responses = []
    for driver in drivers:
        with patch.object(wall_clock, "get_wall_time", lambda driver=driver: driver.wall_time):
            driver.perform_action("note", text="Before anything")
            for step in script:
                driver.run_step(*step)
            responses.append(list(driver.fetch_player_responses()))
    assert first.get_stream_messages() == second.get_stream_messages()
    assert responses[0] == responses[1]
    assert "Secret" not in "".join(first.renderings)
