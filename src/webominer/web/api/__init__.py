"""The JSON API. A route's first docstring line is its entry in the OpenAPI description."""

from fastapi import APIRouter

from webominer.web.api import (
    baskets,
    changes,
    crawls,
    discovery,
    position,
    previews,
    products,
    records,
    review,
    selling,
    shops,
    undos,
    watches,
)
from webominer.web.api.shapes import Problem

router = APIRouter(
    prefix="/api/v1", responses={"4XX": {"model": Problem, "description": "What is wrong, and the cure"}}
)
for topic in (
    products,
    changes,
    watches,
    shops,
    crawls,
    previews,
    position,
    selling,
    review,
    records,
    baskets,
    discovery,
    undos,
):
    router.include_router(topic.router)
