"""Names from a language model, against a mock of its API."""

from pathlib import Path

import pytest
from click.testing import CliRunner

import graphclust as gc
from graphclust.cli import commands
from tests.examples import planted
from tests.naming.chat_server import completion, error, named, serving

TEXTS, _ = planted(each=12)
KEY = "sk-made-up-for-this-test"


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("GRAPHCLUST_NAMER_KEY", KEY)
    monkeypatch.setattr("graphclust.naming.endpoint._RETRY_SECONDS", (0, 0))
    with serving() as server:
        yield server


@pytest.fixture
def result():
    return gc.cluster(TEXTS, "kmeans", k=4)


def names(result):
    return [cluster.name for cluster in result.clusters]


def test_the_request_follows_the_api(server):
    result = gc.cluster(TEXTS, "kmeans", k=4, namer=gc.ChatNamer(server.url + "/", "tiny"))
    assert [(c.name, c.summary, c.named_by) for c in result.clusters] == [
        (f"Name {n}", f"Summary {n}.", "model tiny") for n in (1, 2, 3, 4)
    ]
    path, headers, body = server.requests[1]
    assert (path, headers["Authorization"], body["model"]) == ("/v1/chat/completions", f"Bearer {KEY}", "tiny")
    assert [message["role"] for message in body["messages"]] == ["system", "user"]
    assert set(body["response_format"]["json_schema"]) == {"name", "strict", "schema"}
    cluster = result.clusters[1]
    for part in ("Name 1", cluster.keywords[0], TEXTS[cluster.representatives[0]]):
        assert part in body["messages"][1]["content"]


@pytest.mark.parametrize(
    ("reply", "reason"),
    [
        (completion(None, refusal="I cannot."), "refused"),
        (completion(None, "content_filter"), "refused"),
        (completion("I am sorry, but I cannot help."), "not a name"),
        (completion(None, "tool_calls"), "not a name"),
        (completion('{"name": "Cut', "length"), "cut off"),
        (named(["a list"]), "not text"),
        (named("..."), "no words"),
        (named("word " * 30), "too long"),
        ((200, {}, b"<html>"), "not JSON"),
        ((200, {}, b"[" * 2_000_000), "not JSON"),
        ((200, {}, {"choices": []}), "not a chat completion"),
        (error(429, headers={"Retry-After": "3600"}), "rate limit"),
        (error(401, f"Incorrect key: {KEY[:12]}***"), "denied access"),
        (error(404, f"No such model for {KEY}\x1b[2J"), "No such model for"),
        ("hang", "no answer came within"),
        ("trickle", "no answer came within"),
        ("hang up", "connection failed"),
    ],
)
def test_a_failure_keeps_the_name_and_says_so(server, result, reply, reason):
    before = names(result)
    server.reply = lambda number: reply if number == 2 else named(f"Name {number}")
    with pytest.warns(gc.NamingWarning, match=f"1 kept its name, because .*{reason}"):
        report = result.name_with(gc.ChatNamer(server.url, "tiny", timeout=1))
    assert names(result) == ["Name 1", before[1], "Name 3", "Name 4"]
    assert list(report.failed) == [(0, 1)]
    assert KEY[:12] not in str(report) and "\x1b" not in str(report)


def test_a_busy_server_is_asked_again_but_not_for_ever(server, result):
    server.reply = lambda number: named("At last") if number == 3 else error(429, headers={"Retry-After": "0"})
    with pytest.warns(gc.NamingWarning, match="rate limit"):
        result.name_with(gc.ChatNamer(server.url, "tiny"))
    assert (names(result)[0], len(server.requests)) == ("At last", 12)


def test_asking_stops_when_nothing_answers(server, result):
    server.reply = lambda number: "hang up"
    with pytest.warns(gc.NamingWarning, match="asking stopped"):
        result.name_with(gc.ChatNamer(server.url, "tiny"))
    assert len(server.requests) == 3


def test_a_server_that_rejects_options_is_asked_without_them(server, result):
    chatty = '<think>{"name": "no"}</think>Here:\n```json\n{"name": "Name %d"}\n```'
    server.reply = lambda number: error(400) if number == 1 else completion(chatty % number)
    result.name_with(gc.ChatNamer(server.url, "tiny"))
    assert names(result) == ["Name 2", "Name 3", "Name 4", "Name 5"]
    assert all(set(body) == {"model", "messages"} for *_, body in server.requests[1:])


@pytest.mark.parametrize("status", [301, 302, 307, 308])
def test_neither_a_redirect_nor_a_proxy_gets_anything(server, result, status, monkeypatch):
    with serving() as other, pytest.warns(gc.NamingWarning, match="redirected"):
        monkeypatch.setenv("http_proxy", other.url.removesuffix("/v1"))
        monkeypatch.setenv("no_proxy", "")
        server.reply = lambda number: (status, {"Location": f"{other.url}/chat/completions"}, b"")
        result.name_with(gc.ChatNamer(server.url, "tiny"))
    assert other.requests == []


@pytest.mark.parametrize("url", ["localhost:1/v1", "file:///secret", "http://a:secret@h/v1", "http://h/v1?key=secret"])
def test_a_bad_address_is_refused_without_being_quoted(url):
    with pytest.raises(gc.InputError, match="address") as raised:
        gc.ChatNamer(url, "tiny")
    assert "secret" not in str(raised.value)


def test_only_our_own_variable_gives_the_key(server, result, monkeypatch):
    monkeypatch.setenv("GRAPHCLUST_NAMER_KEY", "two\nlines")
    with pytest.raises(gc.InputError, match="no key has"):
        gc.ChatNamer(server.url, "tiny")
    monkeypatch.delenv("GRAPHCLUST_NAMER_KEY")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    result.name_with(gc.ChatNamer(server.url, "tiny"))
    assert "Authorization" not in server.requests[0][1]


def test_the_commands_say_what_goes_where_and_store_the_answers(server, db, cli):
    Path("texts.csv").write_text("\n".join(["text", *TEXTS]))
    asking = ["--namer-url", server.url, "--namer-model", "tiny"]
    server.reply = lambda n: completion("?") if n == 4 else named(f"Name {n}\x1b", f"Summary {n} of {KEY}.")
    ran = CliRunner().invoke(commands, ["run", "texts.csv", "--algorithm", "kmeans", "--k", "4", *asking])
    assert f"Sending to tiny at {server.url}/chat/completions, with the key in" in ran.stderr
    assert "1 kept its name" in ran.stderr and "Name 1" in ran.stdout
    assert "Name 5" in cli("name", 1, *asking)  # Only the one that failed is asked about.
    assert "Summary 2" in cli("show", 1) and "Summary 2" in cli("show", 1, "--cluster", 1)
    assert db.sql("SELECT summary FROM clusters WHERE cluster_id = 0")["summary"][0] == "Summary 1 of [key]."
    assert KEY not in ran.output and KEY.encode() not in db.path.read_bytes()

    run = db.get_run(1)
    assert names(run.repeat()) == names(run.add(planted(1)[0][::20])) == ["Name 1", "Name 2", "Name 3", "Name 5"]
    run.merge([0, 1])
    assert len(server.requests) == 5
    assert "Name 9" in cli("name", 1, "--again", *asking)

    server.reply = lambda number: error(404)
    for arguments, message in ((["--again", *asking], "No cluster got"), (asking[:2], "both"), ([], "which")):
        with pytest.raises(gc.GraphclustError, match=message):
            cli("name", 1, *arguments)
