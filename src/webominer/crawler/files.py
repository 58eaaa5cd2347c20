"""The files that a crawl saves: a mirror of its pages, and images named by their content."""

import hashlib
import os
import re
import uuid
from pathlib import Path
from urllib.parse import urlsplit

from webominer.document import Document
from webominer.document.local_copy import image_addresses, local_copy
from webominer.fetching.hosts import host_of
from webominer.fetching.messages import Fetch, FetchError, Request
from webominer.model import InputError
from webominer.values.links import digest
from webominer.warehouse import Warehouse

PHOTOS_VARIABLE = "WEBOMINER_IMAGES"
_IMAGE_ENDINGS = {
    rb"\xff\xd8\xff": "jpg",
    rb"\x89PNG": "png",
    rb"GIF8": "gif",
    rb"RIFF....WEBP": "webp",
    rb"....ftypavi[fs]": "avif",
    rb"BM": "bmp",
    rb"\x00\x00\x01\x00": "ico",
    rb"\s*(<\?xml[^>]*>\s*)?(<!(?!doctype html)[^>]*>\s*)*<svg": "svg",
}
_NAME_LENGTH = 80


def photo_folder(warehouse: Warehouse) -> Path:
    """Where the files that `offers.image_file` names are kept."""
    return Path(os.environ.get(PHOTOS_VARIABLE) or f"{warehouse.path or 'webominer'}-images")


async def save_image(fetch: Fetch, url: str, folder: Path) -> str:
    """Download an image, and return its file's name: the SHA-256 of its bytes, and the ending that they call for."""
    response = await fetch(Request(url, headers={"Accept": "image/*"}))
    response.raise_for_status()
    for signature, ending in _IMAGE_ENDINGS.items():
        if re.match(signature, response.body[:2000], re.DOTALL | re.IGNORECASE):
            name = f"{hashlib.sha256(response.body).hexdigest()}.{ending}"
            _write(folder / name, response.body)
            return name
    raise FetchError(f"{url} is not an image.")


class Mirror:
    """Saves pages as `FOLDER/host/page-digest.html`, and the images of all pages in `FOLDER/images`."""

    def __init__(self, folder: Path, fetch: Fetch) -> None:
        self.missing_images = 0
        self._folder = folder
        self._fetch = fetch
        self._saved: dict[str, str] = {}
        self._tried: set[str] = set()

    async def add(self, document: Document, url: str) -> None:
        for image in image_addresses(document):
            if image not in self._tried:
                self._tried.add(image)
                try:
                    self._saved[image] = f"../images/{await save_image(self._fetch, image, self._folder / 'images')}"
                except FetchError:
                    self.missing_images += 1
        parts = urlsplit(url)
        # The digest keeps addresses apart; the rest is for people, and has nothing that a path could act on.
        name = f"{_harmless(f'{parts.path} {parts.query}') or 'index'}-{digest(url)[:8]}.html"
        _write(
            self._folder / _harmless(host_of(url)) / name, local_copy(document, self._saved).encode(errors="replace")
        )


def _harmless(text: str) -> str:
    return re.sub(r"[^A-Za-z0-9.]+|\.{2,}", "-", text)[:_NAME_LENGTH].strip("-.")


def _write(path: Path, content: bytes) -> None:
    """Write a file atomically, so that a crawl which is killed leaves no half of a file."""
    unfinished = path.with_name(f".{uuid.uuid4().hex}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        unfinished.write_bytes(content)
        unfinished.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write in {path.parent} ({error.strerror}); name another folder.") from error
