"""Forms that start or edit a crawl."""

from dataclasses import asdict
from functools import partial
from typing import Any

from django import forms

from sessions_app.forms.choice_fields import set_field_queryset
from sessions_app.forms.fields import TimeOfDayField
from sessions_app.forms.game_system import NewCampaignSystemForm
from sessions_app.forms.preparation import AddForm, EditForm
from sessions_app.models import Campaign, Crawl, Dungeon
from sessions_app.models.campaigns import MAX_NAME_LENGTH
from sessions_app.models.crawls import MAX_START_DAY
from sessions_app.selectors.preparation import (
    find_default_dungeon,
    get_next_crawl_clock,
    get_startable_dungeons,
    has_completed_stretches,
)
from sessions_app.services.campaigns import start_named_crawl
from sessions_app.services.preparation import update_start_entry


class QuickStartForm(NewCampaignSystemForm):
    """The home page's form. An empty `campaign` asks for a new campaign."""

    name = forms.CharField(label="Name of the crawl", max_length=MAX_NAME_LENGTH)
    campaign = forms.ModelChoiceField(Campaign.objects.none(), required=False)


class NewCrawlForm(AddForm):
    name = forms.CharField(
        label="Name of the crawl",
        max_length=MAX_NAME_LENGTH,
        required=False,
        help_text="Players see it.",
    )
    dungeon = forms.ModelChoiceField(
        Dungeon.objects.none(), required=False, empty_label="A new one of that name"
    )
    start_minute = TimeOfDayField(label="Starts at", required=False)
    start_day = forms.IntegerField(
        label="Day", required=False, min_value=1, max_value=MAX_START_DAY
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        set_field_queryset(self, "dungeon", get_startable_dungeons(self.parent))
        self.fields["dungeon"].initial = partial(find_default_dungeon, self.parent)
        if not self.is_bound:
            self.initial.update(asdict(get_next_crawl_clock(self.parent)))

    def clean(self) -> dict[str, Any]:
        if not (self.cleaned_data.get("name") or self.cleaned_data.get("dungeon") or self.errors):
            self.add_error("name", "Give the crawl a name, or pick a dungeon.")
        return self.cleaned_data

    def save(self) -> Crawl:
        return start_named_crawl(self.parent, **self.cleaned_data)


class CrawlForm(EditForm):
    fields_kept_if_empty = ("start_day",)
    start_minute = TimeOfDayField(label="Starts at")

    class Meta:
        model = Crawl
        fields = ["name", "start_day", "start_minute"]
        help_texts = {"name": "Players see this name."}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.has_started = has_completed_stretches(self.instance)
        if self.has_started:
            # Every time in the log is derived from `start_minute`.
            self.fields["start_minute"].disabled = True
            self.fields["start_minute"].help_text = "Fixed, now that time has passed."

    def save(self, commit: bool = True) -> Any:
        if not self.has_started:
            # The entry is public, and the previous name may have been a spoiler.
            update_start_entry(self.instance)
        return super().save(commit)
