"""List filters of the table changelist."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest

from encounters_app.domain.difficulty import Rating
from encounters_app.models import EncounterTable, TableRow


class OwnershipFilter(admin.SimpleListFilter):
    title = "place"
    parameter_name = "place"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [("library", "Shared library"), ("own", "A GM’s own")]

    def queryset(
        self, request: HttpRequest, queryset: QuerySet[EncounterTable]
    ) -> QuerySet[EncounterTable]:
        return (
            queryset.filter(owner__isnull=self.value() == "library") if self.value() else queryset
        )


class RatingFilter(admin.SimpleListFilter):
    title = "rows rated"
    parameter_name = "rated"

    def lookups(self, request: HttpRequest, model_admin: Any) -> list[tuple[str, str]]:
        return [(rating.name, rating.label) for rating in Rating]

    def queryset(
        self, request: HttpRequest, queryset: QuerySet[EncounterTable]
    ) -> QuerySet[EncounterTable]:
        if not (rating := Rating.__members__.get(self.value() or "")):
            return queryset
        return queryset.filter(pk__in=TableRow.objects.filter(difficulty=rating).values("table"))
