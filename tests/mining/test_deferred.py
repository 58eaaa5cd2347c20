"""A page's record sets and other tuples are mined on first use, and nobody can tell."""

import copy
import dataclasses
import gc
import pickle

import pytest

import webominer
from webominer.document import Document
from webominer.mining import deferred
from webominer.model.page import amended

MENU = "<nav><ul>" + "".join(f"<li><a href='/c/{n}'>Aisle {n}</a>" for n in range(5)) + "</ul></nav>"
CARD = "<li><a href='/p/{0}'><img src='/{0}.jpg'><h3>Desk lamp {0}</h3></a><b>${0}.50</b>"
HTML = f"{MENU}<main><ul>{''.join(map(CARD.format, range(10, 24)))}</ul></main>"


def mined():
    return webominer.extract(HTML, "https://shop.example/lamps")


@pytest.mark.parametrize("copied", [dataclasses.replace, copy.copy, lambda page: pickle.loads(pickle.dumps(page))])
def test_a_copy_of_an_unused_page_is_whole(copied):
    page = copied(mined())
    assert (len(page.lists[0].links), len(page.record_sets[0].rows)) == (5, 14)
    assert page == mined()
    assert page.to_dict() == mined().to_dict()


def test_the_tuples_are_mined_once_and_only_when_used(monkeypatch):
    calls, find = [], deferred.find_tuples
    monkeypatch.setattr(deferred, "find_tuples", lambda *args, **named: calls.append(1) or find(*args, **named))
    page = amended(mined(), heading="Lamps", ads=("kept",))
    assert (page.kind, page.heading, page.ads, calls) == ("product_list", "Lamps", ("kept",), [])
    assert page.lists
    assert (page.forms, page.ads, calls) == ((), ("kept",), [1])
    assert not hasattr(page, "menus")


def test_pages_that_are_kept_do_not_keep_their_trees():
    def trees():
        gc.collect()
        return sum(type(one) is Document for one in gc.get_objects())

    before = trees()
    pages = [mined() for _ in range(10)]
    assert trees() <= before + 2
    assert pages[0] == pages[-1]
