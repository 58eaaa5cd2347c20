"""`webominer.extract`."""

from os import PathLike
from typing import TYPE_CHECKING

from webominer.api.pages import checked_html
from webominer.document import Document, parse
from webominer.mining import mine
from webominer.model import Page
from webominer.model.collector import collector_paused

if TYPE_CHECKING:
    from webominer.wrappers import Wrapper


@collector_paused()
def extract(html: bytes | str, url: str | None = None, wrapper: "Wrapper | str | PathLike[str] | None" = None) -> Page:
    """Mine one page. `url` is the page's address, used to make links absolute; no connection is opened.

    With a `wrapper`, or the path of a saved one, only its records are read. If the page has changed, the wrapper is
    repaired for this call and `warnings` says so; if it cannot be, a `WebOMinerError` is raised.
    """
    return mine_document(parse(checked_html(html), url), wrapper)


@collector_paused()
def mine_document(document: Document, wrapper: "Wrapper | str | PathLike[str] | None" = None) -> Page:
    if wrapper is None:
        return mine(document)
    from webominer.wrappers import Wrapper, apply  # plain mining starts faster without them

    return apply(wrapper if isinstance(wrapper, Wrapper) else Wrapper.load(wrapper), document)
