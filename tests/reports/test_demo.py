import json


def test_the_demo_answers_both_questions_and_leaves_the_users_warehouse_alone(run, tmp_path, monkeypatch):
    monkeypatch.setenv("WEBOMINER_DB", "mine.db")
    result = run("demo", "--keep", "demo.db")
    assert (result.code, [path.name for path in tmp_path.glob("*.db")]) == (0, ["demo.db"])
    assert "made-up" in result.err
    _, prices, answer, history, basket, similar, shops, new_prices, *rest = result.out.split("$ webominer ")
    assert all(model in prices for model in ("S17D310", "S17P450", "S22F335", "S24F365"))
    assert "S17T700" not in prices
    assert "converted from €" in prices
    assert "(doubtful)" in prices
    assert "Buy now at Pixel Depot" in answer
    assert "Wait if you can" in answer
    assert "Bildschirmhaus" not in answer
    assert "Not observed" in history
    assert "at 2 shops" in basket and "The best single shop is Pixel Depot" in basket
    assert "same size: 24 inch" in similar and "recommended together by Pixel Depot" in similar
    assert shops.count(" yes ") == 6
    assert "2 to raise" in new_prices
    assert "2 rival offers are now under MAP" in "".join(rest)

    products = json.loads(run("compare", "--format", "json", "--db", "demo.db").out)
    assert (len(products), sum(len(product["offers"]) for product in products)) == (28, 73 + 24)
    assert run("demo", "--keep", "demo.db").code == 2
