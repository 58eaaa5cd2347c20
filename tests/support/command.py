"""Running the command line as a user does."""

import io
import os
import sys
from dataclasses import dataclass

import pytest

from webominer.cli import main


@dataclass
class Result:
    code: int
    out: str
    err: str


@pytest.fixture
def run(capsys, monkeypatch, tmp_path):
    """Run `webominer ARGS…` in this process, in an empty folder."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("WEBOMINER_DB", raising=False)
    monkeypatch.setenv("COLUMNS", "160")

    def call(*args, stdin=b""):
        capsys.readouterr()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin)))
        with pytest.raises(SystemExit) as stop:
            main([str(arg) for arg in args])
        return Result(stop.value.code or 0, *capsys.readouterr())

    return call


def missing(reason):
    """Skip a test whose browser or server is not installed; in CI that is a failure."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
