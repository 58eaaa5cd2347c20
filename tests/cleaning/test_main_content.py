import math
from datetime import date

import pytest

import webominer
from webominer.model.forest import Forest

SENTENCES = [
    "Sourdough rises slowly because wild yeast works at its own pace, and the wait is what gives the loaf its flavour.",
    "Feed the starter the evening before you bake, so that it is at its most active when it meets the flour and water.",
    "A cold night in the refrigerator firms the dough, which makes it much easier to score cleanly in the morning.",
    "Let the loaf cool on a rack for at least an hour, because the crumb goes on setting after it has left the oven.",
]
MENU = "<ul>" + "".join(f"<li><a href=/{word}>{word}</a>" for word in ("Home", "Recipes", "About", "Contact")) + "</ul>"
ARTICLE = f"""<h1>Baking sourdough</h1><p>{SENTENCES[0]}<p>{SENTENCES[1]}
<h2>What you need</h2><ul><li>Flour<li>Water<li>Salt</ul>
<div class="ad"><a href="https://ad.doubleclick.net/x"><img src="/banner.png">Win a free oven today</a></div>
<p>{SENTENCES[2]}</p><img src="loaf.jpg" alt="A loaf">
<table><tr><th>Step<th>Hours<tr><td>Rise<td>4</table>
<p>{SENTENCES[3]}<pre><code>water = 0.7 * flour\n  salt = 0.02 * flour</code></pre>"""
NOTICE = "We use cookies to improve your experience. By continuing you accept our privacy policy and terms of use."
PAGES = {
    "landmarks": f"<header><nav>{MENU}</nav></header><main><article>{ARTICLE}</article></main>"
    f"<aside><h3>Popular posts</h3>{MENU}</aside><footer><p>{NOTICE}</footer>",
    "class names": f"<div class=menu>{MENU}</div><div class=post>{ARTICLE}</div>"
    f"<div class=sidebar><h3>Popular posts</h3>{MENU}</div><div class=footer><p>{NOTICE}</div>",
    "no hints": f"<div>{MENU}</div><div>{ARTICLE}</div><div><h3>Popular posts</h3>{MENU}</div><div>{NOTICE}</div>",
    "a layout table": f"<table><tr><td>{MENU}<td>{ARTICLE}<td><h3>Popular posts</h3>{MENU}</table>© 2024",
}


@pytest.mark.parametrize("page", PAGES)
def test_an_article_keeps_its_structure_and_loses_its_surroundings(page):
    content = webominer.main_content(PAGES[page], url="https://bread.example/blog/")
    assert content.markdown.split("\n\n") == [
        "# Baking sourdough",
        *SENTENCES[:2],
        "## What you need",
        "- Flour\n- Water\n- Salt",
        SENTENCES[2],
        "![A loaf](https://bread.example/blog/loaf.jpg)",
        "| Step | Hours |\n| --- | --- |\n| Rise | 4 |",
        SENTENCES[3],
        "```\nwater = 0.7 * flour\n  salt = 0.02 * flour\n```",
    ]
    assert content.text.startswith(f"Baking sourdough\n\n{SENTENCES[0]}")
    assert content.html.startswith("<h1>Baking sourdough</h1>")


def test_a_shop_list_keeps_every_name_and_price():
    card = (
        "<div class=c><a href=/p{0}><img src=/{0}.jpg>Lamp model {0}</a><div>${0}9.00</div><button>Add</button></div>"
    )
    cards = "".join(map(card.format, range(1, 9)))
    text = webominer.main_content(f"<nav>{MENU}</nav><h1>Lamps</h1><div>{cards}</div><footer>{NOTICE}</footer>").text
    assert " ".join(text.split()) == "Lamps " + " ".join(f"Lamp model {n} ${n}9.00" for n in range(1, 9))


def test_a_thread_keeps_every_post():
    post = "<div class=post><a class=user href=/u>baker{}</a><div class=body><p>{}</div><a href=/r>Reply</a></div>"
    posts = "".join(post.format(*pair) for pair in enumerate(SENTENCES))
    text = webominer.main_content(f"<div class=menu>{MENU}</div><h1>Flat loaf?</h1><div>{posts}</div>").text
    assert all(sentence in text for sentence in SENTENCES)
    assert "Recipes" not in text


def test_a_folded_section_is_content_but_a_hidden_scrap_is_not():
    hidden = f"<div id=more hidden><p>{SENTENCES[2]}</div><p hidden>{SENTENCES[3]}<p class=a hidden>Only $1 today."
    text = webominer.main_content(f"<article><p>{SENTENCES[0]}<p>{SENTENCES[1]}</p>{hidden}</article>").text
    assert text.split("\n\n") == SENTENCES[:3]


def test_a_page_that_is_hidden_until_its_scripts_run_is_read():
    html = f"<body style='display: none'><p>{SENTENCES[0]}<p>{SENTENCES[1]}"
    assert webominer.main_content(html).text.split("\n\n") == SENTENCES[:2]


def test_a_language_that_the_scorer_never_saw():
    paragraphs = [
        f"天然酵母のパンはゆっくり発酵するので、時間をかけるほど味わいが深くなります。第{n}の手順を守りましょう。" * 2
        for n in range(3)
    ]
    menu = "".join(f"<a href=/{n}>メニュー{n}</a> " for n in range(6))
    html = f"<div>{menu}</div><div><h1>パン</h1><p>{'<p>'.join(paragraphs)}</div><div>{menu}</div>"
    assert webominer.main_content(html).text.split("\n\n") == ["パン", *paragraphs]


@pytest.mark.parametrize(
    ("html", "text"),
    [
        ("<p>Hello</p>", "Hello"),
        ("<img src=a.png>", ""),
        ("<nav><p>Only this</nav>", "Only this"),
        ("<div>" * 5000 + "x", "x"),
    ],
    ids=["one word", "no text", "only a menu", "deep"],
)
def test_next_to_nothing(html, text):
    assert webominer.main_content(html).text == text


LINKED = """<script type="application/ld+json">{"@graph": [{"@type": "Person", "@id": "#a", "name": "Ada Baker"},
{"@type": "BlogPosting", "headline": "Bread &amp; salt", "author": {"@id": "#a"},
"datePublished": "2024-03-05T23:00-05:00"}]}</script>"""


@pytest.mark.parametrize(
    "head",
    [
        LINKED,
        '<title>Bread &amp; salt | Blog</title><meta name=author content="Ada Baker">'
        '<meta property=article:published_time content="2024-03-05T08:00:00Z">',
        '<header><h1><a href="/">Blog</a></h1></header><h1>Bread &amp; salt</h1><p>By Ada Baker on March 5, 2024</p>',
        "<h1>Bread &amp; salt</h1><p>By <a href=/ada>Ada Baker</a> <time datetime=2024-03-05>Tuesday</time></p>",
        '<html lang=de><h1>Bread &amp; salt</h1><span class="author">Ada Baker</span> <span>5. März 2024</span>',
    ],
    ids=["JSON-LD", "meta", "words", "time", "class"],
)
def test_title_author_and_date(head):
    content = webominer.main_content(f"{head}<p>{SENTENCES[0]}")
    assert (content.title, content.author, content.date) == ("Bread & salt", "Ada Baker", date(2024, 3, 5))


def test_no_byline_is_made_up():
    content = webominer.main_content(f"<p>By Monday the dough is ready.<p>{SENTENCES[0]}<footer>© 1 May 2024</footer>")
    assert (content.title, content.author, content.date) == (None, None, None)


def test_the_forest_adds_up_the_leaves_that_each_passage_reaches():
    trees = [["size", 1.5, 10, ["links", 0, 20, 255]], ["size", 5, 0, 1]]
    forest, sizes, links = Forest(trees, bias=-1, step=0.01), [1, 5, 6], [9, 0, 1]
    one_by_one = [forest.probability({"size": size, "links": count}) for size, count in zip(sizes, links, strict=True)]
    assert forest.probabilities({"size": sizes, "links": links}, 3) == one_by_one
    assert [round(math.log(chance / (1 - chance)), 6) for chance in one_by_one] == [-0.9, -0.8, 1.56]
