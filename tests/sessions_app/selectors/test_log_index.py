import random

import pytest
from django.core.management.sql import emit_post_migrate_signal
from django.db import connection

from sessions_app.models import LogEntry
from sessions_app.models.log_index import BATCH_SIZE, find_stretch_counts
from sessions_app.selectors.log_search import LogQuery, search_log
from tests.support.factories import CrawlFactory
from tests.support.moves import load_context

pytestmark = pytest.mark.django_db


def create_entries(crawl, texts):
    """Create an entry for each of `texts` at its index, then enough to have those indexed."""
    rows = [*enumerate(texts), *[(9999, "-")] * BATCH_SIZE]
    entries = LogEntry.objects.bulk_create(
        LogEntry(crawl=crawl, completed_stretch_count=count, stretch_number=1, text=text)
        for count, text in rows
    )
    return entries[: len(texts)]


def find_counts(crawl, substring, limit=1000):
    counts = find_stretch_counts(crawl.pk, [substring], limit=limit)
    return counts and counts - {9999}


def test_index_follows_random_writes_in_two_crawls():
    generator, words = random.Random(1), ["ghoul", "torch", "ogre"]
    crawls = CrawlFactory.create_batch(2)
    LogEntry.objects.all().delete()
    entries = [entry for crawl in crawls for entry in create_entries(crawl, words * 10)]
    for entry in generator.sample(entries, 40):
        queryset = LogEntry.objects.filter(pk=entry.pk)
        match generator.randrange(4):
            case 0:
                queryset.update(text="-", public_text=generator.choice(words))
            case 1:
                queryset.update(crawl=generator.choice([*crawls, None]))
            case 2:
                queryset.delete()
            case 3:  # As the trash does.
                queryset.delete()
                entry.save(force_insert=True)
    for crawl in crawls:
        for word in words:
            entries = [e for e in crawl.log_entries.all() if word in e.text + e.public_text]
            expected = {entry.completed_stretch_count for entry in entries}
            assert find_counts(crawl, word.upper()) == expected


@pytest.mark.parametrize(
    ("term", "text"),
    [
        ("HOU", "A ghoul"),
        ("éOWA", "Éowa"),
        ("упыр", "УПЫРЬ"),
        ("issa's", "Issa’s"),
        ('"run"', 'He said "run"'),
        ("50%_*", "50%_*"),
        ("食屍鬼", "三匹の食屍鬼だ"),
        ("ou", "A ghoul"),
    ],
)
def test_search_log_finds_indexed_and_pending_entries(term, text):
    crawl = CrawlFactory()
    [indexed_entry] = create_entries(crawl, [text])
    pending_entry = crawl.log_entries.create(completed_stretch_count=0, stretch_number=1, text=text)
    page = search_log(load_context(crawl), LogQuery([term], [], None, None, None))
    assert page.entries[:2] == [pending_entry, indexed_entry]


def test_find_stretch_counts_returns_none_for_short_or_frequent_substring():
    crawl = CrawlFactory()
    create_entries(crawl, ["ghoul"] * 100)
    assert find_counts(crawl, "gh") is None
    assert find_counts(crawl, "ghoul", limit=100) is None
    assert find_counts(crawl, "ghoul") == set(range(100))


@pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL alters a table in place.")
@pytest.mark.django_db(transaction=True)
def test_post_migrate_rebuilds_index_after_table_rebuild():
    crawl = CrawlFactory()
    create_entries(crawl, ["-", "ghoul"])
    with connection.schema_editor() as editor:
        editor._remake_table(LogEntry)
    crawl.log_entries.filter(text="ghoul").update(text="ogre")
    emit_post_migrate_signal(verbosity=0, interactive=False, db=connection.alias)
    create_entries(crawl, ["-", "-", "ogre"])
    assert (find_counts(crawl, "ghoul"), find_counts(crawl, "ogre")) == (set(), {1, 2})
