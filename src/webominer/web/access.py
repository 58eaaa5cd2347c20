"""Who may use the dashboard, and what its pages may load."""

import hashlib
import secrets
from dataclasses import dataclass
from ipaddress import ip_address
from urllib.parse import urlsplit

from fastapi import HTTPException, Request, Response
from fastapi.responses import RedirectResponse

_READING_METHODS = ("GET", "HEAD")
_COOKIE_SECONDS = 90 * 86400
# Photos and media come from the shops. Nothing else does, and no script runs that is not a file of this package.
_POLICY = (
    "default-src 'self'; img-src 'self' http: https:; media-src http: https:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)
# The parent page may reach into a mined page, to outline it and to hear clicks; the mined page itself can do nothing.
MINED_PAGE_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; img-src http: https:; style-src 'self' 'unsafe-inline'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'self'"
)
HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "private, no-cache",
}


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


@dataclass(frozen=True, slots=True)
class Access:
    """Without a `token`, the dashboard serves this machine alone."""

    token: str | None = None

    @property
    def is_local(self) -> bool:
        """Whether every user sits at this machine, and so may aim it at the network that it is in."""
        return self.token is None

    def check(self, request: Request) -> Response | None:
        """Raises HTTPException to refuse. Returns a redirect that trades a token in the address for a cookie."""
        host = request.headers.get("host", "").lower()
        # A page that points its own name at this machine still sends that name, and has no cookie for it.
        if self.is_local and not is_loopback(_hostname(host)):
            raise HTTPException(403, "This dashboard answers only as localhost; to use another name, set a --token.")
        if _is_from_elsewhere(request, host):
            raise HTTPException(403, "Another site made this request; use the dashboard's own pages.")
        return None if self.token is None else _check_token(request, self.token)


def _hostname(host: str) -> str:
    try:
        return "" if "@" in host else urlsplit(f"//{host}").hostname or ""
    except ValueError:
        return ""


def _is_from_elsewhere(request: Request, host: str) -> bool:
    """A program sends none of these headers, and a browser cannot be made to leave them all out."""
    own = (f"http://{host}", f"https://{host}")
    if (origin := request.headers.get("origin")) is not None:
        return origin.lower() not in own
    if request.method in _READING_METHODS:
        return False
    referrer = "/".join(request.headers.get("referer", own[0]).lower().split("/")[:3])
    return referrer not in own or request.headers.get("sec-fetch-site", "none") not in ("same-origin", "none")


def cookie_name(request: Request) -> str:
    """The name of the token's cookie. Cookies are not kept apart by port, so each dashboard needs its own."""
    return f"webominer-{_digest(request.headers.get('host', '').lower())[:8]}"


def _check_token(request: Request, token: str) -> Response | None:
    if request.url.path.startswith("/static/"):  # the same for everyone, and needed by the page that asks for the token
        return None
    cookie, proof = cookie_name(request), _digest(token)
    offered = request.query_params.get("token")
    if offered is not None and request.method == "GET" and secrets.compare_digest(_digest(offered.strip()), proof):
        rest = request.url.remove_query_params("token")
        answer = RedirectResponse(f"/{rest.path.lstrip('/')}?{rest.query}".removesuffix("?"), 303)
        answer.set_cookie(cookie, proof, _COOKIE_SECONDS, httponly=True, secure=request.url.scheme == "https")
        return answer
    scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
    shown = _digest(bearer.strip()) if scheme.lower() == "bearer" else request.cookies.get(cookie, "")
    if secrets.compare_digest(shown.encode(), proof.encode()):
        return None
    cause = "This dashboard needs its token" if offered is None and not bearer else "That is not this dashboard's token"
    raise HTTPException(401, f"{cause}; ask whoever started it.", {"WWW-Authenticate": "Bearer"})


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()
