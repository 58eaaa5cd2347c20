"""The API's reference, drawn from its OpenAPI description."""

from collections import defaultdict

from fastapi import APIRouter, Request, Response

from webominer.web.examples import example_request
from webominer.web.rendering import render

router = APIRouter()


@router.get("/docs")
def reference(request: Request) -> Response:
    description = request.app.openapi()
    topics, schemas = defaultdict(list), description["components"]["schemas"]
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            example = example_request(str(request.base_url).rstrip("/"), method.upper(), path, operation, schemas)
            topics[operation["tags"][0]].append((method.upper(), path, operation, example))
    return render(request, "reference", about=description["info"], topics=topics, schemas=schemas)
