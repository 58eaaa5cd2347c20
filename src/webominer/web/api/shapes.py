"""What all requests and answers of the API have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from pydantic import BaseModel, ConfigDict

from webominer.web.parameters import Window

Item = TypeVar("Item")


class Body(BaseModel):
    """A misspelt key is refused, not passed over."""

    model_config = ConfigDict(extra="forbid")


@dataclass(frozen=True)
class Items(Generic[Item]):
    """Some of `total` items. `remarks` say what a reader must know about them."""

    items: Sequence[Item]
    total: int
    remarks: Sequence[str] = ()


def within(window: Window, everything: Sequence[Item]) -> Items[Item]:
    return Items(everything[window.slice], len(everything))


@dataclass(frozen=True, slots=True)
class Problem:
    """`field` names the parameter or key at fault, where one is."""

    detail: str
    field: str | None = None
