"""Search by meaning with the real model, which is fetched once from the hub. Every title is invented."""

import contextlib
import http.server
import json
import random
import shutil
import signal
import sqlite3
import threading
import time

import numpy
import onnxruntime
import pytest
from conftest import BINARY, DAY, MAY_DAY, ROOT, comment, row_ids, story
from test_mcp import listed_ids, with_client
from tokenizers import Tokenizer

MODEL = ROOT / ".build/model"
NAME = "sentence-transformers/all-MiniLM-L6-v2"
COMMIT = "1110a243fdf4706b3f48f1d95db1a4f5529b4d41"
# Each query shares no word with its title.
DESCRIBED = {
    "physician jailed over swindle": "Doctor sentenced to prison for fraud",
    "feline companions lower anxiety": "Owning a cat reduces stress, study finds",
    "inexpensive automobile with batteries": "A cheap electric car goes on sale",
    "volcanic eruption halts aviation": "Ash cloud grounds all flights",
}
ODD_TITLES = [
    *(
        "Café déjà vu: naïve Ångström über Łódź",
        "İstanbul ΟΔΥΣΣΕΥΣ Straße ǅ ﬁn",
        "Tiếng Việt, e\u0301 và Йод",
    ),
    *(
        "東京の地下鉄をガイドで歩く",
        "深度学习 ＡＢＣ 豈",
        "한국어 제목 읽기",
        "हिन्दी और தமிழ் கொ",
        "مرحبا آخر שָׁלוֹם",
    ),
    *(
        "Ship it 🚀🔥 👩‍💻 ❤️ 🇩🇪",
        "C++ vs. C#: std::vector<T>&& x = a[i] ?? b;",
        "if (x ≠ 0) return $HOME/_a-b;",
    ),
    *(
        "Fill the [MASK] in [mask] or[SEP]not",
        "“Quotes” — and… ¿qué? 3½ ™",
        "tab\there\x01 zero\u200bwidth\u00a0x",
    ),
    *("a" * 101, "antidisestablishmentarianism " * 60, "", "?", "late\u0898 mark\u2e49s"),
]


def filler(ids):
    rng = random.Random(1)
    starts = ["Notes on", "Why we rewrote", "A history of", "Debugging", "The trouble with", "Measuring"]
    things = ["compilers", "bread", "tide tables", "fonts", "bridges", "chess", "routers", "maps", "pianos"]
    return [story(id, f"{rng.choice(starts)} {rng.choice(things)}, part {id}", score=id % 300) for id in ids]


def described():
    return [story(id, title, score=150) for id, title in enumerate(DESCRIBED.values(), start=1)]


def status(archive):
    return archive.rows("meaning", "status")[0]


def counts(archive):
    return status(archive)["embedded"], status(archive)["waiting"]


def loose(archive, query):
    return archive.ids("search", "--loose", "--", query)


@contextlib.contextmanager
def hub(change=lambda body: body, declares=len, revision=COMMIT):
    class Handler(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            if "/resolve/" in self.path and f"/{NAME}/resolve/{revision}/" not in self.path:
                return self.send_error(404)
            if "/resolve/" in self.path:
                self.send_response(302)
                self.send_header("Location", "/files/" + self.path.split("/")[-1])
                return self.end_headers()
            body = (MODEL / self.path.split("/")[-1]).read_bytes()
            self.send_response(200)
            self.send_header("Content-Length", declares(body))
            self.end_headers()
            self.wfile.write(change(body))

    with http.server.HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def plain(new_archive):
    archive = new_archive().add(described() + filler(range(5, 301)))
    archive.environment["HF_ENDPOINT"] = "http://127.0.0.1:1"
    yield archive
    shutil.rmtree(archive.folder / ".cache", ignore_errors=True)


@pytest.fixture
def enabled(plain):
    plain.run("meaning", "enable", "--model-dir", MODEL)
    return plain


def test_tokens_and_vectors_are_those_of_the_reference(enabled):
    tokenizer = Tokenizer.from_file(str(MODEL / "tokenizer.json"))
    tokenizer.no_padding()
    session = onnxruntime.InferenceSession(MODEL / "model.onnx")
    done = enabled.attempt("meaning", "embed", input="".join(title + "\n" for title in ODD_TITLES))
    for title, line in zip(ODD_TITLES, done.stdout.split("\n")[:-1], strict=True):
        ours, ids = json.loads(line), numpy.array([tokenizer.encode(title).ids])
        assert ours["tokens"] == ids[0].tolist(), title
        inputs = {
            "input_ids": ids,
            "attention_mask": numpy.ones_like(ids),
            "token_type_ids": numpy.zeros_like(ids),
        }
        theirs = session.run(None, inputs)[0][0].mean(axis=0)
        assert numpy.dot(ours["vector"], theirs) / numpy.linalg.norm(theirs) > 0.9999, title


def test_a_line_over_the_limit_ends_embed_and_is_named(enabled):
    done = enabled.attempt("meaning", "embed", input="Short\n" + "x" * 100_001 + "\nLater\n")
    assert [json.loads(line)["text"] for line in done.stdout.splitlines()] == ["Short"]
    assert (done.returncode, done.stderr) == (1, "hnarchive: line 2 is longer than 100 kB\n")


def test_it_is_off_until_enabled_and_says_what_it_will_take(plain):
    assert status(plain) == {"enabled": False, "model": NAME, "min_points": None, "embedded": 0, "waiting": 0}
    assert [loose(plain, query) for query in DESCRIBED] == [[]] * 4
    with hub() as plain.environment["HF_ENDPOINT"]:
        done = plain.attempt("meaning", "enable")
    assert done.returncode == 0, done.stderr
    assert "91 MB" in done.stderr
    assert "204 stories with 100 points or more takes a few seconds and 15 kB" in done.stderr
    wanted = {"enabled": True, "model": NAME, "min_points": 100, "embedded": 204, "waiting": 0}
    assert status(plain) == wanted
    assert [loose(plain, query)[0] for query in DESCRIBED] == [1, 2, 3, 4]

    plain.run("meaning", "enable", "--min-points", 0)
    assert counts(plain) == (300, 0)
    plain.run("meaning", "disable")
    assert (status(plain)["enabled"], loose(plain, "feline companions lower anxiety")) == (False, [])
    plain.run("verify")


def test_the_download_goes_through_a_proxy_to_a_mirror_that_has_only_main(plain):
    with hub(revision="main") as plain.environment["http_proxy"]:
        plain.run("meaning", "enable")
    assert counts(plain) == (204, 0)


def test_every_front_end_uses_it(enabled):
    query = "physician jailed over swindle"
    enabled.add([story(301, "Surgeon imprisoned after scam", score=120)])
    assert "Doctor sentenced" in enabled.run("search", query)
    assert enabled.ids("search", query) == []
    assert 1 in row_ids(enabled.serve().get("/search?q=" + query.replace(" ", "+")))
    found = with_client(enabled, lambda client: client.call_tool("search", {"query": query}))
    assert 1 in listed_ids(found.content[0].text)
    assert [(row["id"], row["relation"]) for row in enabled.rows("related", 1)] == [(301, "similar")]
    assert "Loose matches" not in enabled.run("search", "qzxv wkjq")


def test_one_shared_word_does_not_outrank_a_paraphrase_and_emoji_mean_nothing(enabled):
    enabled.add([story(301, "Free conference calls over the web", score=150), story(302, "☃", score=150)])
    assert loose(enabled, "physician jailed over swindle")[0] == 1
    assert loose(enabled, "🚀") == []


def test_a_title_that_says_little_does_not_cost_a_story_what_its_comments_say(enabled):
    remarks = ["The stork came from Africa", "A spear in a stork", "Storks survive spears", "Africa, again"]
    thread = [comment(id, 301, text) for id, text in enumerate(remarks, start=302)]
    enabled.add([story(301, "Exhibit 1822", score=150), *thread, story(310, "Storks of Africa", score=150)])
    assert loose(enabled, "stork with a spear from africa")[:2] == [301, 310]


def test_filters_stay_strict(enabled):
    enabled.add([story(301, "Surgeon imprisoned after scam", score=120, by="user_ash")])
    query = "physician jailed over swindle "
    assert {*loose(enabled, query)[:2]} == {1, 301}
    for strict, ids in {
        "by:user_ash": [301],
        "-fraud points:120..121": [301],
        '"for fraud"': [1],
        "date:2001": [],
    }.items():
        assert loose(enabled, query + strict) == ids, strict
    enabled.run("mute", "add", "by:user_ash")
    assert 301 not in loose(enabled, query)


def test_import_and_sync_keep_up_with_new_retitled_and_rising_stories(enabled):
    owl = "nocturnal birds hunt silently"
    enabled.add([story(301, "How owls fly at night without a sound", score=5), comment(302, 301, "Hoot")])
    assert (counts(enabled), 301 in loose(enabled, owl)) == ((204, 0), False)
    enabled.add([{"id": 301, "score": 100}])
    assert (counts(enabled), loose(enabled, owl)[0]) == ((205, 0), 301)

    enabled.use_stand_in(
        [story(301, "Growing tomatoes on a balcony", score=200), described()[0] | {"dead": True}]
    )
    enabled.run("sync", 301, 1)
    assert counts(enabled) == (204, 0)
    assert loose(enabled, "apartment vegetable gardening")[0] == 301
    assert 1 not in loose(enabled, "physician jailed over swindle")
    enabled.run("verify")


def test_an_empty_archive_can_be_enabled_first(new_archive):
    archive = new_archive()
    archive.run("meaning", "enable", "--model-dir", MODEL, "--min-points", 0)
    archive.add(described()[:1])
    assert loose(archive, "physician jailed over swindle") == [1]
    archive.add(described() + filler(range(5, 100)))
    assert [loose(archive, query)[0] for query in DESCRIBED] == [1, 2, 3, 4]
    assert counts(archive) == (99, 0)
    archive.run("verify")


def test_embedding_goes_by_points_resumes_and_lets_a_sync_in(enabled):
    enabled.run("meaning", "disable")
    enabled.add(filler(range(301, 12001)))
    enabled.use_stand_in([story(12001, "Late news")])
    process = enabled.start([BINARY, "meaning", "enable", "--quiet"], env=enabled.environment)
    while process.poll() is None and status(enabled)["embedded"] == 0:
        time.sleep(0.05)
    process.send_signal(signal.SIGSTOP)
    with contextlib.closing(sqlite3.connect(enabled.folder / "archive.db")) as database:
        lowest_done, highest_waiting = database.execute(
            "SELECT min(score), (SELECT max(points) FROM meaning_waiting)"
            " FROM item JOIN meaning_place USING (id)"
        ).fetchone()
    assert lowest_done >= highest_waiting
    process.send_signal(signal.SIGCONT)
    enabled.run("sync", "--no-history")
    process.kill()
    process.wait()
    enabled.run("verify")

    before = counts(enabled)
    enabled.run("sync", "--no-history", "--max-time", "1s")
    assert (counts(enabled)[1] > 0, sum(counts(enabled))) == (True, sum(before))
    assert sum(before) == 8004


def test_prune_backup_and_verify_know_the_vectors(enabled):
    enabled.add([comment(id, 1, "Much later", time=MAY_DAY + 90 * DAY) for id in (301, 302, 303)])
    enabled.run("prune", "--below-points", 140)
    assert counts(enabled) == (164, 0)
    enabled.run("backup", enabled.folder / "copy.db")
    assert enabled.rows("--db", enabled.folder / "copy.db", "meaning", "status") == [status(enabled)]
    with contextlib.closing(sqlite3.connect(enabled.folder / "archive.db")) as database, database:
        block, cells = database.execute("SELECT * FROM meaning_block").fetchone()
        database.execute(
            "UPDATE meaning_block SET cells = ? WHERE block = ?", (bytes(8) + cells[8:-60], block)
        )
    done = enabled.attempt("verify")
    assert (done.returncode, "the vectors of" in done.stderr) == (1, True)
    enabled.run("verify", "--repair")
    assert counts(enabled) == (164, 0)


def test_the_copy_for_scanning_may_be_old_or_missing(enabled):
    with contextlib.closing(sqlite3.connect(enabled.folder / "archive.db")) as database, database:
        for table in ("meaning_block", "meaning_place"):
            database.execute(f"UPDATE {table} SET block = 3000 WHERE block = 2")
    enabled.run("meaning", "enable")
    copy = enabled.folder / "archive.db.signs"
    assert copy.stat().st_size == 144 * 56 + 8
    enabled.add([story(301, "Surgeon imprisoned after scam", score=120), {"id": 2, "dead": True}])
    for change in (lambda: None, lambda: copy.write_bytes(bytes(144 * 56 + 8)), copy.unlink):
        change()
        assert {*loose(enabled, "physician jailed over swindle")[:2]} == {1, 301}
        assert 2 not in loose(enabled, "feline companions lower anxiety")
    enabled.add([comment(302, 1, "Later")])
    assert copy.exists()
    enabled.run("verify")
    enabled.run("meaning", "disable")
    assert not copy.exists()


@pytest.mark.parametrize(
    ("change", "code", "cause"),
    [
        (lambda body: body[:1000], 75, "cannot download"),
        (lambda body: b"x" + body[1:], 1, "SHA-256 checksum"),
    ],
    ids=["cut", "altered"],
)
def test_a_bad_download_is_named_and_not_kept(plain, change, code, cause):
    with hub(change) as plain.environment["HF_ENDPOINT"]:
        done = plain.attempt("meaning", "enable")
    assert (done.returncode, cause in done.stderr) == (code, True), done.stderr
    assert (status(plain)["enabled"], list(plain.folder.glob(".cache/**/*.*"))) == (False, [])


@pytest.mark.parametrize("trouble", ["is damaged", "is missing", "libopenblas0", "vectors are those of"])
def test_search_and_import_go_on_without_the_model(enabled, trouble):
    (weights,) = enabled.folder.glob(".cache/hnarchive/*/model.safetensors")
    if trouble == "is damaged":
        with weights.open("r+b") as file:
            file.seek(60_000_000)
            file.write(b"rot")
    elif trouble == "is missing":
        weights.unlink()
    elif trouble == "libopenblas0":
        (enabled.folder / "libopenblas.so.0").write_text("not a library")
        enabled.environment["LD_LIBRARY_PATH"] = str(enabled.folder)
    else:
        with contextlib.closing(sqlite3.connect(enabled.folder / "archive.db")) as database, database:
            database.execute("UPDATE meaning SET model = 'another'")
    found = enabled.attempt("search", "--loose", "doctors in prisons")
    assert (found.returncode, "Doctor sentenced" in found.stdout, trouble in found.stderr) == (0, True, True)
    assert enabled.attempt("search", "part", "--limit", 0).stderr == ""
    added = enabled.attempt("import", enabled.write([story(301, "Later", score=500)]))
    assert (added.returncode, trouble in added.stderr, counts(enabled)) == (0, True, (204, 1))

    enabled.environment.pop("LD_LIBRARY_PATH", None)
    enabled.run("meaning", "enable", "--model-dir", MODEL)
    assert (counts(enabled), loose(enabled, "physician jailed over swindle")[0]) == ((205, 0), 1)
