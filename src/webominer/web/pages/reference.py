"""The API's reference, drawn from its OpenAPI description."""

from collections import defaultdict

from fastapi import APIRouter, Request, Response

from webominer.web.rendering import render

router = APIRouter()


@router.get("/docs")
def reference(request: Request) -> Response:
    description = request.app.openapi()
    topics = defaultdict(list)
    for path, methods in description["paths"].items():
        for method, operation in methods.items():
            topics[operation["tags"][0]].append((method.upper(), path, operation))
    return render(
        request, "reference", about=description["info"], topics=topics, schemas=description["components"]["schemas"]
    )
