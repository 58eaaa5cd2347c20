"""Appending responses to a WARC 1.1 file (ISO 28500)."""

import gzip
import hashlib
import threading
import uuid
from base64 import b32encode
from datetime import UTC, datetime
from pathlib import Path

from w3lib.url import safe_url_string

from webominer.fetching.messages import USER_AGENT, Response
from webominer.model import InputError

SHOP_FIELD = "WebOMiner-Shop"  # percent-encoded; lets a shop that shops.toml names keep its name when loaded again
# The body is kept decompressed, and cookies may be as good as a password.
_DROPPED_HEADERS = {"content-encoding", "content-length", "transfer-encoding", "set-cookie"}


class WarcWriter:
    """An archive to which threads may add. A name that ends in `.gz` gives one gzip member for each record."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._lock = threading.Lock()
        about = f"software: {USER_AGENT}\r\nformat: WARC File Format 1.1\r\nrobots: obey\r\n"
        self._append("warcinfo", datetime.now(UTC), {"Content-Type": "application/warc-fields"}, about.encode())

    def add(self, response: Response, at: datetime, extra_fields: dict[str, str]) -> None:
        kept = [f"{name}: {value}" for name, value in response.headers.items() if name not in _DROPPED_HEADERS]
        head = [f"HTTP/1.1 {response.status_line}", *kept, f"content-length: {len(response.body)}", "", ""]
        fields = {
            "WARC-Target-URI": safe_url_string(response.url),
            "WARC-Payload-Digest": "sha1:" + b32encode(hashlib.sha1(response.body).digest()).decode(),
            "Content-Type": "application/http; msgtype=response",
        }
        self._append("response", at, fields | extra_fields, "\r\n".join(head).encode() + response.body)

    def _append(self, kind: str, at: datetime, fields: dict[str, str], block: bytes) -> None:
        fields = {
            "WARC-Type": kind,
            "WARC-Record-ID": f"<{uuid.uuid4().urn}>",
            "WARC-Date": f"{at:%Y-%m-%dT%H:%M:%S.%fZ}",
            **fields,
            "Content-Length": str(len(block)),
        }
        head = "".join(f"{name}: {value}\r\n" for name, value in fields.items())
        record = f"WARC/1.1\r\n{head}\r\n".encode() + block + b"\r\n\r\n"
        try:
            # One write for each record, so that a crawl which is killed leaves whole records.
            with self._lock, self._path.open("ab") as file:
                file.write(gzip.compress(record, compresslevel=6) if self._path.suffix == ".gz" else record)
        except OSError as error:
            raise InputError(f"Cannot write {self._path} ({error.strerror}); name another file.") from error
