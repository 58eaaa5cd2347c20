"""Registered domains, by the Public Suffix List."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

_HOST = re.compile(r"(?:https?:)?//(?:[^/?#]*@)?(\[[^\]]*\]|[^/:?#]*)", re.IGNORECASE)


def same_domain(url: str, other: str) -> bool:
    """Whether two addresses have one owner, as shop.co.uk and api.shop.co.uk have, and a.co.uk and b.co.uk have not."""
    first, second = _host(url), _host(other)
    # The list takes 20 ms to load, and most pages never need it.
    if first == second or first.split(".")[-2:] != second.split(".")[-2:]:
        return first == second
    return registered_domain(first) == registered_domain(second)


def _host(url: str) -> str:
    found = _HOST.match(url)
    return found[1].lower().rstrip(".").removeprefix("www.") if found else ""


def registered_domain(host: str) -> str:
    """The part of a host that its owner registered: shop.co.uk for www.shop.co.uk. An IP address stays whole."""
    return host if host[-1:].isdigit() else _suffixes().privatesuffix(host) or host


@cache
def _suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_encoded_idn=False)
