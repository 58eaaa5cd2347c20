"""`webominer history`."""

from datetime import datetime
from typing import Annotated

from webominer.api import products
from webominer.api.connections import Warehouse
from webominer.cli.console import say
from webominer.cli.filters import CurrencyOption
from webominer.cli.options import DEFAULT_DB, DbOption, ProductArgument, time_option
from webominer.cli.output import Format, FormatOption, Output, OutputOption
from webominer.cli.price_display import history_parts
from webominer.model import UsageError, WebOMinerError
from webominer.reports.chart import svg_chart
from webominer.reports.history import SPAN_COLUMNS, span_rows

_OTHER_PICTURES = (".png", ".jpg", ".jpeg", ".pdf")


def command(
    product: ProductArgument,
    since: Annotated[datetime | None, time_option("--since", "Show prices from this time on.")] = None,
    currency: CurrencyOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
    db: DbOption = DEFAULT_DB,
) -> None:
    """Chart a product's prices, with its low, median and high, and advice. -o chart.svg draws every shop."""
    extension = output.suffix.lower() if output and not format else None
    if extension in _OTHER_PICTURES:
        raise UsageError("The chart is drawn only as SVG; name it so, as in -o chart.svg.")
    as_picture = extension == ".svg"
    out = Output.choose(Format.TABLE if as_picture else format, output)
    with Warehouse.open(db) as warehouse:
        history = products.history(warehouse, " ".join(product), currency, since)
    if not history.statistics:
        unseen = f"No price of it in {history.currency or 'any currency'} was seen" + " in that time" * bool(since)
        if as_picture:
            raise WebOMinerError(f"{unseen}, so there is nothing to draw; try without --since and --currency.")
        say(f"{unseen}.")
    if as_picture:
        out.write(svg_chart(history))
    elif out.format is Format.TABLE:
        out.show(*history_parts(history))
    elif out.format is Format.JSON:
        out.document(history)
    else:
        out.rows(SPAN_COLUMNS, span_rows(history))
