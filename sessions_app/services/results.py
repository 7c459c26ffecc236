"""The secret rolls of the party's activities. Like any result, they are edits, not moves."""

from sessions_app.domain.activities import parse_activity_roll
from sessions_app.domain.seeding import DicePurpose
from sessions_app.domain.text_dice import contains_roll, hash_text
from sessions_app.selectors.crawl_context import CrawlContext
from sessions_app.selectors.log import get_result_subject
from sessions_app.selectors.party import get_activities
from sessions_app.services.log_edits import save_result


def roll_activities(context: CrawlContext) -> int:
    """Prepend each member's activity roll to their result, and return the number of rolls made.

    A member whose result in the current stretch already has a roll is skipped.
    """
    stretch_number = context.state.current_stretch
    activities = get_activities(context.crawl.campaign_id)
    rolls_by_name = {activity.name: activity.roll for activity in activities}
    subjects = [get_result_subject(member) for member in context.party]
    entries = context.crawl.log_entries.filter(subject__in=subjects, stretch_number=stretch_number)
    texts_by_subject = dict(entries.values_list("subject", "text"))
    roll_count = 0
    for member, subject in zip(context.party, subjects, strict=True):
        old_text = texts_by_subject.get(subject, "")
        if not (roll := rolls_by_name.get(member.activity)) or contains_roll(old_text):
            continue
        rng = context.create_rng(stretch_number, DicePurpose.ACTIVITY, hash_text(member.name))
        text = parse_activity_roll(roll).roll_result(context.sheets[member.id].modifiers, rng)
        text = f"{text}, {old_text}" if old_text else text
        save_result(context, member, text=text, stretch_number=stretch_number)
        roll_count += 1
    return roll_count
