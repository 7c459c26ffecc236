"""Revealing areas of a large image on a real server, while another crawl ends stretches."""

from concurrent.futures import ThreadPoolExecutor
from io import BytesIO
from random import Random
from statistics import median, quantiles
from time import sleep

from django.urls import reverse
from PIL import Image

from sessions_app.domain.image_cropping import IMAGE_FORMATS
from tests.benchmarks.crawl_requests import CrawlBenchmark
from tests.benchmarks.datasets import create_small_crawl
from tests.benchmarks.timing import Timings
from tests.support.maps import open_image_crawl

IMAGE_SIDE = 4_000
# Opposite corners come first, so that each cut has the bounds of the whole image.
_RECTANGLES = [
    [x, y, 700, 700]
    for offset in range(0, 3_300, 800)
    for x, y in ((offset, 0), (3_300 - offset, 3_300))
]
_PAUSE_SECONDS = 0.02


def build_textured_image(image_format):
    """Return a file of `IMAGE_SIDE` pixels a side that compresses like a painted map."""
    noise = Image.frombytes("RGB", (100, 100), Random(0).randbytes(3 * 100 * 100))
    noise.resize((IMAGE_SIDE, IMAGE_SIDE)).save(output := BytesIO(), image_format)
    return output.getvalue()


def print_image_report(server, *, reveal_count):
    """Print a Markdown table of `reveal_count` reveals of an image in each format."""
    print(
        f"\n| {IMAGE_SIDE:,} × {IMAGE_SIDE:,} image | Reveal, ms | Until it is served, ms "
        "| Another End stretch meanwhile ÷ alone | … 95th percentiles | … its slowest, ms |"
    )
    print("|---|---|---|---|---|---|")
    for image_format in IMAGE_FORMATS:
        content = build_textured_image(image_format)
        samples = _time_reveals(server, content, reveal_count).samples
        alone, meanwhile = (samples["Move: end"][case] for case in ("alone", "meanwhile"))
        print(
            f"| {image_format}, {len(content) / 1e6:.1f} MB "
            f"| {median(samples['Move: party']['image']):.1f} "
            f"| {median(samples['Page: image']['image']):.0f} "
            f"| {median(meanwhile) / median(alone):.2f}× "
            f"| {quantiles(meanwhile, n=20)[-1] / quantiles(alone, n=20)[-1]:.2f}× "
            f"| {max(meanwhile):.0f} |"
        )


def _time_reveals(server, content, reveal_count):
    timings, crawl = Timings(), open_image_crawl(content, _RECTANGLES).crawl
    revealer = CrawlBenchmark(server, crawl, timings, "image")
    other = CrawlBenchmark(server, create_small_crawl(), timings, "alone")
    url = reverse("players_map", args=[crawl.campaign.player_token, 1, 0])

    def end_stretch(case):
        other.case = case
        other.end_stretch()
        sleep(_PAUSE_SECONDS)

    revealer.time_action("party", **{"area-all": 1})
    with ThreadPoolExecutor(1) as executor:
        for key in range(2, 2 + reveal_count):
            for _ in range(20):
                end_stretch("alone")
            revealer.time_action("party", **{"area-all": key})
            request = executor.submit(revealer.time_page, "image", url, is_player=True)
            while not request.done():
                end_stretch("meanwhile")
            request.result()
    return timings
