"""The data that passes between packages, and the error types."""

from webominer.model.errors import FieldError, InputError, MissingExtraError, NotFoundError, UsageError, WebOMinerError
from webominer.model.objects import ContentObject, ObjectKind, Zone
from webominer.model.page import Capture, Obstacle, Page, PageKind
from webominer.model.product import MAX_AMOUNT, Availability, Condition, Product, Review
from webominer.model.records import Cell, Column, ColumnType, RecordSet
from webominer.model.tuples import Ad, Form, FormField, Link, LinkList, Media, Singleton, TextBlock

__all__ = [
    "MAX_AMOUNT",
    "Ad",
    "Availability",
    "Capture",
    "Cell",
    "Column",
    "ColumnType",
    "Condition",
    "ContentObject",
    "FieldError",
    "Form",
    "FormField",
    "InputError",
    "Link",
    "LinkList",
    "Media",
    "MissingExtraError",
    "NotFoundError",
    "ObjectKind",
    "Obstacle",
    "Page",
    "PageKind",
    "Product",
    "RecordSet",
    "Review",
    "Singleton",
    "TextBlock",
    "UsageError",
    "WebOMinerError",
    "Zone",
]
