"""What a site's robots.txt allows, by RFC 9309."""

import re
from http import HTTPStatus
from urllib.parse import urljoin, urlsplit

from protego import Protego

from webominer.fetching.hosts import host_of
from webominer.fetching.messages import AGENT_NAME, FetchError, Response

_MAX_BYTES = 512 * 1024  # section 2.5 asks for at least 500 KiB to be read
_AGENT_LINE = re.compile(r"^[ \t]*user[- ]?agent[ \t]*[: \t][ \t]*(?P<token>[\w-]+|\*(?!\w)|\*[\w-]+).*", re.I | re.M)


def robots_address(url: str) -> str:
    return f"{urlsplit(url).scheme}://{host_of(url)}/robots.txt"


def _agent_line(line: re.Match[str]) -> str:
    """A User-agent line that names us, everyone, or someone else.

    Section 2.2.1 compares whole product tokens, so `WebOMiner/0.1` is ours and `Web` is not. Protego has it reversed.
    """
    token = line["token"].lstrip("*") or "*"
    return f"User-agent: {token if token.lower() in ('*', AGENT_NAME.lower()) else 'another'}"


class Robots:
    """The rules for one scheme, host and port. With no text, everything is allowed."""

    def __init__(self, url: str, text: str = "") -> None:
        self._rules = Protego.parse(_AGENT_LINE.sub(_agent_line, "\n".join(text.splitlines())))
        self._url = url

    @classmethod
    def of(cls, response: Response) -> "Robots":
        """The rules in a response. By section 2.3.1, a missing file allows everything and a server error nothing."""
        if response.status >= HTTPStatus.INTERNAL_SERVER_ERROR or response.status == HTTPStatus.TOO_MANY_REQUESTS:
            message = f"{response.url} answered {response.status_line}, which means keep out; try again later."
            raise FetchError(message, "server error")
        if response.status >= HTTPStatus.MULTIPLE_CHOICES:
            return cls(response.url)
        body = response.body
        if len(body) > _MAX_BYTES:  # at a line's end, or `Disallow: /private` could become `Disallow: /`
            body = body[: max(body.rfind(end, 0, _MAX_BYTES + 1) for end in b"\r\n") + 1]
        return cls(response.url, body.decode("utf-8-sig", errors="replace"))

    def allows(self, url: str) -> bool:
        return self._rules.can_fetch(url, AGENT_NAME)

    @property
    def delay(self) -> float:
        return self._rules.crawl_delay(AGENT_NAME) or 0

    @property
    def sitemaps(self) -> list[str]:
        return [urljoin(self._url, named) if named.startswith("/") else named for named in self._rules.sitemaps]
