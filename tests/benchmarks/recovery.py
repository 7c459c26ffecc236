"""Timings of Restore, the trash, and a campaign's export and import."""

from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart
from django.urls import reverse

from tests.benchmarks.crawl_requests import CrawlBenchmark
from tests.benchmarks.tables import time_command
from tests.benchmarks.timing import Timings
from tests.support.clients import CSRF_TOKEN


def time_recovery(server, crawl, timings, case):
    """Time each operation once on `crawl`, under `case`. Its owner gains two campaigns."""
    benchmark, campaign = CrawlBenchmark(server, crawl, Timings(), case), crawl.campaign
    client = benchmark.gm_client

    def time_request(label, name, arguments, form=None):
        client.send_request(reverse(name, args=arguments), form)
        timings.add_sample(label, case, client.elapsed_ms)

    for action in (*["undo"] * 5, "torch", "restore_course"):
        benchmark.time_action(action)
    timings.add_sample("Restore 5 moves", case, client.elapsed_ms)

    time_request("Trash: delete a crawl", "delete", ["crawl", crawl.pk], {})
    assert not campaign.crawls.filter(pk=crawl.pk).exists()
    time_request("Trash: page", "trash", [])
    time_request("Trash: restore a crawl", "restore", ["crawl", crawl.pk], {})
    assert campaign.crawls.filter(pk=crawl.pk).exists()

    path, owner = server.data_directory / "campaign.stretchkeeper", campaign.owner
    campaign_count = owner.campaigns.count()
    time_request("Export a campaign by the page", "export_campaign", [campaign.pk])
    options = ["--owner", owner.username]
    time_command(server, timings, case, "export_campaign", campaign.name, path, *options)
    time_command(server, timings, case, "import_campaign", path, *options)
    with path.open("rb") as file:
        body = encode_multipart(BOUNDARY, {"csrfmiddlewaretoken": CSRF_TOKEN, "file": file})
    client.send_body(reverse("import_campaign"), body, {"Content-Type": MULTIPART_CONTENT})
    timings.add_sample("Import a campaign by the page", case, client.elapsed_ms)
    assert owner.campaigns.count() == campaign_count + 2
