import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.django import TestCase

from encounters_app.domain.dice import parse_dice
from sessions_app.domain import checks, rests
from sessions_app.domain.dials import Dials
from sessions_app.domain.dice_rolls import roll_dice
from sessions_app.domain.durations import parse_duration
from sessions_app.domain.log import LogKind
from sessions_app.domain.pace import Pace
from sessions_app.domain.stretches import end_stretch
from sessions_app.selectors.courses import get_restorable_courses
from sessions_app.selectors.log import get_past_entries
from sessions_app.services.locking import lock_crawl
from sessions_app.services.moves import restore_course
from tests.support.moves import load_context, make_move, redo_move, undo_move
from tests.support.random_play import create_populated_crawl, try_move
from tests.support.strategies import any_dials, applicable_moves, seeds

long_move_sequences = st.lists(applicable_moves, min_size=40, max_size=50)


def take_snapshot(context):
    """Return the state, log and stretches, without visibility, which undo does not change."""
    fields = ("completed_stretch_count", "stretch_number", "kind", "text", "detail", "rolls_json")
    stretches = context.crawl.stretches.filter(move_number__lte=context.move_number)
    return (
        context.state,
        list(get_past_entries(context).values_list(*fields)),
        list(stretches.order_by("number").values_list("number", "pace", "check_face")),
    )


class TestStoredMoves(TestCase):
    @settings(max_examples=settings().max_examples // 5)
    @given(
        any_dials,
        seeds,
        long_move_sequences,
        st.integers(0, 6),
        st.lists(applicable_moves, min_size=5, max_size=10),
    )
    def test_undo_and_redo_restore_every_move(
        self, dials, seed, moves, undo_count, alternative_moves
    ):
        crawl = create_populated_crawl(dials, seed)
        snapshots = [take_snapshot(load_context(crawl))]

        def make_moves(rules):
            for rule in rules:
                if (context := try_move(crawl, rule)) and context.move_number == len(snapshots):
                    snapshots.append(take_snapshot(context))

        make_moves(moves)
        for _ in range(min(undo_count, len(snapshots) - 1)):
            undo_move(crawl)
            snapshots.pop()
        make_moves(alternative_moves)

        for snapshot in reversed(snapshots[:-1]):
            assert take_snapshot(undo_move(crawl)) == snapshot
        for snapshot in snapshots[1:]:
            assert take_snapshot(redo_move(crawl)) == snapshot

    @settings(max_examples=settings().max_examples // 10)
    @given(
        any_dials,
        seeds,
        st.lists(
            st.tuples(st.integers(1, 8), st.lists(applicable_moves, min_size=6, max_size=10)),
            min_size=4,
            max_size=5,
        ),
        st.randoms(),
    )
    def test_restore_returns_every_course_with_its_history(self, dials, seed, branches, rng):
        crawl = create_populated_crawl(dials, seed)
        history = [take_snapshot(load_context(crawl))]
        expected_histories = []
        for undo_count, rules in branches:
            kept_history = history[: max(1, len(history) - undo_count)]
            for _ in range(len(history) - len(kept_history)):
                undo_move(crawl)
            # A move that is always valid, and distinguishes this course from the others.
            dice = parse_dice(f"d{len(expected_histories) + 2}")
            history = [*kept_history, take_snapshot(make_move(crawl, roll_dice, dice))]
            for rule in rules:
                if (context := try_move(crawl, rule)) and context.move_number == len(history):
                    history.append(take_snapshot(context))
            expected_histories.append(history)

        # Restoring the oldest course each time visits all of them.
        visited_histories = []
        for _ in range(2 * len(branches)):
            with lock_crawl(crawl) as context:
                restore_course(context, revision=get_restorable_courses(crawl).last().revision)
            history = next(
                history for history in expected_histories if history[-1] == take_snapshot(context)
            )
            visited_histories.append(history)
            undone_snapshots = history[-2::-1][: rng.randint(0, 10)]
            assert [take_snapshot(undo_move(crawl)) for _ in undone_snapshots] == undone_snapshots
            for _ in undone_snapshots:
                redo_move(crawl)
        assert all(history in visited_histories for history in expected_histories)

    @settings(max_examples=settings().max_examples // 5)
    @given(any_dials, seeds, st.sampled_from(["1", "3", "1d6+6", "48"]))
    def test_pass_time_after_undo_rolls_same_dice(self, dials, seed, duration):
        crawl = create_populated_crawl(dials, seed)
        rest_arguments = (rests.pass_time, parse_duration(duration), Pace.RESTING)
        first = make_move(crawl, *rest_arguments)
        _, records, stretches = take_snapshot(first)
        undo_move(crawl)
        try_move(crawl, lambda builder: roll_dice(builder, parse_dice("d6")))
        second = make_move(crawl, *rest_arguments)

        assert second.state.check == first.state.check
        _, second_records, second_stretches = take_snapshot(second)
        assert [record for record in second_records if record[2] != LogKind.ROLL] == records
        assert second_stretches == stretches


@pytest.mark.django_db
def test_reroll_changes_result_and_can_be_undone():
    crawl = create_populated_crawl(Dials(frequency=1))
    make_move(crawl, end_stretch)
    original = make_move(crawl, checks.enter_check_total, 6).state.encounter.result
    rerolled = [make_move(crawl, checks.reroll_encounter).state.encounter.result for _ in range(5)]
    assert len({original, *rerolled}) > 1

    for _ in rerolled:
        context = undo_move(crawl)
    assert context.state.encounter.result == original
    assert make_move(crawl, checks.reroll_encounter).state.encounter.result == rerolled[0]
