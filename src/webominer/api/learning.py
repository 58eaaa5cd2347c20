"""`webominer.learn` and `webominer.Wrapper`."""

from collections.abc import Mapping, Sequence

from webominer import wrappers
from webominer.api.pages import checked_html
from webominer.document import parse
from webominer.model.collector import collector_paused
from webominer.wrappers import Wrapper

__all__ = ["Wrapper", "learn"]


@collector_paused()
def learn(*pages: bytes | str, url: str | None = None, examples: Sequence[Mapping[str, object]] = ()) -> Wrapper:
    """Learn a wrapper from list pages, or from several detail pages, of one template.

    Each example is one record's values by the names that their columns are to have: `{"name": "…", "price": "…"}`.
    Where the examples could mean something else, the wrapper's `warnings` give the alternatives.
    """
    return wrappers.learn([parse(checked_html(page), url) for page in pages], examples)
