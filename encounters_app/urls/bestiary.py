from django.urls import path

from encounters_app.views import bestiary, creatures

urlpatterns = [
    path("", bestiary.list_creatures, name="list"),
    path("generate/", bestiary.generate_table, name="generate"),
    path("new/", creatures.create_creature, name="new"),
    path("paste/", creatures.paste_creature, name="paste"),
    path("<int:pk>/edit/", creatures.edit_creature, name="edit"),
    path("<int:pk>/delete/", creatures.delete_creature, name="delete"),
    path("<slug:source>/<str:identifier>/", bestiary.show_creature, name="creature"),
    path("<slug:source>/<str:identifier>/copy/", creatures.create_creature, name="copy"),
]
