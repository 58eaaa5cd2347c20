"""Each rule of VIPS, in Chromium, on a page made for it."""

import pytest

from webominer.vision.blocks import DEFAULT_GRANULARITY
from webominer.vision.vips import segment


def p(name, style=""):
    return f'<p style="{style}">{name} {"and some more words to fill the line " * 8}</p>'


def names(block):
    """The block tree as nested lists, with an undivided block as the first words of its paragraphs."""
    if block.children:
        return [names(child) for child in block.children]
    return " ".join(line.split()[0] for line in block.text.splitlines())


@pytest.fixture
def blocks(layout_of):
    return lambda html, granularity=DEFAULT_GRANULARITY: segment(layout_of(html)).pruned(granularity)


@pytest.mark.parametrize(
    ("cue", "html"),
    [
        ("rule", f'{p("a")}{p("b")}<hr style="margin: 0">{p("c")}{p("d")}'),
        ("rule", f'{p("a")}{p("b")}<div style="height: 2px; background: grey"></div>{p("c")}{p("d")}'),
        ("border", p("a") + p("b", "border-bottom: 1px solid") + p("c") + p("d")),
        ("background", p("a", "background: pink") + p("b", "background: pink") + p("c") + p("d")),
        ("gap", p("a") + p("b", "margin-bottom: 80px") + p("c") + p("d")),
        ("larger font", p("a") + p("b") + p("c", "font-size: 28px; line-height: 32px") + p("d")),
        ("landmark", f"{p('a')}{p('b')}<footer>{p('c')}{p('d')}</footer>"),
    ],
)
def test_a_cue_parts_paragraphs_that_are_otherwise_alike(blocks, cue, html):
    root = blocks(html, granularity=1)
    assert names(root) == ["a b", "c d"]
    [separator] = root.separators
    assert separator.direction == "horizontal"
    assert cue in separator.cues


@pytest.mark.parametrize(
    ("cue", "html"),
    [
        ("panel", p("a") + p("b", "background: pink") + p("c", "background: pink")),
        ("other font", p("a") + p("b") + p("c", "font-size: 15px")),
        ("other structure", p("a") + p("b") + p("c").replace("p>", "div>").replace("<p", "<div")),
    ],
)
def test_a_light_cue_adds_to_the_weight_of_a_separator(blocks, cue, html):
    def last_separator(html):
        found = [separator for block in blocks(html, granularity=10).walk() for separator in block.separators]
        return max(found, key=lambda separator: separator.start)

    plain, marked = last_separator(p("a") + p("b") + p("c")), last_separator(html)
    assert set(marked.cues) - set(plain.cues) == {cue}
    assert marked.weight > plain.weight


def test_a_heading_stays_with_the_text_under_it(blocks):
    heading = '<p style="font-size: 28px; margin-bottom: 30px">b</p>'
    root = blocks(heading + p("c", "margin-bottom: 30px") + p("d"), granularity=10)
    assert names(root) == [["b", "c"], "d"]
    assert "under a heading" in root.children[0].separators[0].cues


def test_tall_columns_part_more_than_the_cells_of_a_bar(blocks):
    def separator(height):
        cells = f"<div style='width: 300px; height: {height}px; background: pink'>a</div><div>b</div>"
        return blocks(f"<div style='display: flex; gap: 20px'>{cells}</div>").separators[0]

    bar, columns = separator(40), separator(400)
    assert set(columns.cues) - set(bar.cues) == {"columns"}
    assert columns.weight > bar.weight


def test_without_a_cue_paragraphs_stay_together(blocks):
    root = blocks(f"<div>{p('a')}{p('b')}{p('c')}</div><hr>{p('d')}")
    assert names(root) == ["a b c", "d"]
    assert root.children[0].coherence > root.coherence


def test_a_child_with_another_background_divides_its_parent(blocks):
    def page(colour):
        child = p("b", f"background: {colour}; margin: 12px 0")
        return f"<div style='background: white'>{p('a')}{child}</div><hr>{p('c')}"

    assert names(blocks(page("gold"))) == [["a", "b"], "c"]
    assert names(blocks(page("white"))) == ["a b", "c"]


def test_lighter_separators_are_merged_first(blocks):
    root = blocks(p("a", "margin-bottom: 30px") + p("b", "margin-bottom: 150px") + p("c") + p("d"), granularity=10)
    assert names(root) == [["a", "b"], ["c", "d"]]
    weights = [block.separators[0].weight for block in (root, *root.children)]
    assert weights == sorted(set(weights), reverse=True)


def test_separators_cross_no_block_and_coherence_rises_with_depth(blocks):
    side = f"<aside style='width: 300px; height: 300px'>{p('b')}</aside>"
    root = blocks(f"<h1>a</h1><div style='display: flex; gap: 30px'>{side}<div>{p('c')}<hr>{p('d')}</div></div>", 10)
    assert names(root) == ["a", ["b", ["c", "d"]]]
    assert root.children[1].separators[0].direction == "vertical"
    for block in root.walk():
        for child in block.children:
            assert child.coherence >= block.coherence
            for separator in block.separators:
                near, far = child.rectangle[separator.direction == "horizontal" :: 2]
                assert far <= separator.start + 3 or near >= separator.end


def test_granularity_sets_how_far_the_page_is_divided(layout_of):
    root = segment(layout_of(f"{p('a')}{p('b')}<hr>{p('c')}<hr style='margin: 200px'>{p('d')}"))
    assert names(root.pruned(1)) == ["a b c", "d"]
    assert names(root.pruned(7)) == [["a b", "c"], "d"]
    assert names(root.pruned(10)) == [[["a", "b"], "c"], "d"]


def test_blocks_follow_the_css_order_not_the_dom_order(blocks):
    html = p("c", "order: 3") + p("a", "order: 1") + p("d", "order: 4") + p("b", "order: 2; margin-bottom: 90px")
    assert names(blocks(f"<div style='display: flex; flex-direction: column'>{html}</div>")) == ["a b", "c d"]


def test_running_text_is_never_divided(blocks):
    root = blocks("<p>One <b>bold</b> <a href=/>link</a>, <big>$12</big><sup>99</sup></p><p>Plain</p>", granularity=10)
    assert [(block.text, block.coherence) for block in root.children] == [("One bold link, $12 99", 9), ("Plain", 10)]


def test_a_grid_is_divided_into_cards_and_a_card_is_too_small_to_divide(blocks):
    card = "<div style='background: #eee; height: 300px'><h3>{}</h3><p style='background: red'>Buy</p></div>"
    cards = "".join(map(card.format, "abcdefgh"))
    root = blocks(f"<div style='display: grid; grid-template-columns: repeat(4, 1fr); gap: 24px'>{cards}</div>")
    assert names(root) == [f"{name} Buy" for name in "abcdefgh"]


def test_a_list_of_records_is_parted_from_the_text_around_it(blocks):
    rows = "".join(f"<div>{p(name)}{p('more')}</div>" for name in "bcd")
    assert names(blocks(f"{p('a')}{rows}{p('e')}", granularity=1)) == ["a", "b more c more d more", "e"]


def test_table_cells_that_lay_out_a_page_are_its_columns(blocks):
    root = blocks(f"<table><tr><td bgcolor=silver width=200>{p('a')}<td valign=top>{p('b')}{p('c')}</table>")
    assert names(root) == ["a", "b c"]


def test_what_cannot_be_seen_is_no_block(blocks):
    styles = ["display: none", "visibility: hidden", "opacity: 0", "position: absolute; left: -9999px"]
    styles += ["height: 0; overflow: hidden", "position: absolute; opacity: 0; transition: opacity 1s"]
    assert names(blocks(p("a") + "".join(p("x", style) for style in styles) + "<hr>" + p("b"))) == ["a", "b"]


def test_an_overlay_does_not_hide_the_separators_under_it(blocks):
    banner = p("cookies", "position: fixed; top: 20px; height: 80px; background: black")
    assert names(blocks(f"{banner}{p('a')}<hr>{p('b')}")) == [["a", "b"], "cookies"]


def test_a_blank_page_is_one_empty_block(blocks):
    assert names(blocks("<div></div>")) == ""
