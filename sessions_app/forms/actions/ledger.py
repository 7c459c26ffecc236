"""Actions that add offered loot to the ledger. Typed loot arrives through the note form."""

from encounters_app.common.errors import InputError
from sessions_app.domain import ledger
from sessions_app.domain.moves import MoveBuilder
from sessions_app.forms.actions.base import ActionForm, create_button_form, parse_target_number
from sessions_app.models.dungeons import MAX_TEXT_LENGTH
from sessions_app.selectors.access import MAX_ID
from sessions_app.selectors.ledger import get_taken_sources


class TakeLootForm(ActionForm):
    """Takes loot from an area's text. `target` is its id, a colon, and a mention's source."""

    def build_move(self, builder: MoveBuilder) -> None:
        area_id, _, source = self.target[:MAX_TEXT_LENGTH].partition(":")
        crawl = self.context.crawl
        if not (
            area := crawl.dungeon.areas.filter(pk=parse_target_number(area_id, MAX_ID)).first()
        ):
            raise InputError("That area is no longer there.")
        if source in get_taken_sources(crawl, area.pk):
            raise InputError("That is already in the ledger.")
        ledger.take_area_loot(builder, source, area_id=area.pk, area_name=area.title)


ACTION_FORMS: dict[str, type[ActionForm]] = {
    "take_loot": TakeLootForm,
    "take_xp": create_button_form(lambda builder, _: ledger.take_fight_xp(builder)),
}
