"""Secrets, which are written `${NAME}` and read from the environment when they are used."""

import os
import re
from urllib.parse import quote

from webominer.model.errors import UsageError

SECRET = re.compile(r"\$\{(\w+)\}")


def secret(name: str) -> str:
    if name not in os.environ:
        raise UsageError(f"The environment variable {name} is not set; set it to the secret that is needed.")
    return os.environ[name]


def with_secrets(address: str) -> str:
    """An address with each `${NAME}` filled in. As a user, a password or a parameter, the value is percent-encoded."""

    def value(place: re.Match[str]) -> str:
        before, after = address[: place.start()].rpartition("://")[2], address[place.end() :]
        if "?" in before or re.match(r"[^/?]*@", after):
            return quote(secret(place[1]), safe="" if before else ":")  # one variable may hold user:password
        return secret(place[1])

    return SECRET.sub(value, address)
