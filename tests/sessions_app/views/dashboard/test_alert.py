from sessions_app.models import Activity


def test_dials_card_shows_alert_and_its_odds(dashboard):
    assert not dashboard.open_page().find_element("#alert")
    dashboard.set_dials(has_alert=True).perform_action("raise_alert")
    assert "Alert: Wary" in dashboard.read_text("#alert")
    assert "Hits on 4–6, falls in 1 h 10 min" in dashboard.read_text("#dials")
    assert dashboard.read_text(".odds b") == "75%"
    assert "Wary" not in dashboard.read_players_text()
    assert dashboard.perform_action("lower_alert").read_text(".odds b") == "56%"


def test_activity_marked_noisy_raises_alert(dashboard):
    activity = Activity.objects.create(campaign=dashboard.crawl.campaign, name="Sing")
    dashboard.submit_form("edit", "activity", activity.pk, name="Sing", is_noisy="on")
    dashboard.set_dials(has_alert=True, frequency=6)
    dashboard.perform_action("party", **{"activity-all": "Sing"}).perform_action("end")
    assert "Alert: Wary" in dashboard.read_text("#alert")
    assert "Alert: Quiet" in dashboard.perform_action("undo").read_text("#alert")
