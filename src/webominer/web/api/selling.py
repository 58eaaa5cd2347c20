"""The seller's desk: the own range, new prices, and reports on the rivals."""

import re
from collections.abc import AsyncIterator
from dataclasses import replace
from datetime import datetime
from tempfile import TemporaryFile
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, HTTPException, Request

from webominer.api import own_range, selling
from webominer.api.own_range import LoadedRange, RangePreview, Upload
from webominer.model import InputError
from webominer.model.times import parse_time
from webominer.reports.price_index import Grouping, IndexPoint
from webominer.reports.repricing.suggestions import Suggestion
from webominer.reports.rivals import USUAL_RIVALS, MapViolation, MissingProduct, SoldOutRivals
from webominer.web.api.shapes import Body, Items, within
from webominer.web.dashboard import Board
from webominer.web.parameters import Blank, Filters, Paging, Words, described

router = APIRouter(tags=["Selling"])

_LARGEST_UPLOAD = 100 * 2**20
# A reader's cure names an option of `load`; here the form has a field for it.
_OPTIONS = {
    r"give --currency": "give it under Currency",
    r"with --currency": "under Currency",
    r"with --decimal": "under Decimal mark",
    r"(?:with|to) --column(?: \w+=(?:NAME|…))?(?: --column \w+=…)?": "under Columns",
}


class Rules(Body):
    text: str


async def _pricing(
    undercut: Annotated[Words, described("An amount, or a percentage as in 2%. It outranks the saved rules.")] = None,
    min_margin: Annotated[Words, described("In percent. It outranks the saved rules.")] = None,
) -> selling.Pricing:
    return selling.Pricing(None, undercut, min_margin)


async def _period(
    since: Annotated[Words, described("A date, or a span as in 30d; by default 90d.")] = None,
) -> datetime | None:
    return parse_time(since) if since else None


async def _upload(
    request: Request,
    shop: Annotated[str, described("The name of your shop.", max_length=100)],
    name: Annotated[str, described("The file's name, whose suffix tells its kind.")] = "range.csv",
    currency: Annotated[Words, described("For a file that does not say.")] = None,
    decimal_mark: Annotated[Literal[".", ","] | None, Blank] = None,
    column: Annotated[list[str] | None, described("A field and its heading, as `cost=Buy-in`.")] = None,
) -> AsyncIterator[Upload]:
    columns = {field.strip(): heading.strip() for field, _, heading in (each.partition("=") for each in column or ())}
    with TemporaryFile() as file:
        async for part in request.stream():
            file.write(part)
            if file.tell() > _LARGEST_UPLOAD:
                raise HTTPException(413, f"The file is over {_LARGEST_UPLOAD >> 20} MB; use `webominer load` for it.")
        file.seek(0)
        yield Upload(file, name, shop, currency, decimal_mark, columns)


Pricing = Annotated[selling.Pricing, Depends(_pricing)]
Period = Annotated[datetime | None, Depends(_period)]
Uploaded = Annotated[Upload, Depends(_upload)]
LeastRivals = Annotated[int, described("Sold by at least so many.", ge=1, le=1000)]


def _for_the_form(message: str) -> str:
    for option, field in _OPTIONS.items():
        message = re.sub(option, field, message)
    return message


@router.post("/range/preview")
def preview_range(upload: Uploaded) -> RangePreview:
    """How the price list or feed in the body would be read. Nothing is stored."""
    preview = own_range.preview_range(upload)
    return replace(preview, problem=preview.problem and _for_the_form(preview.problem))


@router.post("/range", status_code=201)
def load_range(
    board: Board, upload: Uploaded, whole: Annotated[bool, described("What it lacks is gone.")] = False
) -> LoadedRange:
    """Store the price list or feed in the body as the own shop's range."""
    try:
        return own_range.load_range(board.warehouse, upload, is_whole=whole)
    except InputError as error:
        raise InputError(_for_the_form(str(error))) from None


@router.get("/reprice")
def reprice(board: Board, query: Filters, pricing: Pricing, window: Paging) -> Items[Suggestion]:
    """A suggested price for each own product, by the saved rules; the largest change first."""
    found = selling.suggest_prices(board.warehouse, query, pricing)
    return Items(found.suggestions[window.slice], len(found.suggestions), found.remarks)


@router.get("/reprice/rules")
def get_rules(board: Board) -> Rules:
    """The saved repricing rules, in TOML."""
    return Rules(text=selling.saved_rules(board.warehouse))


@router.put("/reprice/rules")
def save_rules(board: Board, body: Rules) -> Rules:
    """Check and save the repricing rules. An empty text removes them."""
    selling.save_rules(board.warehouse, body.text)
    return get_rules(board)


@router.get("/reports/under-map")
def list_map_violations(board: Board, query: Filters, window: Paging) -> Items[MapViolation]:
    """Rivals' offers under the minimum advertised price, the deepest first."""
    return within(window, selling.list_map_violations(board.warehouse, query))


@router.get("/reports/sold-out")
def list_sold_out_rivals(board: Board, query: Filters, window: Paging) -> Items[SoldOutRivals]:
    """Own products in stock that rivals have sold out of."""
    return within(window, selling.list_sold_out_rivals(board.warehouse, query))


@router.get("/reports/missing")
def list_missing_products(
    board: Board, query: Filters, window: Paging, rivals: LeastRivals = USUAL_RIVALS
) -> Items[MissingProduct]:
    """What several rivals sell and the own shop does not."""
    return within(window, selling.list_missing_products(board.warehouse, query, rivals))


@router.get("/reports/index")
def get_price_index(
    board: Board, query: Filters, window: Paging, since: Period, by: Grouping = "brand"
) -> Items[IndexPoint]:
    """The own prices against the rivals' over time, where 100 is level: of the whole range, then of each group."""
    return within(window, selling.own_price_index(board.warehouse, query, by, since))
