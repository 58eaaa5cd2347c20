"""Which of a site's wrappers reads a page; and when none does, repairing one or learning another."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, NamedTuple

from webominer.loading.records.claims import (
    could_read,
    is_short_listing,
    is_sold_out_listing,
    is_the_page,
    plain_listing,
)
from webominer.mining.findings import Findings
from webominer.mining.products import Context
from webominer.values.addresses import address_of
from webominer.values.links import digest
from webominer.wrappers import Wrapper, WrapperError
from webominer.wrappers.applying import Outcome, mend, read
from webominer.wrappers.candidates import Candidate, main_list
from webominer.wrappers.induction import extend
from webominer.wrappers.learning import learn_list
from webominer.wrappers.locator import locate
from webominer.wrappers.offers import FIELD_TYPES, with_column
from webominer.wrappers.reading import Extraction
from webominer.wrappers.verification import Misfit
from webominer.wrappers.wrapper import from_json, to_json

if TYPE_CHECKING:  # a process that only mines does not import SQLAlchemy
    from webominer.warehouse.records.templates import StoredTemplate

_MOST_TEMPLATES = 24  # of one site; each is tried on its pages, so beyond these a list is only mined
_MOST_ADDRESSES = 200
_MOST_COLUMNS = 80  # beyond which a wrapper grows no more: its records are free-form, and every page would add some
_CHANGING = frozenset(("money", "number", "rating", "integer", "image"))  # types that do not say which record it is


@lru_cache(maxsize=64)
def stored_wrapper(body: str) -> Wrapper:
    return from_json(body, "A wrapper in the warehouse")


@dataclass(frozen=True, slots=True)
class Change:
    reason: str
    wrapper: Wrapper


@dataclass(frozen=True, slots=True)
class Template:
    """A template as one run knows it: its wrapper at version `base` of the warehouse, and the run's `changes` since.

    `kin` is the key of the template that it was derived from, whose table it shares.
    """

    key: str
    wrapper: Wrapper
    identity: tuple[str, ...]
    addresses: tuple[str, ...] = ()
    base: int = 0
    changes: tuple[Change, ...] = ()
    pinned: bool = False
    edited: bool = False
    kin: str | None = None
    has_table: bool = False

    @classmethod
    def stored(cls, row: "StoredTemplate") -> "Template":
        template = cls(row.key, stored_wrapper(row.body), row.identity, row.addresses, row.version)
        return replace(template, pinned=row.pinned, edited=row.edited, has_table=bool(row.table_name))

    @classmethod
    def new(cls, wrapper: Wrapper) -> "Template":
        key = digest(repr((wrapper.kind, wrapper.locator, [(column.key, column.type) for column in wrapper.columns])))
        return cls(key, wrapper, _identity(wrapper), changes=(Change("learned", wrapper),))

    @property
    def governs(self) -> bool:
        """Whether it outranks mining: the user has vouched for it, or an audit has corrected it."""
        return self.pinned or self.edited or bool(self.wrapper.corrections)

    @property
    def wants_rows(self) -> bool:
        """Whether its records are stored even where they are offers too."""
        is_users = any(column.named and column.name not in FIELD_TYPES for column in self.wrapper.shown)
        return self.wrapper.kind != "products" or is_users

    def changed(self, reason: str, wrapper: Wrapper) -> "Template":
        return replace(self, wrapper=wrapper, changes=(*self.changes, Change(reason, wrapper)))


def _identity(wrapper: Wrapper) -> tuple[str, ...]:
    """A record is known by its own link and first text; failing a link, by all of it but its figures."""
    plain = [column for column in wrapper.columns if not column.columns and column.profile.filled >= 0.9]
    texts = [column.key for column in plain if column.type == "text" and column.profile.distinct > 0.5]
    links = [column.key for column in plain if column.type == "link" and column.profile.distinct == 1]
    if links and wrapper.kind != "detail":
        return ("url" if "url" in links else links[0], *texts[:1])
    steady = [column.key for column in plain if column.type not in _CHANGING or column.key == "year"]
    return tuple(steady or [column.key for column in plain])


def address_shape(url: str | None) -> str:
    """What the addresses of one template's pages tend to share: `/papers/*` for `/papers/2010/page/2`."""
    first, *rest = address_of(url or "").segments or ("",)
    return "/" + re.sub(r"\d+", "0", first) + "/*" * len(rest)


@dataclass(frozen=True, slots=True)
class Match:
    """`outranks_mining` says that the wrapper knows better than mining which blocks are this page's cards."""

    template: Template
    outcome: Outcome
    outranks_mining: bool = False


class Learned(NamedTuple):
    """Templates by their key, and the keys of those that have read a page in this run."""

    templates: dict[str, Template]
    alive: set[str]


class SiteTemplates:
    """The templates of one site during one run. Threads may share it."""

    def __init__(self, stored: Sequence["StoredTemplate"]) -> None:
        self._templates = {row.key: Template.stored(row) for row in stored}
        self._alive: set[str] = set()  # those that have read a page in this run
        self._digests: dict[tuple[str, int], str] = {}  # of wrappers, by key and number of changes
        self._lock = Lock()

    def match(self, context: Context, findings: Findings) -> Match | None:
        """None for a page that is no list and of no known template. Raises WrapperError rather than read it wrongly."""
        with self._lock:
            found = self._match(context, findings)
            return found and replace(found, template=self.adopt(found.template, context.document.url))

    def match_unsearched(self, context: Context) -> Match | None:
        """The match for a page that is plainly one more of a known listing, judged by a sample of its cards."""
        with self._lock:
            for template in self._in_order(context.document.url):
                wrapper = template.wrapper
                if wrapper.kind != "products" or template.wants_rows or template.has_table:
                    if template.governs:
                        return None  # it has the first claim, which only reading it in full can settle
                elif reading := plain_listing(wrapper, context):
                    return Match(self.adopt(template, context.document.url), Outcome(wrapper, reading), True)
                elif template.governs and locate(wrapper.locator, context.tree):
                    return None
            return None

    def get(self, key: str) -> Template | None:
        return self._templates.get(key)

    def amend(self, key: str, reason: str, wrapper: Wrapper) -> None:
        """Go on with another wrapper for a template. It is saved with the next page that it reads."""
        with self._lock:
            self._templates[key] = self._templates[key].changed(reason, wrapper)

    def with_known_price(self, wrapper: Wrapper) -> Wrapper:
        """The wrapper with the corrected price of any template that has the same list, such as its pages of sales."""
        if wrapper.kind != "products" or any(column.name == "price" for column in wrapper.corrections):
            return wrapper
        fellows = (one.wrapper for one in list(self._templates.values()) if wrapper.has_list_of(one.wrapper))
        price = next((column for other in fellows for column in other.corrections if column.examples), None)
        return with_column(wrapper, replace(price, key="", states=())) if price else wrapper

    def _in_order(self, url: str | None) -> list[Template]:
        shape = address_shape(url)
        return sorted(self._templates.values(), key=lambda one: (not one.governs, shape not in one.addresses))

    def adopt(self, template: Template, url: str | None) -> Template:
        """Note that a template, as it now is, has read the page at this address."""
        known = self._templates.get(template.key, template)
        shapes = tuple(dict.fromkeys([*known.addresses, address_shape(url)]))[:_MOST_ADDRESSES]
        self._templates[template.key] = (
            template if shapes == template.addresses else replace(template, addresses=shapes)
        )
        self._alive.add(template.key)
        return self._templates[template.key]

    def cache_key(self, url: str | None) -> object:
        """All that `match` depends on for this address: two copies that agree in it read the page alike."""
        shape = address_shape(url)
        return [
            (key, len(one.changes), shape in one.addresses, key in self._alive) for key, one in self._templates.items()
        ]

    def unsearched_key(self, key: str, url: str) -> str | None:
        """All that it depends on, from run to run, that `match_unsearched` gives this template and how that reads."""
        order = self._in_order(url)
        if (place := next((at for at, one in enumerate(order) if one.key == key), None)) is None:
            return None
        # Those that come later have no say, but a corrected one lends its price.
        relevant = (one for at, one in enumerate(order) if at <= place or one.governs)
        return repr([(one.key, self._digest(one), one.pinned, one.edited, one.has_table) for one in relevant])

    def _digest(self, template: Template) -> str:
        if (version := (template.key, len(template.changes))) not in self._digests:
            self._digests[version] = digest(to_json(template.wrapper))
        return self._digests[version]

    def state(self) -> Learned:
        """A copy of all that is known."""
        return Learned(dict(self._templates), set(self._alive))

    def learned_since(self, original: "SiteTemplates") -> Learned:
        """What this copy has learned from its pages, for the original to `take`."""
        return Learned({key: one for key, one in self._templates.items() if one is not original.get(key)}, self._alive)

    def take(self, learned: Learned) -> None:
        self._templates |= learned.templates
        self._alive |= learned.alive

    def __getstate__(self) -> Learned:
        return self.state()

    def __setstate__(self, state: Learned) -> None:
        self._templates, self._alive = state
        self._digests, self._lock = {}, Lock()

    def _match(self, context: Context, findings: Findings) -> Match | None:
        document, shape = context.document, address_shape(context.document.url)
        misfits: list[tuple[Template, Misfit]] = []
        for template in self._in_order(document.url):
            wrapper, is_its_address = template.wrapper, shape in template.addresses
            if not could_read(wrapper, document, findings) or _is_outdated(template, misfits):
                continue
            reading, misfit = read(wrapper, document)
            if is_sold_out_listing(wrapper, reading, findings):
                return Match(template, Outcome(wrapper, reading), outranks_mining=True)
            if misfit:
                misfits.append((template, misfit))
            elif is_short_listing(wrapper, reading, findings, is_its_address):
                return replace(_grown(template, reading), outranks_mining=True)
            elif _is_vouched_for(template, findings, is_its_address) or is_the_page(reading, findings, is_its_address):
                return _grown(template, reading)
        found = main_list(document, findings)
        is_redesign = any(shape in one.addresses and one.key not in self._alive for one, _ in misfits)
        if not found or (len(self._templates) >= _MOST_TEMPLATES and not is_redesign):
            return None
        return self._replacement(context, findings, found, misfits)

    def _replacement(
        self, context: Context, findings: Findings, found: Candidate, misfits: Sequence[tuple[Template, Misfit]]
    ) -> Match | None:
        """Where a template's own address has changed, repair it; a list elsewhere is a template of its own."""
        document, shape = context.document, address_shape(context.document.url)
        failure = None
        for template, misfit in misfits:
            is_its_address = shape in template.addresses
            if template.wrapper.kind != found.kind and not (template.governs and is_its_address):
                continue
            if template.pinned and is_its_address:
                raise WrapperError(
                    f"The site's pinned wrapper no longer fits ({misfit.reason}), so the page was not stored; "
                    "run webominer wrapper unpin to let it be repaired."
                )
            try:
                outcome = mend(template.wrapper, context, findings, misfit)
            except WrapperError as error:
                if template.edited and is_its_address and template.key not in self._alive:
                    raise
                failure = failure or (error if is_its_address and template.key not in self._alive else None)
                continue
            if is_its_address and template.key not in self._alive:
                return Match(template.changed(f"repaired: {misfit.reason}", outcome.wrapper), outcome)
            derived = replace(Template.new(outcome.wrapper), kin=template.key, identity=template.identity)
            return self._added(replace(derived, edited=template.edited), replace(outcome, warnings=()))
        if not (wrapper := learn_list(context, findings, found)):
            return None
        reading = read(wrapper, document)[0]
        if found.kind != "products" and 2 * len(reading.spans) < len(found.spans):
            return None
        told = ("The site's wrapper no longer fits and could not be repaired, so a new one was learned.",)
        return self._added(Template.new(wrapper), Outcome(wrapper, reading, bool(failure), told if failure else ()))

    def _added(self, template: Template, outcome: Outcome) -> Match:
        """The same markup may hold lists of different things, which are then told apart by their addresses."""
        while template.key in self._templates:
            template = replace(template, key=digest(template.key))
        return Match(template, outcome)


def _is_outdated(template: Template, misfits: Sequence[tuple[Template, Misfit]]) -> bool:
    """Whether a corrected template has the same list, so that its pages are better read by one derived from that."""
    return not template.governs and any(
        template.wrapper.has_list_of(other.wrapper) and not all(column.examples for column in other.wrapper.corrections)
        for other, _ in misfits
    )


def _is_vouched_for(template: Template, findings: Findings, is_its_address: bool) -> bool:
    return template.wrapper.kind == "detail" or (template.governs and is_its_address and findings.source != "detail")


def _grown(template: Template, reading: Extraction) -> Match:
    """Fields that the wrapper has no state for become columns. Among products, only one that most cards have does."""
    wrapper, unread = template.wrapper, sum(map(bool, reading.left_over))
    needed = len(reading.spans) / 2 if wrapper.kind == "products" else 0
    if unread > needed and not template.pinned and len(wrapper.columns) < _MOST_COLUMNS:
        extended = extend(wrapper, reading)
        again, misfit = read(extended, reading.reader.document)
        if not misfit and sum(map(len, again.left_over)) < sum(map(len, reading.left_over)):
            names = ", ".join(column.name for column in extended.columns[len(wrapper.columns) :])
            return Match(
                template.changed(f"extended: {names}" if names else "refined", extended), Outcome(extended, again)
            )
    return Match(template, Outcome(wrapper, reading))
