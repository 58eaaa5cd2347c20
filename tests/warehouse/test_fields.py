from dataclasses import fields

from webominer.model import Product
from webominer.model.fields import HISTORY_FIELDS, OFFER_FIELDS
from webominer.warehouse.history.timeline import Interval, Sighting


def test_the_field_table_has_every_field_of_a_product_in_order():
    assert list(OFFER_FIELDS) == [field.name for field in fields(Product)]


def test_sightings_and_intervals_have_the_fields_with_a_history():
    for record in (Sighting, Interval):
        assert {field.name for field in fields(record)} >= set(HISTORY_FIELDS)
