import pytest

from sessions_app.services.samples import create_sample_campaign
from tests.support.factories import UserFactory
from tests.support.servers import Server


@pytest.fixture
def stored_campaign(data_directory, settings, django_db_blocker):
    """The sample campaign, in a SQLite file that this process uses as a server would."""
    settings.DATA_DIR = data_directory
    with django_db_blocker.unblock(), Server(data_directory).use_database():
        yield create_sample_campaign(UserFactory(username="owner")).campaign
