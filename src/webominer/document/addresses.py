"""Links made absolute. Only http and https addresses come out."""

import re
from urllib.parse import urljoin, urlsplit

_SCHEME = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]*):")
_BELOW_FOLDER = re.compile(r"(?:[\w-][\w.%-]*/?)++(?:\?[^#]+)?")
_OTHER_HOST = re.compile(r"//[\w.-]+/[^#?;]*(?:\?[^#]+)?", re.ASCII)
_IGNORED = str.maketrans("", "", "\t\r\n")  # browsers drop these anywhere in an address


class Addresses(dict[str, str | None]):
    """Each link's address against one base. With no base, a relative link stays as the page wrote it.

    It is None for an empty link, a bare fragment, and any scheme but http and https.
    """

    def __init__(self, url: str | None, base: str = "") -> None:
        self._set_base(url or "")
        if base and (resolved := self[base]):
            self._set_base(resolved)

    def _set_base(self, base: str) -> None:
        self.base = base
        parts = urlsplit(base)
        self._origin = f"{parts.scheme}://{parts.netloc}" if parts.netloc else ""
        self._folder = urljoin(base, ".") if parts.netloc else ""
        self.clear()

    def __missing__(self, href: str) -> str | None:
        address = self[href] = self._resolve(href.strip())
        return address

    def _resolve(self, href: str) -> str | None:
        if not href.isprintable():
            href = href.translate(_IGNORED).strip("".join(map(chr, range(33))))
        if not href or href[0] == "#":
            return None
        # The commonest shapes skip urljoin, which would take a tenth of all mining time.
        if href[0] == "/" and href[1:2] != "/" and "/." not in href:
            return self._origin + href
        if href.startswith(("https://", "http://")) and href.isascii() and "[" not in href and "]" not in href:
            return href
        if self._folder and _BELOW_FOLDER.fullmatch(href):
            return self._folder + href
        if _OTHER_HOST.fullmatch(href):
            return f"{self.base.partition(':')[0].lower() or 'https'}:{href}"
        if (scheme := _SCHEME.match(href)) and scheme[1].lower() not in ("http", "https"):
            return None
        try:
            urlsplit(href)  # with no base, urljoin would pass a malformed host on
            return urljoin(self.base or ("https:" if href.startswith("//") else ""), href)
        except ValueError:
            return None
