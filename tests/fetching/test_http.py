import gzip

import pytest

from tests.support.fetching import fetch
from tests.support.server import Reply, redirect
from webominer.fetching.hosts import host_of, is_private
from webominer.fetching.http import Limits
from webominer.fetching.messages import FetchError, Request
from webominer.fetching.rules import Credentials, form_request


@pytest.mark.parametrize(
    "address",
    ["127.0.0.1", "10.1.2.3", "192.168.0.9", "169.254.0.1", "100.64.0.1", "0.0.0.0", "::1", "fd00::1", "fe80::1"],
)
def test_private_addresses_are_known_also_when_wrapped_in_ipv6(address):
    wrapped = [f"::ffff:{address}", f"64:ff9b::{address}"] if "." in address else []
    assert all(map(is_private, [address, *wrapped]))


@pytest.mark.parametrize("address", ["93.184.216.34", "::ffff:93.184.216.34", "2606:2800:220:1::1"])
def test_public_addresses_are_not_private(address):
    assert not is_private(address)


@pytest.mark.parametrize(
    ("url", "host"),
    [
        ("HTTPS://Shop.Example:443/a", "shop.example"),
        ("http://[::1]:81", "[::1]:81"),
        ("http://bü.example", "xn--b-eha.example"),
    ],
)
def test_a_host_has_one_spelling(url, host):
    assert host_of(url) == host


@pytest.mark.parametrize("name", ["127.0.0.1", "localhost"])
def test_a_redirect_cannot_lead_to_a_private_host_that_was_not_named(serve, name):
    inner = serve({"/": "inside"})
    shop = serve({"/": redirect(f"http://{name}:{inner.server_port}/")})
    with pytest.raises(FetchError, match="private network address"):
        fetch(Request(shop.url), [shop.url])
    assert inner.log == []


def test_a_proxy_is_not_asked_for_a_private_host_that_was_not_named(serve, monkeypatch):
    inner, proxy = serve({}), serve({})
    monkeypatch.setenv("no_proxy", "")
    monkeypatch.setenv("http_proxy", proxy.url)
    with pytest.raises(FetchError, match="private network address"):
        fetch(Request(inner.url), [])
    assert proxy.log == inner.log == []


def test_neither_credentials_nor_a_body_nor_cookies_follow_a_redirect_to_another_host(serve):
    other = serve({"/": "there"})
    shop = serve({"/": Reply(status=307, headers={"Location": other.url, "Set-Cookie": "member=1"})})
    credentials = Credentials((shop.url,), {"X-Key": "secret"})
    fetch(form_request(shop.url, "password=secret"), [shop.url, other.url], credentials=[credentials])
    assert (shop.log[-1].headers["X-Key"], shop.log[-1].body) == ("secret", b"password=secret")
    assert {(asked.headers["X-Key"], asked.headers["Cookie"], asked.body) for asked in other.log} == {(None, None, b"")}


def test_credentials_for_https_are_not_sent_in_the_clear():
    credentials = Credentials(("https://shop.example/",), {"X-Key": "secret"})
    assert credentials.headers_for("https://www.shop.example/a") == {"X-Key": "secret"}
    assert credentials.headers_for("http://shop.example/a") == {}


def test_the_size_limit_counts_bytes_after_decompression(serve):
    packed = {
        f"/{size}": Reply(gzip.compress(bytes(size)), headers={"Content-Encoding": "gzip"}) for size in (999, 1001)
    }
    server = serve(packed)
    assert len(fetch(Request(f"{server.url}/999"), [server.url], Limits(size=1000)).body) == 999
    with pytest.raises(FetchError, match="larger than"):
        fetch(Request(f"{server.url}/1001"), [server.url], Limits(size=1000))
