"""A retailer's files, and real or faithful servers that take its messages."""

import json
import socket
from datetime import timedelta
from email import message_from_bytes, policy
from pathlib import Path

import pytest

from tests.support.server import Reply
from webominer.model.times import now

OURS = """\
sku,gtin,name,brand,category,price,cost,min_price,max_price,map
K-1,4006381333931,Acme Kettle 1.7 l,Acme,Kitchen > Kettles,50.00,30.00,,,44.00
T-2,5012345678900,Acme Toaster,Acme,Kitchen > Toasters,30.00,20.00,,36.00,
B-3,0036000291452,Zephyr Blender,Zephyr,Kitchen > Blenders,80.00,,,,
W-4,4012345678901,Zephyr Whisk,Zephyr,Tools,5.00,2.00,,,
"""
GOODS = {
    "Kettle": ("4006381333931", "Acme Kettle 1.7 l"),
    "Toaster": ("5012345678900", "Acme Toaster"),
    "Blender": ("0036000291452", "Zephyr Blender"),
    "Whisk": ("4012345678901", "Zephyr Whisk"),
    "Grill": ("9520000000011", "Ember Table Grill"),
}


class Seller:
    """Runs commands that must succeed, in a folder whose warehouse has the own shop Ours."""

    def __init__(self, run):
        self._run = run

    def __call__(self, *args):
        result = self._run(*args)
        assert result.code == 0, result.err
        return result

    def rows(self, *args):
        return json.loads(self(*args, "--format", "json").out)

    def load(self, shop, text, days_ago=0, *options):
        Path("list.csv").write_text(text)
        at = (now() - timedelta(days=days_ago)).isoformat()
        return self("load", "list.csv", "--shop", shop, "--currency", "EUR", "--at", at, *options)

    def rival(self, shop, days_ago=0, **prices):
        """A price is an amount, or one with " out" after it for sold out."""
        lines = ["gtin,name,price,availability,url"]
        for item, price in prices.items():
            amount, _, out = str(price).partition(" ")
            stock = "OutOfStock" if out else "InStock"
            lines.append(",".join((*GOODS[item], amount, stock, f"https://{shop.lower()}.example/{item}")))
        return self.load(shop, "\n".join(lines), days_ago)

    def suggested(self, *options):
        return {row["sku"]: row["suggested_price"] for row in self.rows("reprice", *options)}


@pytest.fixture
def seller(run):
    seller = Seller(run)
    seller.load("Ours", OURS, 1)
    seller("position", "--own", "Ours")
    return seller


class Mailbox:
    """An SMTP server's handler. Give `url` to a command; the messages land in `received`."""

    def __init__(self, port):
        self.url = f"mailto://127.0.0.1:{port}?from=desk@shop.example&to=owner@shop.example"
        self.received, self.up = [], True

    async def handle_DATA(self, _server, _session, envelope):
        if not self.up:
            return "451 Try again later"
        self.received.append(message_from_bytes(envelope.content, policy=policy.default))
        return "250 OK"


@pytest.fixture
def mailbox():
    from aiosmtpd.controller import Controller

    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    controller = Controller(box := Mailbox(port), hostname="127.0.0.1", port=port, server_hostname="mail.example")
    controller.ready_timeout = 60
    controller.start()
    yield box
    controller.stop()


class Ntfy:
    """Takes messages as ntfy documents it for JSON: at the root, with a topic, and of at most 4,096 bytes."""

    def __init__(self, serve):
        self.received = []
        self.url = f"ntfy://{serve(self._take).host}/prices"

    def _take(self, asked):
        message = json.loads(asked.body) if asked.path == "/" and len(asked.body) <= 8192 else {}
        if message.get("topic") != "prices" or len(message.get("message", "").encode()) > 4096:
            return Reply('{"http": 400, "error": "invalid request"}', 400)
        self.received.append(message)
        return Reply(json.dumps({"id": "a1", "event": "message", **message}))


@pytest.fixture
def ntfy(serve):
    return Ntfy(serve)
