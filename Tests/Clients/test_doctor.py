"""`doctor`, on good and bad files, and against services that break each assumption in turn."""

import json
import re
import shutil
import threading
import urllib.error
import urllib.request
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from conftest import DAY, NOWHERE, fixture_items
from dump_server import DumpServer, duckdb, publish

ANY_ITEM = r"/v0/item/\d\d?\.json"
UNUSED = r"/\d{7}"
LATEST = "search_by_date"


def without(*names):
    return lambda item: {name: value for name, value in item.items() if name not in names}


def changed(**fields):
    return lambda item: item | fields


def in_hits(change):
    return lambda page: page | {"hits": change(page["hits"])}


def in_each_hit(change):
    return in_hits(lambda hits: [change(hit) for hit in hits])


# Each breach has the requests that it touches, what it does to their JSON, and the check.
BREACHES = {
    "maxitem is an object": ("maxitem", lambda id: {"id": id}, "maxitem is the highest id"),
    "the newest ids are null": (ANY_ITEM, lambda item: None, "are items"),
    "a new type": (ANY_ITEM, changed(type="thing"), "are items"),
    "an unused id is an item": (
        "/v0/item" + UNUSED,
        lambda _: {"id": 1000029, "type": "story"},
        "gives null",
    ),
    "an empty feed": ("topstories", lambda ids: [], "top feed"),
    "no points": (ANY_ITEM, without("score"), "a story has"),
    "no parent": (ANY_ITEM, without("parent"), "kids are comments"),
    "time runs backwards": ("/v0/item/13.json", changed(time=1600000000), "ids follow time"),
    "no profile": ("/v0/user/", lambda profile: None, "profile"),
    "oldest first": (LATEST, in_hits(lambda hits: hits[::-1]), "newest first"),
    "no time in hits": (LATEST, in_each_hit(without("created_at_i", "created_at")), "readable hits"),
    "no text in hits": (LATEST, in_each_hit(without("comment_text")), "readable hits"),
    "short pages": (LATEST, in_hits(lambda hits: hits[:5]), "is the last"),
    "a stalled index": (
        LATEST,
        in_hits(lambda hits: [h for h in hits if int(h["objectID"]) < 20]),
        "keeps up",
    ),
    "no points in hits": (LATEST, in_each_hit(without("points")), "filter on points"),
    "another ranking": (r"/search\?", in_hits(lambda hits: hits[::-1]), "ranks stories"),
    "an unused id is indexed": (
        "/items" + UNUSED,
        lambda _: {"id": 1000029, "type": "story", "author": "a"},
        "gives 404",
    ),
    "another author": (r"/items/\d\d?$", changed(author="other"), "the item of a hit"),
}


class Relay(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        try:
            with urllib.request.urlopen(self.server.origin + self.path) as response:
                status, value = 200, json.load(response)
        except urllib.error.HTTPError as error:
            status, value = error.code, None
        if re.search(self.server.pattern, self.path) and (value is not None or re.search(UNUSED, self.path)):
            status, value = 200, self.server.change(value)
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps(value).encode())

    def log_message(self, *values):
        pass


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    return publish(fixture_items(), tmp_path_factory.mktemp("doctor") / "dump")


@pytest.fixture
def patient(new_archive, published):
    user = new_archive()
    user.dump = shutil.copytree(published, user.folder.with_name("dump"))
    with ThreadingHTTPServer(("127.0.0.1", 0), Relay) as relay, DumpServer(user.dump) as dump:
        relay.origin, relay.pattern, relay.paths = user.use_stand_in(fixture_items()), "^$", []
        url = f"http://127.0.0.1:{relay.server_port}"
        user.environment |= {"HNARCHIVE_FIREBASE_URL": url + "/v0", "HNARCHIVE_ALGOLIA_URL": url + "/api/v1"}
        user.environment["HNARCHIVE_DUMP_URL"] = dump.url
        user.relay = relay
        threading.Thread(target=relay.serve_forever, kwargs={"poll_interval": 0.02}).start()
        yield user
        relay.shutdown()


def findings(user, level, *flags):
    done = user.attempt("doctor", "--json", *flags)
    rows = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == any(row["level"] == "fault" for row in rows), done.stderr
    assert not any(secret in done.stdout for secret in (str(user.folder.parent), "127.0.0.1", "user_"))
    return [f"{row['subject']}: {row['text']}" for row in rows if row["level"] == level]


def test_sound_services_pass_every_check_and_nothing_is_stored(patient):
    before = sorted(patient.folder.rglob("*"))
    assert findings(patient, "fault") == [] and patient.relay.paths == []
    assert findings(patient, "fault", "--network") == []
    assert len(patient.relay.paths) < 20
    assert findings(patient, "skipped", "--network") == []
    assert sorted(patient.folder.rglob("*")) == before


@pytest.mark.parametrize(("pattern", "change", "check"), BREACHES.values(), ids=BREACHES)
def test_a_broken_assumption_about_an_api_is_named(patient, pattern, change, check):
    patient.relay.pattern, patient.relay.change = pattern, change
    assert check in "".join(findings(patient, "fault", "--network")[:1])


@pytest.mark.parametrize(
    ("columns", "check"),
    [
        (None, "stats.csv"),
        ("* EXCLUDE (title)", "the columns"),
        ("* REPLACE ('other' AS \"by\")", "those of the site"),
    ],
)
def test_a_broken_assumption_about_the_dump_is_named(patient, columns, check):
    if not columns:
        (patient.dump / "stats.csv").write_text("period,rows\n2024-05,29\n")
    for file in patient.dump.rglob("*.parquet") if columns else []:
        duckdb(f"CREATE TABLE t AS SELECT {columns} FROM '{file}'; COPY t TO '{file}'")
    [fault] = findings(patient, "fault", "--network")
    assert check in fault


def test_a_service_that_is_out_of_reach_is_one_fault(archive):
    archive.environment["https_proxy"] = NOWHERE.replace("//", "//user_me:secret@")
    faults = findings(archive, "fault", "--network")
    assert [fault.split(":")[0] for fault in faults] == ["Firebase", "Algolia", "The dump"]


def test_a_bad_setting_is_named_without_its_value(archive):
    archive.environment["HNARCHIVE_TIMEOUT"] = "user_secret"
    assert findings(archive, "fault") == ["Settings: timeout is not valid"]


def test_the_files_the_clock_and_the_last_sync(patient):
    assert findings(patient, "warning") == ["Archive: there is none yet"]
    patient.run("sync")
    patient.run("bookmarks", "add", 9)
    assert findings(patient, "warning") == []

    now = int(patient.environment["HNARCHIVE_NOW"])
    patient.environment["HNARCHIVE_NOW"] = str(now + 2 * DAY)
    assert findings(patient, "warning") == ["Last sync: 2 days ago"]
    patient.environment["HNARCHIVE_NOW"] = str(now - 2 * DAY)
    for name in ("archive.db.state", "archive.db"):
        assert any(fault.startswith(("Clock", "State")) for fault in findings(patient, "fault"))
        (patient.folder / name).write_text("no database " * 100)
    assert [fault.split(":")[0] for fault in findings(patient, "fault")] == ["Archive", "State file"]


def test_a_sync_that_meets_a_changed_service_points_to_the_doctor(patient):
    patient.relay.pattern, patient.relay.change = BREACHES["maxitem is an object"][:2]
    assert "hnarchive doctor --network" in patient.attempt("sync").stderr
