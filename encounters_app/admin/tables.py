"""Tables in the Django admin. Only a superuser can access tables outside the library."""

from typing import Any

from django.contrib import admin, messages
from django.contrib.admin import actions
from django.contrib.admin.models import ADDITION, LogEntry
from django.core.exceptions import PermissionDenied
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.template.loader import render_to_string
from django.urls import URLPattern, path
from django.utils.html import format_html_join
from django.utils.safestring import mark_safe

from encounters_app.admin.filters import OwnershipFilter, RatingFilter
from encounters_app.admin.forms import AdminRowForm, AdminRowFormSet, AdminTableForm
from encounters_app.common.errors import InputError
from encounters_app.common.text import normalize_line
from encounters_app.domain.drafts import TableDraft, validate_total_row_count
from encounters_app.domain.tables import Row
from encounters_app.forms.table_import import ImportForm
from encounters_app.models import EncounterTable, TableRow
from encounters_app.presenters.import_preview import ImportPreview
from encounters_app.presenters.tables import collect_warnings, describe_links
from encounters_app.selectors.access import get_admin_tables, is_superuser
from encounters_app.selectors.tables import (
    annotate_row_count,
    get_restricting_objects,
    is_table_in_use,
    load_table,
    search_tables,
)
from encounters_app.services.rows import ROW_FIELDS
from encounters_app.services.tables import delete_tables, save_table, set_tables_archived
from encounters_app.views.imports import add_import_message

ROWS_PER_PAGE = 20
# Each deleted table adds a statement for its trash item to the transaction.
MAX_DELETED_TABLES = 100


def _get_row_page(request: HttpRequest, table_id: int) -> Page[Row]:
    table = load_table(table_id)
    return Paginator(table.rows if table else (), ROWS_PER_PAGE).get_page(request.GET.get("rows"))


class RowInline(admin.TabularInline[TableRow, EncounterTable]):
    model = TableRow
    form = AdminRowForm
    formset = AdminRowFormSet
    fields = tuple(ROW_FIELDS)
    template = "admin/encounters_app/encountertable/rows.html"
    verbose_name = "row"

    def get_extra(
        self, request: HttpRequest, obj: EncounterTable | None = None, **kwargs: Any
    ) -> int:
        return 1 if obj else 6


@admin.register(EncounterTable)
class TableAdmin(admin.ModelAdmin[EncounterTable]):
    form = AdminTableForm
    inlines = [RowInline]
    list_display = ["name", "get_owner_name", "die", "get_row_count", "is_archived", "edited_at"]
    actions = ["delete_selected"]
    list_select_related = ["owner"]
    search_fields = ["name"]
    search_help_text = "Searches names and rows."
    save_on_top = True
    list_per_page = 50

    class Media:
        css = {"all": ["css/tables.css", "css/tables-admin.css"]}

    def get_queryset(self, request: HttpRequest) -> QuerySet[EncounterTable]:
        return annotate_row_count(get_admin_tables(request))

    def get_search_results(
        self, request: HttpRequest, queryset: Any, search_term: str
    ) -> tuple[QuerySet[EncounterTable], bool]:
        return search_tables(queryset, normalize_line(search_term)), False

    def get_list_filter(self, request: HttpRequest) -> list[Any]:
        return (
            [OwnershipFilter, "owner", RatingFilter, "die", "is_archived"]
            if is_superuser(request)
            else [RatingFilter, "die", "is_archived"]
        )

    def get_fields(self, request: HttpRequest, obj: EncounterTable | None = None) -> list[Any]:
        owner = ["owner"] if is_superuser(request) else []
        version = ["version"] if self.has_change_permission(request) else []
        return [
            "name",
            "die",
            *owner,
            *(["is_archived", "format_warnings", *version] if obj else []),
        ]

    def get_readonly_fields(
        self, request: HttpRequest, obj: EncounterTable | None = None
    ) -> list[str]:
        # A new owner would make a table in use unreadable by the dungeon's GM.
        is_in_use = obj and is_table_in_use(obj)
        return ["format_warnings", "owner"] if is_in_use else ["format_warnings"]

    def get_formset_kwargs(
        self, request: HttpRequest, obj: EncounterTable, inline: Any, prefix: str
    ) -> dict[str, Any]:
        options = super().get_formset_kwargs(request, obj, inline, prefix)
        if obj.pk and request.method != "POST":
            row_ids = [row.id for row in _get_row_page(request, obj.pk)]
            options["queryset"] = options["queryset"].filter(pk__in=row_ids)
        return options

    def render_change_form(
        self, request: HttpRequest, context: dict[str, Any], *args: Any, **kwargs: Any
    ) -> HttpResponse:
        if context["original"]:
            context["row_page"] = _get_row_page(request, context["original"].pk)
        return super().render_change_form(request, context, *args, **kwargs)

    @admin.display(description="Belongs to", ordering="owner")
    def get_owner_name(self, table: EncounterTable) -> str:
        return str(table.owner or "Shared library")

    @admin.display(description="rows", ordering="row_count")
    def get_row_count(self, table: Any) -> int:
        return int(table.row_count)

    @admin.display(description="Gaps and overlaps")
    def format_warnings(self, stored_table: EncounterTable) -> str:
        table = stored_table.to_table()
        warnings = collect_warnings(table) or [f"None: every roll of {table.die} has one row."]
        return format_html_join("", "<div>{}</div>", ([warning] for warning in warnings))

    def save_model(
        self, request: HttpRequest, obj: EncounterTable, form: Any, change: bool
    ) -> None:
        """Do nothing: `save_related` saves the table together with its rows."""

    def save_related(self, request: HttpRequest, form: Any, formsets: Any, change: bool) -> None:
        table = form.instance
        rows = table.to_table().rows if change else ()
        for formset in formsets:
            rows = formset.apply_changes(rows)
        saved_table = save_table(
            TableDraft(table.name, table.die, rows),
            owner_id=table.owner_id,
            existing=table if change else None,
            version=form.cleaned_data["version"],
        )
        table.pk = saved_table.pk
        if "is_archived" in form.changed_data:
            set_tables_archived([saved_table], is_archived=table.is_archived)

    def delete_model(self, request: HttpRequest, obj: EncounterTable) -> None:
        delete_tables([obj])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[EncounterTable]) -> None:
        delete_tables(list(queryset))

    @admin.action(permissions=["delete"], description="Delete selected encounter tables")
    def delete_selected(self, request: HttpRequest, queryset: Any) -> HttpResponse | None:
        if len(queryset) > MAX_DELETED_TABLES:
            messages.error(request, f"Delete at most {MAX_DELETED_TABLES} tables at a time.")
            return None
        try:
            validate_total_row_count(sum(table.row_count for table in queryset))
        except InputError as error:
            messages.error(request, str(error))
            return None
        return actions.delete_selected(self, request, queryset)

    # The inherited views hold the write lock for the whole request. The services lock for
    # themselves, so these two call the views' bodies without that transaction.
    def delete_view(
        self, request: HttpRequest, object_id: str, extra_context: Any = None
    ) -> HttpResponse:
        return self._delete_view(request, object_id, extra_context)  # type: ignore[attr-defined,no-any-return]

    def changeform_view(
        self,
        request: HttpRequest,
        object_id: str | None = None,
        form_url: str = "",
        extra_context: Any = None,
    ) -> HttpResponse:
        try:
            return self._changeform_view(request, object_id, form_url, extra_context)  # type: ignore[attr-defined,no-any-return]
        except InputError as error:  # A concurrent write occurred after form validation.
            messages.error(request, str(error))
            return redirect(request.get_full_path())

    def get_deleted_objects(
        self, objs: Any, request: HttpRequest
    ) -> tuple[list[Any], dict[str, int], set[str], list[str]]:
        """Return counts only: the default lists every row and names other GMs' dungeons."""
        if "post" not in request.POST:  # The confirmation page is being rendered.
            for warning in describe_links(objs, is_superuser=is_superuser(request)):
                messages.warning(request, warning)
        uses = [
            f"{queryset.count()} of the {queryset.model._meta.verbose_name_plural}, for “{table}”"
            for table in objs
            for queryset in get_restricting_objects(table)
        ]
        return [str(table) for table in objs], {"encounter tables": len(objs)}, set(), uses

    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view(self.import_tables)
        return [
            path("import/", view, name="encounters_app_encountertable_import"),
            *super().get_urls(),
        ]

    def import_tables(self, request: HttpRequest) -> HttpResponse:
        if not self.has_add_permission(request):
            raise PermissionDenied
        form = ImportForm(
            request.POST,
            request.FILES,
            owner_id=None,
            is_replace_allowed=self.has_change_permission(request),
        )
        if tables := form.save().values():
            assert request.user.pk
            LogEntry.objects.log_actions(request.user.pk, list(tables), ADDITION, "Imported.")
            add_import_message(request, tables)
            return redirect("admin:encounters_app_encountertable_changelist")
        preview = ImportPreview(form)
        context = {
            **self.admin_site.each_context(request),
            "title": "Import into the shared library",
            "media": self.media,
            "import_form": mark_safe(
                render_to_string("tables/import_form.html", {"preview": preview}, request)
            ),
        }
        template_name = "admin/encounters_app/encountertable/import.html"
        return render(request, template_name, context, status=preview.status_code, using="django")
