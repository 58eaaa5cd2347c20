"""Retrieval rules: named requests with parameters, headers, cookies and authentication.

A secret is written `${NAME}` and read from the environment as a request is sent, so it is in no address and in
nothing that is stored.
"""

import json
import re
from base64 import b64encode
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import Annotated, Any, Literal, Self
from urllib.parse import quote, urlencode

from pydantic import BaseModel, BeforeValidator, ConfigDict, JsonValue, model_validator

from webominer.fetching.hosts import site_of
from webominer.fetching.messages import Request
from webominer.model.secrets import secret

_PLACEHOLDER = re.compile(r"(\$?)\{(\w+)\}")


def _as_list(value: Any) -> Any:
    return [value] if isinstance(value, str | int | float) else value


OneOrMore = BeforeValidator(_as_list)


class Settings(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True, hide_input_in_errors=True)


class Auth(Settings):
    """HTTP Basic by `user` and `password`, or a bearer `token`."""

    user: str | None = None
    password: str = ""
    token: str | None = None

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if (self.user is None) == (self.token is None):
            raise ValueError("give either user and password, or token")
        return self

    def header(self) -> str:
        if self.token is not None:
            return f"Bearer {_filled(self.token)}"
        return "Basic " + b64encode(f"{_filled(self.user or '')}:{_filled(self.password)}".encode()).decode()


@dataclass(frozen=True, slots=True)
class Credentials:
    """Headers that belong to the sites of some addresses."""

    urls: tuple[str, ...]
    headers: Mapping[str, str] = field(repr=False)

    def headers_for(self, url: str) -> Mapping[str, str]:
        """The headers to send to `url`: none to another site, nor by plain http to one that was given as https."""
        if not self.headers:
            return {}
        own = [given.lower() for given in self.urls if site_of(given) == site_of(url)]
        safe = any(given.startswith("http:") or url.lower().startswith("https:") for given in own)
        return self.headers if safe else {}


class Access(Settings):
    """What is sent along with a request."""

    headers: dict[str, str] = {}
    cookies: dict[str, str] = {}
    auth: Auth | None = None

    def credentials(self, urls: tuple[str, ...], values: Mapping[str, str] | None = None) -> Credentials:
        headers = {name.title(): _filled(value, values) for name, value in self.headers.items()}
        if self.cookies:
            headers["Cookie"] = "; ".join(f"{name}={_filled(value, values)}" for name, value in self.cookies.items())
        if self.auth:
            headers["Authorization"] = self.auth.header()
        return Credentials(urls, headers)


class Rule(Access):
    """One request for each combination of `params`, whose `{names}` are filled in the address, body and headers.

    A `login` is sent before all else for the sake of its cookies, and its answer is not mined. `logged_in` is a text
    that shows that it worked.
    """

    name: str
    url: str
    method: Annotated[Literal["GET", "POST"] | None, BeforeValidator(lambda text: text and str(text).upper())] = None
    params: dict[str, Annotated[tuple[str, ...], OneOrMore]] = {}
    form: dict[str, str] | None = None
    json_body: JsonValue = None
    login: bool = False
    logged_in: str | None = None

    @model_validator(mode="after")
    def _can_be_sent(self) -> Self:
        if "${" in self.url:
            raise ValueError("addresses are stored, so put the secret in headers, cookies, auth or form")
        if unknown := {name for _, name in _PLACEHOLDER.findall(self.url)} - self.params.keys():
            raise ValueError(f"the address has {{{min(unknown)}}}, so give its values in params")
        if self.form is not None and self.json_body is not None:
            raise ValueError("give either form or json_body")
        if self.logged_in and not self.login:
            raise ValueError("logged_in is for a login, so add login = true")
        if self.method == "GET" and self._has_body:
            raise ValueError("a GET has no body, so put the fields in the address")
        return self

    @property
    def _has_body(self) -> bool:
        return self.form is not None or self.json_body is not None

    def combinations(self) -> list[dict[str, str]]:
        return [dict(zip(self.params, values, strict=True)) for values in product(*self.params.values())]

    def address(self, values: Mapping[str, str]) -> str:
        return _filled(self.url, {name: quote(value, safe="") for name, value in values.items()})

    def request(self, values: Mapping[str, str]) -> Request:
        """The request for one combination, without the rule's `credentials`, which the client adds hop by hop."""
        url = self.address(values)
        if self.form is not None:
            return form_request(url, urlencode({name: _filled(value, values) for name, value in self.form.items()}))
        if self.json_body is not None:
            body = json.dumps(_each_text(self.json_body, lambda text: _filled(text, values)))
            return Request(url, "POST", {"Content-Type": "application/json"}, body.encode())
        return Request(url, self.method or "GET")


def form_request(url: str, encoded_fields: str) -> Request:
    return Request(url, "POST", {"Content-Type": "application/x-www-form-urlencoded"}, encoded_fields.encode())


def _filled(template: str, values: Mapping[str, str] | None = None) -> str:
    """A template with its `{values}` and `${SECRETS}`, in one pass, so that a value like a placeholder stays."""

    def value(placeholder: re.Match[str]) -> str:
        is_secret, name = placeholder.groups()
        return secret(name) if is_secret else (values or {}).get(name, placeholder[0])

    return _PLACEHOLDER.sub(value, template)


def _each_text(value: JsonValue, change: Callable[[str], str]) -> JsonValue:
    if isinstance(value, dict):
        return {key: _each_text(inner, change) for key, inner in value.items()}
    if isinstance(value, list):
        return [_each_text(inner, change) for inner in value]
    return change(value) if isinstance(value, str) else value
