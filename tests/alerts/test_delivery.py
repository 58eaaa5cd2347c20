import json

import pytest

from tests.support.server import Reply
from webominer.alerts.delivery import check_targets, deliver_alerts, shown_target
from webominer.model import UsageError
from webominer.warehouse import Warehouse
from webominer.warehouse.alerts.outbox import raise_alert


@pytest.fixture
def outbox(sqlite_db):
    with Warehouse.open(sqlite_db) as warehouse:
        yield warehouse


def send(warehouse, targets, *bodies):
    with warehouse.write() as connection:
        for body in bodies:
            raise_alert(connection, "digest", "Prices", body, targets)
    return deliver_alerts(warehouse)


def received(server, key="message"):
    return [json.loads(asked.body)[key] for asked in server.log]


def test_a_long_digest_reaches_discord_in_parts_and_a_webhook_whole(outbox, serve, monkeypatch):
    discord, webhook = serve(lambda _: Reply(status=204)), serve(lambda _: Reply())
    monkeypatch.setattr("apprise.plugins.discord.NotifyDiscord.notify_url", discord.url)
    lines = [f"- Lamp {n} at lumo.example: $20.00 to $15.00" for n in range(70)]

    assert send(outbox, [f"discord://{'1' * 18}/{'t' * 64}", f"json://{webhook.host}"], "\n".join(lines)) == []

    parts = received(discord, "content")
    assert max(map(len, parts)) <= 2000
    assert [line for part in parts for line in part.splitlines() if line.startswith("- ")] == lines
    assert received(webhook) == ["\n".join(lines)]


@pytest.mark.parametrize("word", ["lamp", "電気スタンド"])
def test_ntfy_gets_no_more_bytes_than_it_takes(outbox, serve, word):
    ntfy = serve(lambda _: Reply("{}"))

    assert send(outbox, [f"ntfy://{ntfy.host}/prices"], f"{word}\n" * 1200) == []

    assert max(len(part.encode()) for part in received(ntfy)) <= 4096
    assert max(len(asked.body) for asked in ntfy.log) <= 8192
    assert "".join(received(ntfy)).count(word) == 1200


def test_refused_messages_do_not_hold_up_the_rest(warehouse, serve):
    hook = serve(lambda asked: Reply(status=400 if b"refused" in asked.body else 200))
    targets = [f"json://{hook.host}"]

    assert len(send(warehouse, targets, "refused", "first", *["refused"] * 6)) == 1
    assert len(send(warehouse, targets, "second")) == 1

    assert [message for message in received(hook) if message != "refused"] == ["first", "second"]


def test_a_service_that_is_down_is_tried_a_few_times_and_later_gets_all(outbox, serve):
    hook = serve(lambda _: Reply(status=500))
    send(outbox, [f"json://{hook.host}"], *"abcdefgh")
    assert len(hook.log) == 5

    hook.pages, hook.log = lambda _: Reply(), []
    assert (deliver_alerts(outbox), received(hook)) == ([], list("abcdefgh"))


def test_a_secret_is_read_from_the_environment_at_each_send(outbox, serve, monkeypatch):
    hook = serve(lambda _: Reply())
    monkeypatch.setenv("WHOLE", f"json://{hook.host}/whole")
    targets = [f"json://me:${{HOOK_PASSWORD}}@{hook.host}/hook", "${WHOLE}"]

    [problem] = send(outbox, targets, "news")
    assert ("HOOK_PASSWORD is not set" in problem, hook.targets) == (True, ["/whole"])
    with pytest.raises(UsageError, match="HOOK_PASSWORD"):
        check_targets(targets)

    monkeypatch.setenv("HOOK_PASSWORD", "p@s:s/?#")
    assert deliver_alerts(outbox) == []
    assert hook.log[-1].headers["Authorization"] == "Basic bWU6cEBzOnMvPyM="


def test_a_plain_webhook_gets_json_without_escape_sequences(outbox, serve):
    hook = serve(lambda _: Reply())

    assert send(outbox, [f"{hook.url}/hook?key=a%26b"], "Lamp\x1b[2J\x9b\n$5") == []

    assert (hook.log[0].path, hook.log[0].query, received(hook)) == ("/hook", {"key": "a&b"}, ["Lamp[2J\n$5"])


@pytest.mark.parametrize("password", ["hunt?er2", "hunt/er2", "hunt#er2", "hunt@er2", "h@hunt?er2", "hunt?er2=1"])
def test_no_part_of_a_password_is_shown(password):
    for target in (f"mailto://me:{password}@mail.example", f"me:{password}@mail.example/?next=http://a"):
        assert "hunt" not in shown_target(target)
        assert "er2" not in shown_target(target)
    assert shown_target("mailto://me:pw@mail.example?to=you@shop.example") == "mailto://mail.example/…"
