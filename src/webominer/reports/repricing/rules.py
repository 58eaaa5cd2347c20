"""Repricing rules, and the TOML text in which they are written."""

import re
import tomllib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from decimal import Decimal
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, Literal

from webominer.matching.words import fold
from webominer.model import MAX_AMOUNT, UsageError
from webominer.reports.market import Contest
from webominer.search.rates import money
from webominer.values.amounts import parse_amount

SELECTORS = ("category", "brand", "sku")  # the least specific first
_CATEGORY_STEPS = re.compile(r"[>/›»,|]")
_WORDS = re.compile(r"\w+")
_RULE_HEADER = re.compile(r"""\s*\[\[?\s*["']?rules?["']?\s*\]""", re.IGNORECASE)
_KEY = re.compile(r"""\s*\[*\s*["']?([^=\]"'.#]+)""")
_TOML_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")
_LARGEST_ENDING = 1000


@dataclass(frozen=True, slots=True)
class Distance:
    """A difference between two prices: an amount, or a percentage."""

    size: Decimal
    is_percent: bool = False

    def at(self, price: Decimal) -> Decimal:
        return price * self.size / 100 if self.is_percent else self.size

    def shown(self, currency: str | None) -> str:
        return f"{self.size.normalize():f}%" if self.is_percent else money(self.size, currency)


@dataclass(frozen=True, slots=True)
class Policy:
    """How one product is priced. Each field is a key of the rules file; `min_margin` is in percent."""

    follow: Literal["cheapest", "median", "none"] = "cheapest"
    rivals: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    undercut: Distance | None = None
    min_margin: Decimal | None = None
    min_price: Decimal | None = None
    max_price: Decimal | None = None
    max_step: Distance | None = None
    ending: tuple[Decimal, ...] = ()


@dataclass(frozen=True, slots=True)
class Rule:
    """Settings for the products that fit all its selectors. Each selector holds the folded texts that it accepts."""

    line: int
    selectors: Mapping[str, frozenset[str]]
    settings: Mapping[str, Any]

    @property
    def specificity(self) -> int:
        return sum(2 ** SELECTORS.index(name) for name in self.selectors)


@dataclass(slots=True)
class Rules:
    """A product's settings are the `overrides`, else those of its most specific rule, else the `defaults`."""

    defaults: Mapping[str, Any] = field(default_factory=dict)
    rules: Sequence[Rule] = ()
    overrides: Mapping[str, Any] = field(default_factory=dict)

    def policies(self, contests: Iterable[Contest]) -> Iterator[tuple[Policy, Sequence[Rule]]]:
        """Each product's policy, with the rules that fit it, the one that prevails last."""
        rules = sorted(self.rules, key=lambda rule: (rule.specificity, rule.line))
        # A rule is looked up by one of its selectors, so that a rule for every SKU does not slow each product.
        index: dict[tuple[str, str], list[int]] = {}
        for place, rule in enumerate(rules):
            name = max(rule.selectors, key=SELECTORS.index)
            for text in rule.selectors[name]:
                index.setdefault((name, text), []).append(place)
        known: dict[tuple[int, ...], tuple[Policy, list[Rule]]] = {}
        for contest in contests:
            labels = _labels(contest) if rules else {}
            near = {place for name, texts in labels.items() for text in texts for place in index.get((name, text), ())}
            fitting = tuple(
                place
                for place in sorted(near)
                if all(not texts.isdisjoint(labels[name]) for name, texts in rules[place].selectors.items())
            )
            if fitting not in known:
                layers = (self.defaults, *(rules[place].settings for place in fitting), self.overrides)
                settings = {key: value for layer in layers for key, value in layer.items()}
                known[fitting] = Policy(**settings), [rules[place] for place in fitting]
            yield known[fitting]


def _labels(contest: Contest) -> dict[str, Sequence[str]]:
    """The texts by which each selector finds a product. Without a brand, the first words of its name stand in."""
    if contest.brand:
        brands: Sequence[str] = [_label(contest.brand)]
    else:
        words = _WORDS.findall(fold(contest.mine.name))
        brands = [" ".join(words[:count]) for count in (1, 2, 3)]
    return {"sku": [_sku(contest.mine.sku or "")], "brand": brands, "category": _categories(contest.category or "")}


@lru_cache(maxsize=4096)
def _label(text: str) -> str:
    return " ".join(_WORDS.findall(fold(text)))


def _sku(text: str) -> str:
    return text.strip().casefold()


@lru_cache(maxsize=4096)
def _categories(path: str) -> list[str]:
    """Every run of steps in a category such as `Home > Kitchen > Kettles`."""
    steps = _CATEGORY_STEPS.split(path)
    return [_label(" ".join(steps[start:stop])) for stop in range(1, len(steps) + 1) for start in range(stop)]


def _number(value: Any, example: str) -> Decimal:
    number = value if isinstance(value, Decimal) else Decimal(value) if type(value) is int else None
    if isinstance(value, str):
        with suppress(UsageError):
            number = parse_amount(re.sub(r"\A(?=[.,])", "0", value.strip()))
    if number is None or not number.is_finite() or not 0 <= number < MAX_AMOUNT:
        raise ValueError(f"cannot be {_as_written(value)}; write it as {example}")
    return number


def _as_written(value: Any) -> str:
    return repr(value) if isinstance(value, str) else "a list" if isinstance(value, list) else str(value).lower()


def _without_percent(value: Any) -> tuple[Any, bool]:
    is_percent = isinstance(value, str) and value.strip().endswith("%")
    return (value.strip()[:-1] if is_percent else value), is_percent


def _distance(value: Any) -> Distance:
    size, is_percent = _without_percent(value)
    distance = Distance(_number(size, '0.01 for an amount, or "2%"'), is_percent)
    if is_percent and distance.size >= 100:
        raise ValueError(f"cannot be {value}; give under 100%")
    return distance


def _margin(value: Any) -> Decimal:
    size, has_sign = _without_percent(value)
    margin = _number(size, "15 for 15%")
    if margin >= 100:
        raise ValueError(f"cannot be {margin}%, as it is a share of the price; give under 100")
    if 0 < margin < 1 and not has_sign:
        raise ValueError(f'is in percent; write {(100 * margin).normalize():f}, or "{margin}%" if that is meant')
    return margin


def _several(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _endings(value: Any) -> tuple[Decimal, ...]:
    endings = tuple(_number(each, "0.99, or [0.49, 0.99]") for each in _several(value))
    if any(ending >= _LARGEST_ENDING for ending in endings):
        raise ValueError("is the last digits of a price; write it as 0.99 or 9.90")
    return endings


def _texts(value: Any) -> tuple[str, ...]:
    if not all(type(each) in (str, int) and str(each).strip() for each in _several(value)):
        raise ValueError('takes names in quotes; write it as "one", or ["one", "another"]')
    return tuple(str(each).strip() for each in _several(value))


def _follow(value: Any) -> str:
    if (word := str(value).strip().lower()) not in ("cheapest", "median", "none"):
        raise ValueError(f'cannot be {_as_written(value)}; write "cheapest", "median" or "none"')
    return word


_READERS: dict[str, Callable[[Any], Any]] = {
    "follow": _follow,
    "rivals": _texts,
    "ignore": _texts,
    "undercut": _distance,
    "min_margin": _margin,
    "min_price": lambda value: _number(value, "19.99"),
    "max_price": lambda value: _number(value, "199.99") or None,
    "max_step": _distance,
    "ending": _endings,
}


def read_overrides(**given: Any) -> dict[str, Any]:
    """Settings that were given outside a file. None means not given."""
    found = {}
    for key, value in given.items():
        try:
            if value is not None:
                found[key] = _READERS[key](Decimal(str(value)) if isinstance(value, float) else value)
        except ValueError as error:
            raise UsageError(f"The {key.replace('min_', 'least ')} {error}.") from None
    return found


def read_rules(text: str, name: str, shop_named: Callable[[str], str]) -> Rules:
    """The rules in a TOML text, which messages call `name`. A mistake is a `UsageError` that names its line.

    `shop_named` gives the stored name of a rival, and raises `ValueError` for one that is unknown.
    """
    lines = text.replace("\N{NO-BREAK SPACE}", " ").splitlines()  # as rules copied from a web page have
    top = _parsed(lines, name)
    starts = [number for number, line in enumerate(lines, 1) if _RULE_HEADER.match(line)]
    keys = [key for key in top if _key(key) in ("rule", "rules")]
    tables = [table for key in keys for table in _several(top.pop(key))]
    if len(keys) > 1 or len(tables) != len(starts):
        line = _Section(name, lines, 1, shop_named).line_of(_key(keys[-1])) if keys else starts[0]
        raise UsageError(f"{name}, line {line}: begin each rule with a line that says just [[rule]].")
    defaults = _Section(name, lines, 1, shop_named).defaults(top)
    rules = [_Section(name, lines, start, shop_named).rule(table) for start, table in zip(starts, tables, strict=True)]
    return Rules(defaults, rules)


def _parsed(lines: Sequence[str], name: str) -> dict[str, Any]:
    try:
        return tomllib.loads("\n".join(lines), parse_float=Decimal)
    except (ValueError, RecursionError) as error:
        place = _TOML_PLACE.search(str(error))
        line = int(place[1]) if place and place[1] else len(lines)
        cure = 'write each setting as key = value, with text in straight quotes, as in undercut = "2%" or ending = 0.99'
        if re.search("overwrite|twice", str(error)):
            cure = "give each key once in a rule, and begin each rule with [[rule]]"
        raise UsageError(f"{name}, line {line}: {lines[line - 1].strip()[:60]!r} is not valid TOML; {cure}.") from None


def _key(written: str) -> str:
    return re.sub(r"[\s-]+", "_", written.strip().lower())


@dataclass(frozen=True, slots=True)
class _Section:
    """The top of a rules file or one of its rules, which begins at the line `start`."""

    name: str
    lines: Sequence[str]
    start: int
    shop_named: Callable[[str], str]

    def line_of(self, key: str) -> int:
        numbers = range(self.start, len(self.lines) + 1)
        return next((n for n in numbers if (at := _KEY.match(self.lines[n - 1])) and _key(at[1]) == key), self.start)

    def _mistake(self, key: str, complaint: str) -> UsageError:
        return UsageError(f"{self.name}, line {self.line_of(key)}: {complaint}.")

    def defaults(self, table: Mapping[str, Any]) -> dict[str, Any]:
        settings = self._settings(table)
        for key in settings.keys() & SELECTORS:
            raise self._mistake(key, f"{key} chooses the products of a rule; put a line [[rule]] above it")
        return settings

    def rule(self, table: Mapping[str, Any]) -> Rule:
        settings = self._settings(table)
        chosen = {key: settings.pop(key) for key in SELECTORS if key in settings}
        if not chosen or not all(chosen.values()):
            cure = "give it a brand, category or sku, or move its settings above the first [[rule]]"
            raise self._mistake("rule", f"this rule chooses no products; {cure}")
        selectors = {key: frozenset(map(_sku if key == "sku" else _label, texts)) for key, texts in chosen.items()}
        return Rule(self.start, selectors, settings)

    def _settings(self, table: Mapping[str, Any]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for written, value in table.items():
            if (key := _key(written)) not in _READERS and key not in SELECTORS:
                near = get_close_matches(key, [*_READERS, *SELECTORS, "rule"], n=1)
                cure = f"write {near[0]}, if that is meant" if near else f"use {', '.join((*SELECTORS, *_READERS))}"
                raise self._mistake(key, f"there is no key {written!r}; {cure}")
            if key in found:
                raise self._mistake(key, f"{key} is given twice; keep one")
            try:
                found[key] = _READERS[key](value) if key in _READERS else _texts(value)
                if key in ("rivals", "ignore"):
                    found[key] = tuple(map(self.shop_named, found[key]))
            except ValueError as error:
                raise self._mistake(key, f"{key} {error}") from None
        if found.get("min_price", 0) > (found.get("max_price") or MAX_AMOUNT):
            raise self._mistake("max_price", "max_price is under min_price; swap the two")
        return found
