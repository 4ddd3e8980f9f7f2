from contextlib import contextmanager

import pytest

from daykeeper.app.channels import carrying
from daykeeper.tests.app.channels.platforms.wechat import WeChat
from daykeeper.tests.support.commands import launch, own_database_url  # noqa: F401 - fixtures


@pytest.fixture(autouse=True)
def deadline():
    """WeChat waits for as long as a busy machine needs, except within `with deadline():`."""

    @contextmanager
    def real():
        with pytest.MonkeyPatch.context() as strict:
            strict.setattr(carrying, "PATIENCE", patience)
            strict.setattr(WeChat, "seconds", 5)
            yield

    patience = carrying.PATIENCE
    with pytest.MonkeyPatch.context() as lenient:
        lenient.setattr(carrying, "PATIENCE", 50)
        lenient.setattr(WeChat, "seconds", 60)
        yield real
