"""The parameters that pages and the API share. A form sends its empty fields too, and those mean "not given"."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Annotated, Any, Literal

import fastapi
from fastapi import Depends
from pydantic import BeforeValidator, Field, StrictFloat

from webominer.api.tables import RecordQuery
from webominer.model import FieldError, UsageError
from webominer.model.schema import MAX_ID
from webominer.reports.changes import ChangesSince, parse_since
from webominer.search.query import Query
from webominer.values.amounts import plain_or_typed_amount

_LONGEST_PAGE = 500
_FURTHEST = 10**9

Id = Annotated[int, Field(ge=1, le=MAX_ID)]
Blank = BeforeValidator(lambda value: None if isinstance(value, str) and not value.strip() else value)
Words = Annotated[str | None, Blank]
Amount = str | StrictFloat | None  # where true would otherwise pass for 1
Format = Annotated[Literal["csv", "xlsx"] | None, Blank]
PageNumber = Annotated[int, fastapi.Query(ge=1, le=_FURTHEST // _LONGEST_PAGE)]


def described(text: str, **more: Any) -> Any:
    return fastapi.Query(description=text, **more)


def amount(typed: str | float | None, field: str) -> Decimal | None:
    """A JSON number, or text as people type it. A currency sign is refused, as it may not be the field's currency."""
    if isinstance(typed, float):
        return Decimal(str(typed))
    if not (text := str(typed or "").strip().removesuffix("%")):
        return None
    try:
        return plain_or_typed_amount(text.replace(" ", ""))
    except UsageError:
        raise FieldError(field, f"{typed!r} is not an amount; write it as 199.99, without a currency.") from None


async def _fields(
    q: Annotated[str, described("Words, which may hold filters such as 'under $200'.")] = "",
    category: Words = None,
    brand: Words = None,
    min_price: Annotated[Words, described("In `currency`.")] = None,
    max_price: Annotated[Words, described("In `currency`.")] = None,
    currency: Annotated[Words, described("By default the warehouse's commonest.")] = None,
    shop: Annotated[list[str] | None, described("A shop's name; may be repeated.")] = None,
    region: Words = None,
    min_rating: Annotated[float | None, Blank, described("Out of 5.")] = None,
    in_stock: bool = False,
    on_sale: bool = False,
    with_shipping: Annotated[bool, described("Rank and limit by the total with delivery.")] = False,
) -> Mapping[str, Any]:
    words = {"text": q.strip(), "category": category, "brand": brand, "currency": currency, "region": region}
    limits = {"min_price": min_price, "max_price": max_price, "min_rating": min_rating}
    flags = {"in_stock": in_stock, "on_sale": on_sale, "with_shipping": with_shipping}
    return words | limits | flags | {"shops": tuple(filter(None, shop or ()))}


FilterFields = Annotated[Mapping[str, Any], Depends(_fields)]


def query_of(fields: Mapping[str, Any]) -> Query:
    """The filters as a query. A page that shows their form calls this itself, to mark the field at fault."""
    low, high = (amount(fields[name], name) for name in ("min_price", "max_price"))
    if low is not None and high is not None and low > high:
        raise FieldError("min_price", f"No price is over {low} and under {high}; swap the two limits.")
    return Query(**{**fields, "min_price": low, "max_price": high})


async def _query(fields: FilterFields) -> Query:
    return query_of(fields)


async def _since(
    since: Annotated[
        str, described("A time, a span before now such as 24h, or `last` for each shop's last run.")
    ] = "7d",
) -> ChangesSince:
    return parse_since(since or "7d")


async def _record_query(
    q: Annotated[str, described("Words, each to be found in some column.")] = "",
    where: Annotated[
        list[str] | None, described("COLUMN:TEXT, or a range as in year:2010..2015; may be repeated.")
    ] = None,
    sort: Annotated[str, described("A column, with a leading - for the highest first.")] = "",
) -> RecordQuery:
    contains = {name: text.strip() for name, _, text in (each.partition(":") for each in where or ()) if text.strip()}
    return RecordQuery(q, contains, sort.removeprefix("-") or None, sort.startswith("-"))


@dataclass(frozen=True, slots=True)
class Window:
    """The part of a long list that is asked for. No `limit` is all of it."""

    limit: int | None = None
    offset: int = 0

    @classmethod
    def of_page(cls, number: int, size: int) -> "Window":
        return cls(size, (number - 1) * size)

    @property
    def slice(self) -> slice:
        return slice(self.offset, self.limit and self.offset + self.limit)


async def _window(
    limit: Annotated[int, fastapi.Query(ge=1, le=_LONGEST_PAGE)] = 50,
    offset: Annotated[int, fastapi.Query(ge=0, le=_FURTHEST)] = 0,
) -> Window:
    return Window(limit, offset)


Filters = Annotated[Query, Depends(_query)]
Since = Annotated[ChangesSince, Depends(_since)]
RecordFilters = Annotated[RecordQuery, Depends(_record_query)]
Paging = Annotated[Window, Depends(_window)]
