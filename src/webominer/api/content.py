"""`webominer.main_content`."""

from webominer.api.pages import checked_html
from webominer.cleaning import content
from webominer.model.collector import collector_paused


@collector_paused()
def main_content(html: bytes | str, url: str | None = None) -> content.Content:
    """What a page is for, without its menus, advertisements and other boilerplate; no connection is opened.

    The result has `text`, `markdown` and sanitised `html`, and the page's `title`, `author` and `date`.
    `url` is the page's address, used to make links absolute and as a hint of what kind of page it is.
    """
    return content.main_content(content.main_document(checked_html(html), url))
