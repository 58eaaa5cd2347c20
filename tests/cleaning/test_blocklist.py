import pytest

from webominer.cleaning.blocklist import Blocklist
from webominer.document import parse
from webominer.model import InputError

PAGE = """<a id=link href="https://go.Pests.example/win?id=1">Win</a><a id=similar href="https://notpests.example/">No</a>
<img id=banner src="https://cdn.example/banners/a.gif"><img id=own src="/banners/b.png">
<div id=box class=promo>Offer</div>"""


def blocked(content):
    blocklist, document = Blocklist(), parse(PAGE, "https://www.shop.example/")
    blocklist.add(content if isinstance(content, bytes) else content.encode(), "list.txt")
    return " ".join(sorted({document.tree.attr(node, "id") for node in blocklist.blocked(document)}))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("# hosts\n127.0.0.1 localhost\n::1 localhost\n0.0.0.0 other.example pests.example # why", "link"),
        ("\ufeff0.0.0.0\tPESTS.example\r\n\r\n", "link"),
        ("pests.example".encode("utf-16"), "link"),
        ("*.pests.example\nhttps://cdn.example/", "banner link"),
        ("[Adblock Plus 2.0]\n! Title: mine\n||pests.example^", "link"),
        ("||pests.example/lose", ""),
        ("|https://cdn.*.gif|", "banner"),
        ("/banners/*", "banner own"),
        ("/banners/*$third-party", "banner"),
        ("/banners/*$image,domain=shop.example\n@@||cdn.example^", "own"),
        ("/banners/*$domain=~shop.example", ""),
        ("||cdn.example^$script", ""),
        ("##.promo", "box"),
        ("###box", "box"),
        ("other.example##.promo", ""),
        ("##.promo\nshop.example#@#.promo", ""),
        ("##div:-abp-has(x)\nshop.example#?#.promo:has-text(Offer)\n/ban{1,2}ers/", ""),
    ],
)
def test_what_a_list_blocks(content, expected):
    assert blocked(content) == expected


@pytest.mark.parametrize("content", ["", "# nothing", PAGE, "Just some words\non two lines", b"\x89PNG\r\n\x1a\n\0\0"])
def test_another_kind_of_file_is_refused(content):
    with pytest.raises(InputError, match="not a list of hosts"):
        blocked(content)


def test_the_command_removes_what_its_lists_name(run, tmp_path):
    (tmp_path / "hosts").write_text("0.0.0.0 cdn.example")
    (tmp_path / "easylist.txt").write_text("##.promo")
    out = run("clean", "-", "--blocklist", "hosts", "--blocklist", "easylist.txt", stdin=PAGE.encode()).out
    assert ["a.gif" in out, "Offer" in out, "b.png" in out] == [False, False, True]
