import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis.internal.conjecture import providers

from tests.support.dashboard import DashboardClient
from tests.support.factories import CharacterFactory, CrawlFactory, TableFactory, UserFactory

pytest_plugins = ["tests.support.servers"]

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=60,
    # Shrinking a sequence of database moves takes minutes.
    phases=[Phase.explicit, Phase.generate],
    suppress_health_check=list(HealthCheck),
)
settings.register_profile("full", settings.get_profile("seeded"), max_examples=300)
# Hypothesis also draws from the literals of the modules imported so far. That would make its
# examples depend on the order of the tests, and no setting turns it off.
providers._get_local_constants = providers.Constants

DATABASE_FIXTURES = {"db", "transactional_db", "database_url", "server"}
# Tests here exercise SQL, transactions or column limits. The fault tests run on both databases.
DATABASE_PATH_PATTERNS = [
    "models/*",
    "selectors/*",
    "services/*",
    "services/*/*",
    "database/*",
    "upgrades/*",
]


def pytest_addoption(parser):
    parser.addoption("--full", action="store_true", help="Run fault and property tests at length.")


def pytest_configure(config):
    settings.load_profile("full" if config.getoption("--full") else "seeded")


@pytest.fixture
def is_full_run(request):
    return request.config.getoption("--full")


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Mark the tests to repeat on PostgreSQL. Others carry the marker themselves."""
    for item in items:
        uses_database = DATABASE_FIXTURES & {*item.fixturenames} or item.get_closest_marker(
            "django_db"
        )
        if uses_database and any(map(item.path.match, DATABASE_PATH_PATTERNS)):
            item.add_marker("database")


@pytest.fixture
def gm(db):
    return UserFactory()


@pytest.fixture
def gm_client(client, gm):
    client.force_login(gm)
    return client


@pytest.fixture
def dashboard(gm):
    """The dashboard of a crawl with two characters, a small table and no scheduled checks."""
    rows = [(1, 3, "A ghoul"), (4, 5, "2d4 goblins (CR 1/4)"), (6, 6, "Ogre, club (d10)")]
    crawl = CrawlFactory(
        dungeon__campaign__owner=gm,
        dungeon__table=TableFactory(name="Wanderers", rows=rows),
        dungeon__dials_json={"mode": "ticking"},
    )
    for name in ("Issa", "Odo"):
        CharacterFactory(campaign=crawl.campaign, name=name)
    return DashboardClient(crawl)
