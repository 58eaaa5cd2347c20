"""Links without their tracking, a link's shop, and the digests under which links and names are looked up."""

import re
from collections.abc import Collection
from functools import lru_cache
from hashlib import blake2b
from urllib.parse import unquote, urlsplit

from webominer.model import UsageError
from webominer.vocabulary.tracking import MAYBE_PLACEMENT, SESSION_IF_TOKEN, TRACKING_PARAMETERS, TRACKING_PREFIXES

_PATH_TRACKING = re.compile(r";jsessionid=[^/?#]*|/ref=[^/]*\Z", re.IGNORECASE)
# A folder with no digit is taken for a category. A language's or a country's is too short for one.
_CATEGORY_FOLDER = re.compile(r"(?<=/)(?![a-z]{2}(?:[-_][a-z]{2})?/)[^/\d]+/", re.IGNORECASE)
_DEFAULT_PORTS = {"http": 80, "https": 443}
_IN_COLLECTION = re.compile(r"/collections/[^/?#]+(?=/products/[^/?#])")
_TOKEN = re.compile(r"[0-9A-Za-z]{24,}")
_ORIGIN = re.compile(r"\Ahttps?://(?:www\.)?([^/?]*?)(?::80|:443)?(?=[/?]|\Z)", re.IGNORECASE)
_BARE_LINK = re.compile(r"https?://(?:www\.)?+([a-z0-9.-]+(?::(?!80/|443/)[0-9]+)?/[^?#%;=]*)")


def _is_tracking(parameter: str) -> bool:
    name, _, value = parameter.lower().partition("=")
    if name in SESSION_IF_TOKEN:
        return bool(_TOKEN.fullmatch(value))
    return name in TRACKING_PARAMETERS or name.startswith(TRACKING_PREFIXES)


def clean_link(url: str) -> str:
    """Only known tracking and session parameters go: many shops tell their items apart by the query alone."""
    if "?" not in url and ";" not in url and "=" not in url:
        return url
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(parameter for parameter in query.split("&") if parameter and not _is_tracking(parameter))
    return _PATH_TRACKING.sub("", path) + ("?" + kept if kept else "") + mark + fragment


@lru_cache(maxsize=20_000)  # an item's link is asked for by its page, by the sitemap and by the audit
def link_identity(url: str) -> str:
    """The same text for every spelling of one link. A fragment counts only where it is a route, as in `#/item/7`."""
    if bare := _BARE_LINK.fullmatch(url):
        return f"{bare[1].rstrip('/')}?#"
    address, _, fragment = clean_link(url).partition("#")
    path, _, query = _ORIGIN.sub(lambda origin: origin[1].lower(), address).partition("?")
    route = fragment if fragment.startswith(("/", "!")) else ""
    return unquote(f"{path.rstrip('/')}?{'&'.join(sorted(query.split('&')))}#{route}")


def outside_collection(url: str | None) -> str | None:
    """The item's own address, if this is one that Shopify gives it within a collection."""
    own, found = _IN_COLLECTION.subn("", url, 1) if url and "/collections/" in url else (None, 0)
    return own if found else None


def link_core(url: str) -> str:
    """A link without what may only tell the way to its item. Too little to know the item by, without other evidence."""
    path, _, rest = link_identity(url).partition("?")
    query, _, route = rest.partition("#")
    kept = (pair for pair in query.split("&") if pair and pair.partition("=")[0].lower() not in MAYBE_PLACEMENT)
    return f"{_CATEGORY_FOLDER.sub('', path)}?{'&'.join(kept)}#{route}"


def shop_name(url: str) -> str:
    """The host without `www.`, with the port if it is not the default."""
    try:
        parts = urlsplit(url)
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or parts.scheme not in _DEFAULT_PORTS:
        raise UsageError(f"{url!r} is not a web address; give it whole, as in https://shop.example/monitors.")
    host = f"[{host}]" if ":" in host else host.removeprefix("www.")
    return host if port in (None, _DEFAULT_PORTS[parts.scheme]) else f"{host}:{port}"


def digest(content: str | bytes) -> str:
    data = content.encode(errors="replace") if isinstance(content, str) else content
    return blake2b(data, digest_size=12).hexdigest()


def parameters_of(url: str) -> set[str]:
    """The names in an address's query."""
    return {pair.partition("=")[0] for pair in url.partition("#")[0].partition("?")[2].split("&") if pair}


def without_parameters(url: str, names: Collection[str]) -> str:
    address, mark, fragment = url.partition("#")
    path, _, query = address.partition("?")
    kept = "&".join(pair for pair in query.split("&") if pair.partition("=")[0] not in names)
    return path + (f"?{kept}" if kept else "") + mark + fragment
