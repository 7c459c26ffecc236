"""The library's creatures in the Django admin, which leaves their editing to the bestiary."""

from typing import Any

from django.contrib import admin
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse

from encounters_app.models import Creature
from encounters_app.services.creatures import delete_creatures


@admin.register(Creature)
class CreatureAdmin(admin.ModelAdmin[Creature]):
    list_display = ["name", "edited_at"]
    search_fields = ["name"]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Creature]:
        return Creature.objects.filter(owner=None)

    def add_view(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        return redirect(reverse("bestiary:new", query={"shared": 1}))

    def change_view(
        self, request: HttpRequest, object_id: str, *args: Any, **kwargs: Any
    ) -> HttpResponse:
        creature = self.get_object(request, object_id)
        return redirect("bestiary:edit", creature.pk) if creature else redirect("admin:index")

    def delete_model(self, request: HttpRequest, obj: Creature) -> None:
        delete_creatures([obj])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Creature]) -> None:
        delete_creatures(list(queryset))
