from urllib.parse import urljoin

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from webominer.document import Objects, facts, parse
from webominer.document.tree import outside
from webominer.model import InputError, UsageError


def test_scripts_comments_and_hidden_copies_are_not_text():
    tree = parse(
        "<p>Ac<b>me</b> <!-- c --><script>x</script><i hidden>copy</i>kettle</p><template>t</template><p>Red</p>"
    ).tree
    assert tree.text(0) == "Acme kettle Red"


def test_a_declared_shadow_tree_is_content():
    assert parse("<x-price><template shadowrootmode=open><b>$5</b></template></x-price>").tree.text(0) == "$5"


def test_content_objects_keep_a_text_whole_and_its_formatting_as_facts():
    document = parse(
        '<h2>Tin <em>whistle</em></h2><a href="/w">More</a><img src="w.png" alt="W"><hr><del>$12<sup>50</sup></del>'
        '<ul></ul><input name="q"><audio src="/w.mp3"></audio>',
        "https://example.com/",
    )
    objects = Objects(document).read(0)
    assert [(item.kind, item.text, item.url) for item in objects] == [
        ("text", "Tin whistle", None),
        ("link", "More", "https://example.com/w"),
        ("image", "W", "https://example.com/w.png"),
        ("separator", "", None),
        ("price", "$12.50", None),
        ("structure", "", None),
        ("form", "q", None),
        ("plugin", "", "https://example.com/w.mp3"),
    ]
    assert (objects[0].facts, objects[4].facts) == (facts.HEADING, facts.STRUCK)


def bar(word):
    return "".join(f'<a href="/{word}{at}">{word}</a> | ' for at in range(5))


@pytest.mark.parametrize(
    "html",
    [
        "<header>top</header><div><article><header>middle</header>{0}</article></div><footer>end</footer>",
        "<div>top</div><main>middle{0}</main><div>end</div>",
        '<div id="header">top</div><p>middle{0}</p><div id="footer">end</div>',
        f"<div>{bar('top')}</div><p>middle{{0}}</p><div>{bar('end')}</div>",
    ],
)
def test_zones(html):
    document = parse(html.format("<br>Some body text." * 20))
    zones = {document.tree.value[node]: document.zones.of(node) for node in document.tree.texts}
    assert (zones["top"], zones["middle"], zones["end"]) == ("header", "body", "foot")


@pytest.mark.parametrize(
    ("href", "expected"),
    [
        ("b?x=1", "https://example.com/base/b?x=1"),
        ("/a/../c", "https://example.com/c"),
        ("//cdn.example.com/i", "https://cdn.example.com/i"),
        (" java\nscript:go()", None),
        ("data:text/html,x", None),
        ("http://[broken", None),
        ("#top", None),
    ],
)
def test_only_web_addresses_become_links(href, expected):
    assert parse('<base href="/base/">x', "https://example.com/page").absolute(href) == expected


@pytest.mark.parametrize(
    "data",
    [
        '<meta charset="windows-1251"><p>Чайник</p>'.encode("cp1251"),
        "<p>Чайник</p>".encode("utf-16"),
        "<p>Чайник</p>".encode(),
    ],
)
def test_encodings(data):
    assert parse(data).tree.text(0) == "Чайник"


@pytest.mark.parametrize(
    ("data", "cause"), [(b"", "empty"), (" \n", "empty"), (b"%PDF-1.7", "PDF"), (bytes(99), "binary")]
)
def test_what_is_no_page_is_named(data, cause):
    with pytest.raises(InputError, match=cause):
        parse(data)


def test_an_address_must_be_whole():
    with pytest.raises(UsageError, match="https://"):
        parse("<p>x", "shop.example/pans")


def test_a_malformed_host_is_no_link_even_without_a_base():
    assert parse("x").absolute("http://[broken") is None


def test_deep_nesting_needs_no_recursion():
    assert parse("<div>" * 5000 + "deep").tree.text(0) == "deep"


_STEPS = st.lists(st.sampled_from(["a", "b.html", "é", ".", "..", "", "x;y", "%20", "c:d"]), min_size=1, max_size=4)


@settings(max_examples=400)
@given(
    st.sampled_from(["https://shop.example", "http://shop.example/a/b?page=2#top", "https://shop.example/a//b/"]),
    st.sampled_from(["", "//cdn.example/"]),
    _STEPS.map("/".join),
    st.sampled_from(["", "?", "?q=a/../b", "?q=1#part"]),
)
def test_relative_links_resolve_as_urljoin_has_them(base, host, path, query):
    href = host + path + query
    assume(host or (href and not href.startswith(("/", "c:"))))
    assert parse("x", base).absolute(href) == urljoin(base, href)


def test_outside_leaves_out_the_nodes_in_any_range():
    assert outside([1, 3, 4, 6, 8, 9, 12], [(8, 10), (2, 7), (3, 5)]) == [1, 12]
    assert outside([1, 2], []) == [1, 2]


def test_elements_are_found_by_their_class():
    tree = parse('<p class="crumbs wide">a</p><p>b</p><div class="crumb"><i class="x">c</i></div>').tree
    assert [tree.tag[node] for node in tree.classed(lambda name: "crumb" in name)] == ["p", "div"]
