import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.crawling import goods, list_page


def extract_into(stdout, format):
    command = [sys.executable, "-m", "webominer", "extract", "-", "--url", "https://shop.example/", "--format", format]
    page = list_page(goods("lamp"))
    return subprocess.run(command, input=page, text=True, stdout=stdout, stderr=subprocess.PIPE, check=False)


@pytest.mark.parametrize("format", ["csv", "xlsx", "parquet"])
def test_a_closed_pipe_is_no_failure(format):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "wb") as pipe:
        done = extract_into(pipe, format)
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("format", ["json", "xlsx"])
def test_a_full_disk_gets_one_sentence(format):
    with Path("/dev/full").open("wb") as full:
        done = extract_into(full, format)
    assert (done.returncode, done.stderr.count("\n")) == (1, 1)
    assert "No space left" in done.stderr
