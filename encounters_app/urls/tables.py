from django.urls import path

from encounters_app.views import editor, imports, matches, tables

urlpatterns = [
    path("", tables.list_tables, name="list"),
    path("import/", imports.import_tables, name="import"),
    path("new/", editor.create_table, name="new"),
    path("<int:pk>/", editor.edit_table, name="edit"),
    path("<int:pk>/text/", editor.edit_table_text, name="text"),
    path("<int:pk>/roll/", tables.roll_table, name="roll"),
    path("<int:pk>/export.<slug:suffix>", tables.export_table, name="export"),
    path("<int:pk>/match/<slug:change>/", matches.save_correction, name="match"),
    path("<int:pk>/copy/", tables.copy_table, name="copy"),
    path("<int:pk>/archive/", tables.archive_table, name="archive"),
    path("<int:pk>/delete/", tables.delete_table, name="delete"),
]
