from hypothesis import given
from hypothesis import strategies as st

import webominer
from tests.support.lists import discography, page, paper_list
from webominer.document import parse
from webominer.mining.records.fields import FieldReader
from webominer.mining.records.table import read_table
from webominer.model.schema import TableColumn
from webominer.wrappers.automaton import accepts
from webominer.wrappers.induction import extend, induce
from webominer.wrappers.reading import Extraction, spell_records
from webominer.wrappers.wrapper import from_json, to_json

words = st.sampled_from(["Oak desk", "Lamp", "2010", "$9.99", "3:41", "5 May 2011", "Year:", "4 votes", "東京"])
leaves = st.builds(
    str.format,
    st.sampled_from(
        [
            "<span>{}</span>",
            '<p class="note">{}</p>',
            '<h3><a href="/a">{}</a></h3>',
            '<del>{}</del><img src="/i.png">',
            "<p><b>By:</b> {}</p>",
        ]
    ),
    words,
)
loops = st.lists(st.lists(leaves, min_size=1, max_size=2).map("".join), min_size=1, max_size=4).map(
    lambda items: "<ol>" + "".join(f"<li>{item}</li>" for item in items) + "</ol>"
)
records = st.lists(leaves | loops, max_size=5).map(lambda parts: f"<article><h2>A title</h2>{''.join(parts)}</article>")
pages = st.lists(records, min_size=1, max_size=5)


def spans_of(blocks):
    document = parse(f"<div>{''.join(blocks)}</div>")
    return document, [(node, document.tree.end[node]) for node in document.tree.find("article")]


@given(pages, st.lists(pages, max_size=2))
def test_every_record_that_refined_an_automaton_is_accepted_before_and_after_saving(first, others):
    table = read_table(*spans_of(first))
    wrapper, seen = induce(table, "records"), list(table.records)
    for blocks in others:
        reader = FieldReader(*spans_of(blocks), wrapper.texture)
        spelled = spell_records(wrapper, reader)
        wrapper = extend(wrapper, Extraction(reader, reader.spans, spelled, {}, {}, []))
        seen += spelled
    saved = from_json(to_json(wrapper))
    assert saved == wrapper
    assert all(accepts(each.automaton, record) for each in (wrapper, saved) for record in seen)


def test_a_record_with_a_field_too_few_or_too_many_is_not_accepted():
    blocks = ["<h2>A</h2><p>B</p>", "<h2>A</h2><p>B</p>", "<h2>A</h2>", "<h2>A</h2><p>B</p><h5>C</h5>"]
    document, spans = spans_of(f"<article>{block}</article>" for block in blocks)
    wrapper = induce(read_table(document, spans[:2]), "records")
    spelled = spell_records(wrapper, FieldReader(document, spans))
    assert [accepts(wrapper.automaton, record) for record in spelled] == [True, True, False, False]


def test_the_pattern_shows_what_is_optional_and_what_repeats():
    items = "".join(
        f'<li><img src="/{n}.jpg"><a class="name" href="/{n}">Garden chair {n}</a>{"<p>Folds flat</p>" * (n % 2)}<ul>'
        + "".join(f"<li>${n}{size}.00</li>" for size in range(n % 3 + 1))
        + "</ul></li>"
        for n in range(1, 7)
    )
    assert webominer.learn(page(f"<ul>{items}</ul>")).pattern == "image link(name) text(label)? price+"


def test_optional_is_nullable_and_a_loop_is_a_child_table():
    schema = webominer.learn(paper_list(extra=lambda title: "<i>2011-05-04</i>" * ("survey" in title))).schema
    assert TableColumn("year", "integer", nullable=False) in schema.columns
    assert TableColumn("date", "date", nullable=True) in schema.columns
    assert [child.name for child in schema.children] == ["author"]
    (songs,) = webominer.learn(discography()).schema.children
    assert songs.columns == (TableColumn("song", "text", False), TableColumn("duration", "duration", False))
