"""The pages. None changes anything; one that takes `format` gives all its rows as a CSV or xlsx file instead."""

from fastapi import APIRouter

from webominer.web.pages import analysis, news, products, records, reference, selling, shopping, shops

router = APIRouter()
for topic in (news, products, shops, analysis, selling, records, shopping, reference):
    router.include_router(topic.router)
