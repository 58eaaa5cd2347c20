"""The thesis's experiment: a page with every tuple type, on which each tuple is found with its type and no other."""

import webominer
from tests.mining.pages import NAMES, grid, mined
from webominer.model import Ad, Form, FormField, Link, LinkList, Media, Singleton, TextBlock

SHOP = "https://shop.example.com"
ABOUT = "Every pan is tinned by hand in our own workshop, and checked before it is packed."
RETURNS = "Unused goods may be sent back within thirty days, at our expense."
PAGE = f"""
<header>
  <a href="/"><img src="/logo.png" alt="Example Shop"></a>
  <form action="/search"><input name="q" placeholder="Search"><select name="in"><option value="all">All
    <option value="pans" selected>Pans</select><input type="hidden" name="v" value="2"><button>Go</button></form>
  <nav aria-label="Main"><a href="/new">New</a> | <a href="/sale">Sale</a> | <a href="/help">Help</a></nav>
</header>
<main>
  <div><h2>Brands</h2><ul>
    <li><a href="/b/hearth">Hearth</a></li>
    <li><a href="/b/ember"><img src="/b/ember.png" alt="Ember"></a></li>
    <li><a href="/b/kiln">Kiln</a></li>
  </ul></div>
  <div><a href="https://tea.example.org/"><img src="https://tea.example.org/b.png" width="728" height="90" alt="Tea"></a></div>
  <h1>Kitchen</h1>
  {grid(4)}
  <div class="advert"><a href="/out/9">Visit the knife fair</a></div>
  <section><h2>About our pans</h2><p>{ABOUT}</p></section>
  <section><h2>Returns</h2><p>Unused goods may be <a href="/returns">sent back</a> within thirty days, at our expense.</p></section>
</main>
<footer><h4>Company</h4><ul><li><a href="/jobs">Jobs</a></li><li><a href="/press">Press</a></li></ul></footer>
"""


def links(*pairs):
    return tuple(Link(text, SHOP + path, *(SHOP + image for image in images)) for text, path, *images in pairs)


def test_each_tuple_is_found_with_its_type_and_no_other():
    page = webominer.extract(PAGE, url=f"{SHOP}/kitchen")
    assert page.kind == "product_list"
    assert [product.name for product in page.products] == NAMES[:4]
    assert page.lists == (
        LinkList("header", "Main", links(("New", "/new"), ("Sale", "/sale"), ("Help", "/help"))),
        LinkList(
            "body", "Brands", links(("Hearth", "/b/hearth"), ("Ember", "/b/ember", "/b/ember.png"), ("Kiln", "/b/kiln"))
        ),
        LinkList("foot", "Company", links(("Jobs", "/jobs"), ("Press", "/press"))),
    )
    fields = (
        FormField("q", "text", "Search"),
        FormField("in", "select", None, "pans", ("all", "pans")),
        FormField("v", "hidden", None, "2"),
        FormField(None, "submit", "Go"),
    )
    assert page.forms == (Form("header", f"{SHOP}/search", "GET", fields),)
    assert page.texts == (TextBlock("body", "About our pans", ABOUT), TextBlock("body", "Returns", RETURNS))
    assert page.ads == (
        Ad("body", "https://tea.example.org/", "https://tea.example.org/b.png", "Tea"),
        Ad("body", f"{SHOP}/out/9", None, "Visit the knife fair"),
    )
    assert page.singletons == (Singleton("header", "Example Shop", f"{SHOP}/", f"{SHOP}/logo.png"),)
    assert page.related_products == page.media == page.warnings == ()


def test_a_list_without_list_markup_may_mix_text_and_image_links():
    page = mined(
        '<div><b>Shop by room</b><br><a href="/a">Hall</a><br><a href="/b"><img src="/b.png" alt="Bath"></a><br><a href="/c">Den</a></div>'
    )
    assert page.lists[1] == LinkList(
        "body", "Shop by room", links(("Hall", "/a"), ("Bath", "/b", "/b.png"), ("Den", "/c"))
    )


def test_a_submenu_is_headed_by_its_entry():
    page = mined(
        '<ul><li><a href="/k">Kitchen</a><ul><li><a href="/p">Pans</a><li><a href="/q">Pots</a></ul><li><a href="/g">Garden</a></ul>'
    )
    assert [(found.heading, [link.text for link in found.links]) for found in page.lists[1:]] == [
        (None, ["Kitchen", "Garden"]),
        ("Kitchen", ["Pans", "Pots"]),
    ]


def test_a_form_gives_what_it_would_send():
    form = mined(
        '<form method="post"><label>Mail <input type="email" name="m"></label><input type="checkbox" name="ok" checked><input type="radio" name="r" value="x"></form>'
    ).forms[0]
    assert (form.method, form.action) == ("POST", "https://shop.example.com/c/home")
    assert [(field.name, field.label, field.value) for field in form.fields] == [
        ("m", "Mail", None),
        ("ok", None, "on"),
        ("r", None, None),
    ]


def test_media_and_ad_frames():
    page = mined(
        '<video title="Tinning"><source src="/t.mp4"></video><iframe src="https://x.doubleclick.net/f"></iframe>'
    )
    assert page.media == (Media("body", "video", f"{SHOP}/t.mp4", "Tinning"),)
    assert [ad.url for ad in page.ads] == ["https://x.doubleclick.net/f"]
