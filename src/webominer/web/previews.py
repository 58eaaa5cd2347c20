"""The pages that users have previewed lately, each with the edits made to its wrapper."""

import secrets
import threading
from dataclasses import dataclass, field

from fastapi import HTTPException

from webominer.crawler.preview import Preview

_KEPT = 16  # a parsed page takes some tens of megabytes
_UNDO_STEPS = 50


@dataclass(slots=True)
class Draft:
    """`versions` ends with the current one. Hold `lock` to change it."""

    id: str
    versions: list[Preview]
    saved: Preview | None = None
    lock: threading.Lock = field(default_factory=threading.Lock)

    @property
    def current(self) -> Preview:
        return self.versions[-1]

    def advance(self, version: Preview) -> None:
        self.versions = [*self.versions[-_UNDO_STEPS:], version]


class Drafts:
    def __init__(self) -> None:
        self._drafts: dict[str, Draft] = {}  # the least recently used first
        self._lock = threading.Lock()

    def add(self, preview: Preview) -> Draft:
        draft = Draft(secrets.token_hex(8), [preview])
        with self._lock:
            self._drafts[draft.id] = draft
            if len(self._drafts) > _KEPT:
                del self._drafts[next(iter(self._drafts))]
        return draft

    def get(self, id: str) -> Draft:
        with self._lock:
            if not (draft := self._drafts.pop(id, None)):
                raise HTTPException(404, "This preview is no longer kept; paste the address again under Shops.")
            self._drafts[id] = draft
        return draft
