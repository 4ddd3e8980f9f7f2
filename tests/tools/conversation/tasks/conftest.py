import pytest


@pytest.fixture
def database_url(new_database_url):
    """Workers take every user's jobs, and tell that they are running to all who share their database."""
    return new_database_url()
