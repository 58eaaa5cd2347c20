"""Which addresses belong to a site's crawl."""

import re
from collections.abc import Sequence
from urllib.parse import unquote, urlsplit

from webominer.crawler.site import Site
from webominer.fetching.hosts import site_of
from webominer.fetching.messages import FetchError
from webominer.values.addresses import Address, address_of
from webominer.vocabulary import site_sections as words

_MAX_ADDRESS_LENGTH = 2000  # about what browsers and servers agree to handle
_WITH_USER = re.compile(r"\w+://[^/?#]*@")


def _matcher(patterns: Sequence[str]) -> re.Pattern[str] | None:
    """Compile address patterns: `*` is any text, a last `$` the end, and a leading `/` the start of the path."""

    def expression(pattern: str) -> str:
        text = unquote(_target(pattern) if "://" in pattern else pattern)
        body = ".*".join(re.escape(part) for part in text.removesuffix("$").split("*"))
        # `/sale/` is meant to cover `/sale` too.
        body = body.removesuffix("/") + r"(?:[/?]|$)" if text.endswith("/") else body
        return ("^" if text.startswith("/") else "") + body + ("$" if text.endswith("$") else "")

    return re.compile("|".join(map(expression, patterns)), re.IGNORECASE) if patterns else None


def _target(url: str) -> str:
    parts = urlsplit(url)
    return (parts.path or "/") + (f"?{parts.query}" if parts.query else "")


class Scope:
    def __init__(self, site: Site) -> None:
        self._include, self._exclude = _matcher(site.include), _matcher(site.exclude)
        self._sites = {site_of(url) for url in site.addresses}
        self.locales: set[str | None] = set()
        # A site that lives under /help or /about is not to be skipped for that word.
        self._dull = words.NEVER_A_LIST - {word for url in site.start for word in address_of(url).words}

    def enter(self, url: str) -> None:
        """Take in the host and language folder where a start address ended up."""
        self._sites.add(site_of(url))
        self.locales.add(address_of(url).locale)

    def is_on_site(self, url: str) -> bool:
        try:
            return len(url) <= _MAX_ADDRESS_LENGTH and site_of(url) in self._sites and not _WITH_USER.match(url)
        except FetchError:
            return False

    def holds(self, url: str) -> bool:
        """Whether an address is on the site, and not excluded."""
        return self.is_on_site(url) and not (self._exclude and self._exclude.search(unquote(_target(url))))

    def vet_redirect(self, url: str) -> None:
        if not self.holds(url):
            raise FetchError(f"A redirect leads out of the crawl, to {url}; name that address to crawl it.", "off site")

    def is_worth_following(self, url: str, text: str = "") -> bool:
        """Whether a link may lead to a list. `include`, where it is given, decides in place of our own judgement."""
        if (not self._include and "-".join(text.lower().split()) in self._dull) or not self.holds(url):
            return False
        address = address_of(url)
        if address.ending in words.FILE_ENDINGS or address.grows:
            return False
        if self._include:
            return bool(self._include.search(unquote(_target(url))))
        in_other_language = address.locale and None not in self.locales and address.locale not in self.locales
        return not (in_other_language or self._is_dull(address))

    def _is_dull(self, address: Address) -> bool:
        for word in address.words:
            if word in words.CATEGORY:
                break
            if word in self._dull:
                return True
        return any(key.startswith(("add-to", "add_to", "addto")) for key, _ in address.query)
