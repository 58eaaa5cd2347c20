from tests.simulation.simulation import simulate


def test_a_week_of_three_shops_breaks_no_rule(sqlite_db, monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")

    tally = simulate(sqlite_db, seed=4, days=7, kills=0)  # where a kill falls depends on timing

    assert all(tally[kind] for kind in ("price_drop", "new", "gone"))
