"""Example requests for the API's reference, made from its OpenAPI description."""

import json
import re
import shlex
from typing import Any
from urllib.parse import urlencode

# By the name of a parameter or key. An optional one is shown only if it is here.
_VALUES: dict[str, Any] = {
    "q": "monitor",
    "query": "27-inch monitors",
    "addresses": "https://shop.example",
    "item": "2x desk lamp",
    "name": "office",
    "url": "https://shop.example/monitors",
    "below": "199.99",
    "region": "Windsor",
    "column": "price",
    "value": "19.99",
    "other_id": 2,
}
_BY_TYPE: dict[str, Any] = {"integer": 1, "number": 1.5, "boolean": True, "string": "text", "object": {}}


def _value(name: str, schema: dict[str, Any]) -> Any:
    schema = schema.get("anyOf", [schema])[0]
    if schema.get("type") == "array":
        return [_value(name, schema["items"])]
    return _VALUES.get(name) or schema.get("enum", [_BY_TYPE.get(schema.get("type", ""))])[0]


def example_request(base: str, method: str, path: str, operation: dict[str, Any], schemas: dict[str, Any]) -> str:
    """A curl command with what the operation requires, and its most telling options."""
    given = {
        each["name"]: _value(each["name"], each["schema"])
        for each in operation.get("parameters", ())
        if each.get("required") or (each["name"] in _VALUES and each["name"] != "region")
    }
    address = base + re.sub(r"{(\w+)}", lambda found: str(given.pop(found[1])), path)
    words = ["curl", *(["-X", method] if method != "GET" else ()), f"{address}?{urlencode(given, True)}".rstrip("?")]
    for media_type, content in operation.get("requestBody", {}).get("content", {}).items():
        body = schemas.get(content["schema"].get("$ref", "").rpartition("/")[2], {})
        fields = {
            name: _value(name, schema)
            for name, schema in body.get("properties", {}).items()
            if name in body.get("required", ()) or name in _VALUES
        }
        if media_type.endswith("json"):
            words += ["--json", json.dumps(fields)]
        else:
            words += [
                word
                for name in fields
                for word in ("-F", f"{name}={'@prices.csv' if name == 'file' else fields[name]}")
            ]
    return shlex.join(words)
