def test_player_context_is_same_context_without_secret_interruption(
    dashboard, django_assert_num_queries
):
    context = dashboard.perform_action("end").context
    with django_assert_num_queries(0):
        assert context.player_context is context


def test_player_context_stays_at_last_public_interruption(dashboard):
    dashboard.perform_action("add_event", text="A bell", delay=3, is_public="on")
    dashboard.perform_action("add_event", text="A thief", delay=9)
    context = dashboard.perform_action("long_rest").perform_action("resume").context
    assert context.player_context.completed_stretch_count == 3
    assert context.completed_stretch_count == 9

    context = dashboard.perform_action("show", context.state.rest.subject).context
    assert context.player_context.completed_stretch_count == 9
