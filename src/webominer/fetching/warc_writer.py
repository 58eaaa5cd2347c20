"""Appending responses to a WARC 1.1 file (ISO 28500)."""

import threading
from datetime import datetime
from io import BytesIO
from pathlib import Path
from typing import Any

from w3lib.url import safe_url_string
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

from webominer.fetching.messages import USER_AGENT, Response
from webominer.fetching.warc_frames import is_framed
from webominer.model import InputError

SHOP_FIELD = "WebOMiner-Shop"  # percent-encoded; lets a shop that shops.toml names keep its name when loaded again
# The body is kept decompressed, and cookies may be as good as a password.
_DROPPED_HEADERS = {"content-encoding", "content-length", "transfer-encoding", "set-cookie"}


class WarcWriter:
    """An archive to which threads may add. A name that ends in `.gz` gives one gzip member for each record."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        self._buffer = BytesIO()
        self._writer = WARCWriter(self._buffer, gzip=path.suffix == ".gz", warc_version="1.1")
        about = {"software": USER_AGENT, "format": "WARC File Format 1.1", "robots": "obey"}
        self._append(self._writer.create_warcinfo_record(None, about), is_first=True)

    def add(self, response: Response, at: datetime, extra_fields: dict[str, str]) -> None:
        kept = [(name, value) for name, value in response.headers.items() if name not in _DROPPED_HEADERS]
        length = len(response.body)
        record = self._writer.create_warc_record(
            safe_url_string(response.url),
            "response",
            BytesIO(response.body),
            length,
            warc_headers_dict={"WARC-Date": f"{at:%Y-%m-%dT%H:%M:%S.%fZ}", **extra_fields},
            http_headers=StatusAndHeaders(response.status_line, [*kept, ("content-length", str(length))], "HTTP/1.1"),
        )
        self._append(record)

    def _append(self, record: Any, is_first: bool = False) -> None:
        """Add a record by one write, so that a crawl which is killed leaves whole records."""
        try:
            with self._lock:
                if is_first and self._holds_something_else():
                    raise InputError(f"{self._path} exists and is not a WARC file; name another file.")
                self._buffer.seek(0)
                self._buffer.truncate()
                self._writer.write_record(record)
                with self._path.open("ab") as file:
                    file.write(self._buffer.getvalue())
        except OSError as error:
            raise InputError(f"Cannot write {self._path} ({error.strerror}); name another file.") from error

    def _holds_something_else(self) -> bool:
        if not self._path.is_file() or not self._path.stat().st_size:
            return False
        with self._path.open("rb") as file:
            return not is_framed(file, 0)
