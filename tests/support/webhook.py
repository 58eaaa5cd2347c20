"""A webhook on loopback that takes alerts."""

import json

import pytest

from tests.support.server import Reply


class Webhook:
    """Give `url` to --notify. Messages land in `received`, unless `up` is set to False."""

    def __init__(self, serve):
        self.up, self.received = True, []
        self.url = f"json://user:secret@{serve(self._take).host}/hook"

    def _take(self, asked):
        if not self.up:
            return Reply(status=500)
        self.received.append(json.loads(asked.body))
        return Reply()


@pytest.fixture
def webhook(serve):
    return Webhook(serve)
