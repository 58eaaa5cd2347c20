"""Which host an address names, and which network addresses are private."""

import re
from functools import lru_cache
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from urllib.parse import urlsplit

from webominer.fetching.messages import FetchError

_ORIGIN = re.compile(r"https?://[^/?#]+", re.IGNORECASE)
_DEFAULT_PORTS = {"http": 80, "https": 443}
_NAT64 = ip_network("64:ff9b::/96")  # RFC 6052: the last four bytes are the IPv4 address that is reached


def host_of(url: str) -> str:
    """The host in lower-case ASCII, with its port unless that is the scheme's default."""
    if not (origin := _ORIGIN.match(url)) or not (host := _host(origin[0])):
        message = f"{without_password(url)!r} is not a web address; give it whole, as in https://shop.example/monitors."
        raise FetchError(message, "bad address")
    return host


@lru_cache(maxsize=1024)  # asked for every link of every page, and nearly always of the same origin
def _host(origin: str) -> str | None:
    try:
        parts = urlsplit(origin)
        name, port = _in_ascii(parts.hostname or ""), parts.port
    except ValueError:
        return None
    name = f"[{name}]" if ":" in name else name
    return name if not name or port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{name}:{port}"


def _in_ascii(name: str) -> str:
    """A host name as it is dialled. Python's own codec follows IDNA 2003, which makes `straße` another host."""
    if not name.isascii():
        from yarl import URL

        name = URL.build(host=name).raw_host or ""
    return name.encode("idna").decode()  # refuses empty and overlong labels


def without_password(typed: str) -> str:
    """What was typed as an address, for a message. A password may hold any character, so all up to the last @ goes."""
    return re.sub(r"(?s)\A(\s*\w+://)?[^:/]*:(?!//).*@", r"\1…@", typed)


def site_of(url: str) -> str:
    """The host without `www.`, since both spellings are one site."""
    return host_of(url).removeprefix("www.")


def is_private(address: str) -> bool:
    """Whether an IP address lies outside the public internet, also when it is IPv4 wrapped in IPv6."""
    ip = ip_address(address)
    if isinstance(ip, IPv6Address):
        ip = IPv4Address(ip.packed[-4:]) if ip in _NAT64 else ip.ipv4_mapped or ip.sixtofour or ip
    return not ip.is_global or ip.is_multicast or ip.is_reserved
