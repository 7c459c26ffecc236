"""Type arguments for the Django classes that are generic only in django-stubs."""

from django.contrib.admin.options import BaseModelAdmin
from django.db.models import Field
from django.forms import BaseFormSet, BaseModelForm, ModelChoiceField


def enable_type_arguments() -> None:
    """Make `ModelForm[User]` and the like return the class itself.

    `django_stubs_ext.monkeypatch` does the same, but imports feeds, sitemaps and tasks for it.
    """
    for generic_class in (BaseModelAdmin, Field, BaseFormSet, BaseModelForm, ModelChoiceField):
        generic_class.__class_getitem__ = classmethod(lambda cls, _: cls)  # type: ignore[union-attr]
