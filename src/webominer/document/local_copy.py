"""A page rewritten to be opened from a folder, with its images beside it."""

from collections.abc import Mapping

import turbohtml

from webominer.document.page import Document


def image_addresses(document: Document) -> list[str]:
    return list(dict.fromkeys(url for node in document.tree.find("img") if (url := document.image(node))))


def local_copy(document: Document, images: Mapping[str, str]) -> str:
    """`images` gives the path of each image that was saved. Links stay absolute, and scripts stay but never run."""
    copy = Document(document.html, document.url)
    originals = [copy.image(node) for node in copy.tree.find("img")]
    dom = copy.dom
    dom.resolve_links(copy.base_url)
    for node, original in zip(copy.tree.find("img"), originals, strict=True):
        if original and original in images:
            attributes = copy.tree.source[node].attrs
            attributes.pop("srcset", None)
            attributes["data-src"], attributes["src"] = original, images[original]
    for element in dom.select(
        'base, picture > source, meta[charset], meta[http-equiv]:not([http-equiv$="language" i])'
    ):
        element.decompose()
    head = dom.select_one("head")
    assert head is not None  # the parser always makes one
    head.insert(0, turbohtml.Element("link", {"rel": "canonical", "href": document.url or ""}))
    head.insert(0, turbohtml.Element("meta", {"http-equiv": "Content-Security-Policy", "content": "script-src 'none'"}))
    head.insert(0, turbohtml.Element("meta", {"charset": "utf-8"}))
    return dom.html
