"""Users' own lists of advertisements: hosts files, plain lists of hosts, and EasyList (Adblock Plus) filters."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from w3lib.encoding import html_to_unicode

from webominer.document import Document
from webominer.document.objects import plugin_source
from webominer.model import InputError
from webominer.values.domains import registered_domain

_HOST = r"[\w-]+(?:\.[\w-]+)+"
_HOSTS_LINE = re.compile(r"(?:\d+(?:\.\d+){3}|[\da-f]*:[\da-f:]+(?:%\w+)?)\s+(?P<hosts>[\w.\s-]+?)\s*(?:#.*)?")
_PLAIN_HOST = re.compile(rf"(?:https?://|\*\.)?(?P<hosts>{_HOST})\.?/?(?:\s+#.*)?")
_HIDING = re.compile(r"(?P<sites>[\w.,~*-]*)#(?P<kind>@?[?$%]{0,2})#(?P<selector>[^\s#]\S*.*|#[^\s#].*)")
_REQUEST = re.compile(r"(?P<allows>@@)?(?P<pattern>[!#%-;=?-~]*)(?:\$(?P<options>\S.*))?")
_ANCHORED_HOST = re.compile(rf"\|\|({_HOST})[/^:]")
_ADDRESS_HOST = re.compile(r"https?://(?:[^/@]*@)?([^/:?#]*)")
# The elements that load or lead somewhere, with EasyList's name for the request.
_LOADERS = {"a": "popup", "img": "image", "iframe": "subdocument", "embed": "object", "video": "media"}
_LONGEST_ADDRESS = 500  # characters that are matched, which bounds the time that wildcards can take


@dataclass(frozen=True, slots=True)
class _Sites:
    """Where a rule holds: on the `only` sites if there are any, and never on the `excepted` ones."""

    only: frozenset[str] = frozenset()
    excepted: frozenset[str] = frozenset()

    @classmethod
    def read(cls, names: list[str]) -> "_Sites":
        excepted = frozenset(name[1:] for name in names if name.startswith("~"))
        return cls(frozenset(name for name in names if name and name[0] != "~"), excepted)

    def hold(self, domains: list[str]) -> bool:
        return self.excepted.isdisjoint(domains) and (not self.only or not self.only.isdisjoint(domains))


@dataclass(frozen=True, slots=True)
class _Rule:
    pattern: str
    piece: str  # its longest literal part: most addresses lack it, and so need no regular expression
    allows: bool
    sites: _Sites
    requests: frozenset[str]
    third_party: bool | None

    def matches(self, address: str, request: str, page_domains: list[str], third_party: bool) -> bool:
        return (
            request in self.requests
            and self.third_party in (None, third_party)
            and self.sites.hold(page_domains)
            and bool(re.search(_expression(self.pattern), address))
        )


class Blocklist:
    """The rules of any number of files. One file's exceptions hold against the rules of all."""

    def __init__(self) -> None:
        self._hosts: set[str] = set()
        self._rules: dict[str, list[_Rule]] = defaultdict(list)  # by the host that they begin with, or ""
        self._hiding: list[tuple[str, _Sites, bool]] = []  # a selector, where it holds, and whether it is an exception

    def add(self, content: bytes, name: str) -> None:
        lines = [line.strip() for line in html_to_unicode(None, content)[1].splitlines()]
        lines = [line for line in lines if line and (line[0] not in "#![" or _HIDING.fullmatch(line))]
        if 2 * sum(map(self._add_line, lines)) < max(len(lines), 1):
            raise InputError(
                f"{name} is not a list of hosts or EasyList filters; give one host or filter on each line."
            )

    def _add_line(self, line: str) -> bool:
        if found := _HOSTS_LINE.fullmatch(line.lower()) or _PLAIN_HOST.fullmatch(line.lower()):
            self._hosts.update(host for host in found["hosts"].split() if "." in host and host[-1].isalpha())
        elif found := _HIDING.fullmatch(line):
            if found["kind"] in ("", "@"):  # the other kinds are scripts and styles
                self._hiding.append(
                    (found["selector"], _Sites.read(found["sites"].lower().split(",")), bool(found["kind"]))
                )
        elif (found := _REQUEST.fullmatch(line.lower())) and not line.isalnum():
            self._add_rule(found["pattern"], (found["options"] or "").split(","), bool(found["allows"]))
        return bool(found)

    def _add_rule(self, pattern: str, options: list[str], allows: bool) -> None:
        sites, named, excepted, third_party = _Sites(), set(), set(), None
        for option in filter(None, options):
            if option.startswith("domain="):
                sites = _Sites.read(option.removeprefix("domain=").split("|"))
            elif option.lstrip("~") == "third-party":
                third_party = option[0] != "~"
            elif option[0] == "~":
                excepted.add(option[1:])
            elif option not in ("important", "match-case", "all"):
                named.add(option)
        # A rule for scripts only, or with an option that is unknown here, is for none of the page's elements.
        requests = frozenset(_LOADERS.values()) & (named or set(_LOADERS.values())) - excepted
        is_expression = len(pattern) > 2 and pattern[0] == pattern[-1] == "/" and re.search(r"[\\\[({]", pattern)
        if requests and not is_expression and (pattern.strip("*|^") or sites.only):
            host = _ANCHORED_HOST.match(pattern)
            piece = max(re.split(r"[*^|]", pattern), key=len)
            self._rules[host[1] if host else ""].append(_Rule(pattern, piece, allows, sites, requests, third_party))

    def blocked(self, document: Document) -> Iterator[int]:
        """The elements that load or lead to a blocked address, or that a hiding rule names."""
        tree, page_domains = document.tree, _domains(document.base_url.lower())
        for tag, request in _LOADERS.items():
            for node in tree.find(tag):
                address = document.image(node) if tag == "img" else document.href(node) or plugin_source(document, node)
                if address and self._blocks(address[:_LONGEST_ADDRESS].lower(), request, page_domains):
                    yield node
        holding = [(selector, allows) for selector, sites, allows in self._hiding if sites.hold(page_domains)]
        for selector in {one for one, allows in holding if not allows} - {one for one, allows in holding if allows}:
            with suppress(ValueError):  # an ad blocker's own extension of CSS
                yield from tree.select(selector)

    def _blocks(self, address: str, request: str, page_domains: list[str]) -> bool:
        domains = _domains(address)
        third_party = domains[-1:] != page_domains[-1:] and bool(domains)
        verdicts = {
            rule.allows
            for host in ("", *domains)
            for rule in self._rules.get(host, ())
            if rule.piece in address and rule.matches(address, request, page_domains, third_party)
        }
        return True not in verdicts and (bool(verdicts) or not self._hosts.isdisjoint(domains))


def _domains(address: str) -> list[str]:
    """An address's host and the domains above it, down to the site's own, such as shop.co.uk."""
    host = found[1].rstrip(".") if (found := _ADDRESS_HOST.match(address)) else ""
    labels = host.split(".") if host else []
    return [".".join(labels[start:]) for start in range(len(labels) - registered_domain(host).count("."))]


def _expression(pattern: str) -> str:
    start = r"^https?://(?:[^/?#]*\.)?" if pattern.startswith("||") else "^" * pattern.startswith("|")
    special = {"*": ".*?", "^": r"(?:[^\w.%-]|$)"}
    body = "".join(special.get(letter) or re.escape(letter) for letter in pattern.strip("|"))
    return start + (body if start else body.removeprefix(".*?")) + "$" * pattern.endswith("|")
