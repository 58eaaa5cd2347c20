"""Which proxy an address is fetched through: the shop's own, else the one that the environment names."""

import re
from contextlib import suppress
from ipaddress import ip_address, ip_network
from urllib.parse import urlsplit
from urllib.request import getproxies, proxy_bypass

from webominer.fetching.hosts import host_of
from webominer.fetching.messages import FetchError
from webominer.model import UsageError
from webominer.model.secrets import SECRET, with_secrets

DIRECT = "none"  # as a shop's proxy: not even the environment's


def checked_proxy(typed: str) -> str:
    """A shop's `proxy` setting. One with a `${NAME}` in it can be checked only when it is used."""
    if SECRET.search(typed):
        return typed.strip()
    return DIRECT if typed.strip().lower() == DIRECT else _whole_address(typed)


def _whole_address(typed: str) -> str:
    """A proxy's whole address. The `ValueError` for a wrong one does not quote it, since it may hold a password."""
    address = typed.strip() if "://" in typed else f"http://{typed.strip()}"
    if address.lower().startswith("socks"):
        raise ValueError(
            "is a SOCKS proxy, which is not supported; name an HTTP proxy, as in http://proxy.example:3128"
        )
    with suppress(FetchError):
        if host_of(address) and re.fullmatch(r"\w+://[^/?#\s]+/?", address):
            return address
    raise ValueError("is malformed; write it as http://user:password@host:port, with the password percent-encoded")


class Proxies:
    """The proxies for one shop. Its `own` holds for every address, whatever `NO_PROXY` says."""

    def __init__(self, own: str | None = None) -> None:
        try:
            self._own = checked_proxy(with_secrets(own)) if own else None
        except ValueError as error:
            raise UsageError(f"The shop's proxy {error}.") from None
        self._by_scheme = getproxies()

    def for_url(self, url: str) -> str | None:
        if self._own:
            return None if self._own == DIRECT else self._own
        scheme = next((name for name in (urlsplit(url).scheme, "all") if self._by_scheme.get(name)), None)
        if not scheme or proxy_bypass(host_of(url)) or self._is_in_exempt_range(url):
            return None
        try:
            return _whole_address(self._by_scheme[scheme])
        except ValueError as error:
            raise FetchError(f"The proxy in {scheme.upper()}_PROXY {error}.", "proxy") from None

    def _is_in_exempt_range(self, url: str) -> bool:
        """Whether the host is an IP address in a range that `NO_PROXY` lists, such as 10.0.0.0/8."""
        for entry in self._by_scheme.get("no", "").split(","):
            with suppress(ValueError):
                if ip_address(urlsplit(url).hostname or "") in ip_network(entry.strip(), strict=False):
                    return True
        return False
