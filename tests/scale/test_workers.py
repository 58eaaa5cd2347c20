import multiprocessing
import os
from pathlib import Path

import pytest

from tests.support.archives import contents, record, season, write_archive
from tests.support.crawling import goods, list_page
from webominer.api.loading import LoadOptions, load


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    return write_archive(tmp_path_factory.mktemp("season") / "season.warc.gz", season(12))


@pytest.fixture(scope="module")
def expected(archive):
    load(archive.with_name("alone.db"), [archive], LoadOptions(), print)
    return contents(archive.with_name("alone.db"))


def test_workers_make_the_warehouse_that_one_process_does_though_one_is_killed(archive, expected, tmp_path):
    def kill_one(progress):
        if progress.pages == 5:
            multiprocessing.active_children()[0].kill()

    result = load(tmp_path / "two.db", [archive], LoadOptions(workers=2), print, kill_one)

    assert not result.failures
    assert len(expected["fetches"]) == 36
    assert len(expected["wrappers"]) > 3, "the sites were to change while they are read"
    assert contents(tmp_path / "two.db") == expected
    assert not multiprocessing.active_children()


def test_a_folder_on_every_core(run):
    for n in range(3):
        Path(f"{n}.html").write_text(f'<link rel="canonical" href="https://{n}.example/">{list_page(goods("lamp"))}')
    Path("empty.html").touch()

    result = run("load", os.curdir, "--workers", 0)

    assert (result.code, result.err.count("4 offers, 4 new")) == (3, 3)


def interrupt(db, archive, after):
    def press_ctrl_c(progress):
        if progress.pages > after:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        load(db, [archive], LoadOptions(), print, press_ctrl_c)


def test_an_interrupted_load_resumes_and_a_finished_one_mines_afresh(run, db, archive):
    interrupt(db, archive, after=10)
    resumed = run("load", archive, "--db", db).err
    stored = contents(db)
    interrupt(db, archive, after=4)
    again = run("load", archive, "--db", db).err

    assert "before the interruption: 10." in resumed
    assert "mined: 26," in resumed
    assert (len(stored["fetches"]), len(stored["runs"])) == (36, 3)
    assert "mined: 32," in again
    assert len(contents(db)["sightings"]) == len(stored["sightings"]) == 12 * 11


def test_a_page_that_an_archive_holds_twice_is_no_sign_of_an_interruption(run):
    write_archive("shop.warc", [record("https://lumo.example/", list_page(goods("lamp")))] * 2)

    assert "Resumed" not in run("load", "shop.warc").err
    assert len(contents("webominer.db")["sightings"]) == 4
