"""The shortcuts for plain addresses give what the careful way gives."""

import re
from random import Random

from webominer.values import addresses, links

PIECES = [*"/?#&=;@%+: .éA\n", "www.", "WWW.", "shop.example", ":80", ":443", ":8080", "/x", "%41", "/ref=a", "page=2"]


def test_an_address_is_taken_apart_alike_either_way(monkeypatch):
    def readings():
        return [(links.link_identity.__wrapped__(url), addresses.address_of.__wrapped__(url)) for url in urls]

    chance, starts = Random(0), ("http://", "https://www.", "https://shop.example", "http://www.shop.example/")
    urls = [chance.choice(starts) + "".join(chance.choices(PIECES, k=chance.randrange(6))) for _ in range(20_000)]
    quick = readings()
    monkeypatch.setattr(links, "_BARE_LINK", re.compile("(?!)"))
    monkeypatch.setattr(addresses, "_PLAIN_ADDRESS", re.compile("(?!)"))
    assert readings() == quick
