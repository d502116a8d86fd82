"""Syncs from a public dump on loopback. Whatever happens to it, the archive must end up as the site is."""

import json
import shutil
import signal
import subprocess
import time

import pexpect
import pytest
from conftest import BINARY, DAY, comment
from dump_server import MONTHS, NEW_YEAR, DumpServer, duckdb, invent_site, month_file, publish

SITE = invent_site()
JUNE = NEW_YEAR + 152 * DAY
DUMPED = [item for item in SITE if item["time"] < JUNE]
ALL = ["sync", "--since", "2024-01-01"]


@pytest.fixture(scope="module")
def published(tmp_path_factory):
    return publish(DUMPED, tmp_path_factory.mktemp("published") / "dump", holes=10, frozen=["2024-03"])


@pytest.fixture
def dump(published, tmp_path):
    with DumpServer(shutil.copytree(published, tmp_path / "dump")) as server:
        yield server


@pytest.fixture
def user(new_archive, dump):
    archive = new_archive()
    archive.use_stand_in(SITE)
    archive.environment["HNARCHIVE_DUMP_URL"] = dump.url
    return archive


def without_order(items):
    return [{name: value for name, value in item.items() if name != "kids"} for item in items]


def assert_whole(archive):
    assert without_order(archive.rows("export")) == without_order(SITE)
    assert {row["coverage"] for row in archive.rows("status", "2024-01..2024-05")} == {"complete"}
    archive.run("verify")
    assert not (archive.folder / "archive.db.dump").exists()


def sync(archive, *words):
    done = archive.attempt("--json", *(words or ALL))
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout), done.stderr


def start_sync(archive):
    return archive.start([BINARY, *ALL], env=archive.environment, stderr=subprocess.PIPE)


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def has_story_of(archive, month):
    return archive.attempt("search", "--count", f"story date:{month}").stdout.strip() not in ("", "0")


def requests_of(archive):
    print("{}", file=archive.stand_in.stdin, flush=True)
    return json.loads(archive.stand_in.stdout.readline())


def test_the_result_is_that_of_the_apis_alone_with_the_order_of_replies(user, dump, new_archive):
    report, said = sync(user, "sync", "--all")
    assert (report["added"], report["dump_months"]) == (len(SITE), 5)
    assert dump.names == ["stats", *reversed(MONTHS)]
    assert said.startswith("Taking 5 months from the public dump: ")
    assert all(part in said for part in ("to download", "seconds", "open-index/hacker-news, under ODC-By"))
    assert "warning" not in said
    assert_whole(user)
    assert [item.get("kids") for item in user.rows("export")[: len(DUMPED)]] == [
        i.get("kids") for i in DUMPED
    ]

    other = new_archive("other")
    other.environment = user.environment | {"HNARCHIVE_DB": str(other.folder / "archive.db")}
    assert sync(other, "sync", "--all", "--no-dump")[0]["dump_months"] == 0
    assert without_order(other.rows("export")) == without_order(user.rows("export"))
    sync(user, "sync", "--all")
    assert set(dump.names[6:]) <= {"stats"}


def test_only_the_frozen_days_points_are_asked_for(user):
    story = next(item for item in SITE if item["time"] > NEW_YEAR + 20 * DAY and item.get("score") == 9)
    user.change_stand_in(items=[story | {"score": 150}])
    sync(user, "sync", "--since", "2024-01-01", "--until", "2024-04-30")
    stored = {item["id"]: item for item in user.rows("export")}
    assert stored[story["id"]]["score"] == 9
    march = [item for item in SITE if 60 * DAY <= item["time"] - NEW_YEAR < 91 * DAY]
    assert without_order(stored[item["id"]] for item in march) == without_order(march)
    requests_of(user)
    assert sync(user, "sync", "--day", "2024-02")[0]["requests"] == 0
    sync(user, "sync")
    assert user.rows("show", story["id"])[0]["score"] == 150


@pytest.mark.parametrize(
    ("words", "names"),
    [
        (["--day", "2024-02"], ["stats", "2024-02"]),
        (["--since", "2024-03-02", "--until", "2024-05-30"], ["stats", "2024-04"]),
        (["--since", "2024-03-02", "--until", "2024-04-29"], []),
        (["--day", "2024-02", "--stories-only"], []),
        (["--day", "2024-02", "--refresh"], []),
    ],
)
def test_only_whole_months_of_every_item_come_from_it(user, dump, words, names):
    sync(user, "sync", *words)
    assert dump.names == names


def test_a_month_that_is_mostly_there_is_not_downloaded(user, dump):
    sync(user, "sync", "--since", "2024-02-01", "--until", "2024-02-20")
    sync(user)
    assert "2024-02" not in dump.names
    assert_whole(user)


def test_months_that_were_pruned_come_from_it_again(user, dump):
    sync(user)
    user.run("prune", "--before", "2024-02-25", "--yes")
    assert sync(user, "sync", "--day", "2024-01")[0]["dump_months"] == 1
    sync(user)
    assert_whole(user)


def test_a_terminal_shows_one_bar_with_the_time_left(user, dump):
    dump.hold("2024-03")
    with pexpect.spawn(BINARY, ALL, env=user.environment, encoding="utf-8") as terminal:
        terminal.expect(r"\[#+-+\] From the dump: [\d,]+ of [\d,]+ items.* left")


def test_the_default_dump_is_not_mixed_with_other_apis(user, dump):
    del user.environment["HNARCHIVE_DUMP_URL"]
    user.environment["HF_ENDPOINT"] = dump.url + "/"
    default = dump.url + "/datasets/open-index/hacker-news/resolve/main"
    assert default in user.run("config")
    sync(user, "sync", "--day", "2024-02")
    assert dump.names == []
    assert sync(user, "sync", "--day", "2024-04", "--dump-url", default)[0]["dump_months"] == 1


def rewrite(folder, selection, source="2024-04"):
    new = folder / "new.parquet"
    duckdb(f"COPY (SELECT {selection} FROM '{month_file(folder, source)}') TO '{new}'")
    new.replace(month_file(folder, "2024-04"))


def overwrite(folder, change):
    path = month_file(folder, "2024-04")
    path.write_bytes(change(path.read_bytes()))


BAD_MONTHS = {
    "HTTP 404": lambda folder: month_file(folder, "2024-04").unlink(),
    "No magic bytes": lambda folder: overwrite(folder, lambda old: old[:-100]),
    "values that no item can have": lambda folder: overwrite(
        folder, lambda old: old[:99] + b"?" * 900 + old[999:]
    ),
    "lacks parent, text": lambda folder: rewrite(folder, "* EXCLUDE (parent) RENAME (text AS body)"),
    "on the site": lambda folder: rewrite(folder, "* REPLACE (id - 1000 AS id)"),
    "differ from the site's": lambda folder: rewrite(folder, "* REPLACE (upper(text) AS text)"),
    "10 items that were checked": lambda folder: rewrite(
        folder, "* REPLACE (time + INTERVAL 1 HOUR AS time)"
    ),
    "dated in other months": lambda folder: rewrite(folder, "*", source="2024-03"),
    "gave only 0 of": lambda folder: rewrite(folder, "* REPLACE (id + 100000 AS id)"),
}


@pytest.mark.parametrize("cause", BAD_MONTHS)
def test_a_bad_month_is_left_to_the_apis(user, dump, cause):
    BAD_MONTHS[cause](dump.folder)
    report, said = sync(user)
    assert "the dump's 2024-04 is left to the APIs: " in said and cause in said
    assert report["dump_months"] == 4
    assert_whole(user)


@pytest.mark.parametrize(
    ("troubles", "cause", "months"),
    [
        ({"stats": [404]}, "stats.csv: HTTP 404", 0),
        ({"stats": [503, "cut"]}, "stats.csv: ", 0),
        ({"2024-04": [(429, 3600)]}, "HTTP 429", 1),
        ({month: [403] for month in MONTHS}, "2024-03: ", 0),
    ],
)
def test_without_the_dump_the_apis_bring_it_all(user, dump, troubles, cause, months):
    dump.troubles.update(troubles)
    report, said = sync(user)
    assert "going on with the APIs alone" in said and cause in said
    assert report["dump_months"] == months
    assert_whole(user)


def test_a_list_with_other_columns_is_named_and_one_from_a_spreadsheet_is_read(user, dump):
    stats = dump.folder / "stats.csv"
    lines = stats.read_text().splitlines()
    stats.write_text("\n".join(lines).replace("size_bytes", "size"))
    assert "has no column 'size_bytes'" in sync(user, "sync", "--day", "2024-01")[1]
    turned = [",".join(f'"{field}"' for field in reversed(line.split(","))) for line in lines]
    stats.write_text("\r\n".join([*turned, "", "total,,,"]), encoding="utf-8-sig", newline="")
    assert sync(user)[0]["dump_months"] == 4


def test_without_duckdb_it_says_so(user, dump):
    alone = shutil.copy(BINARY, user.folder)
    done = subprocess.run([alone, *ALL], env=user.environment | {"PATH": ""}, capture_output=True, text=True)
    assert done.returncode == 0 and "DuckDB is needed" in done.stderr
    assert dump.names == []
    assert_whole(user)


def test_a_cut_download_goes_on_where_it_was(user, dump):
    dump.troubles.update(
        {"2024-05": ["cut", (429, 1), "cut"], "2024-04": ["cut", "whole"], "2024-03": ["cut", 416]}
    )
    assert sync(user)[0]["dump_months"] == 5
    size = month_file(dump.folder, "2024-05").stat().st_size
    half = size // 2
    assert [start for name, start in dump.requests if name == "2024-05"] == [
        0,
        half,
        half,
        half + (size - half) // 2,
    ]
    assert_whole(user)


def test_a_file_that_is_not_what_the_hub_has_is_fetched_again(user, dump):
    dump.troubles["2024-05"] = ["spoiled"]
    assert sync(user)[0]["dump_months"] == 5
    assert dump.names.count("2024-05") == 2
    assert_whole(user)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGTERM])
def test_a_stopped_run_is_taken_up_again(user, dump, how):
    gate = dump.hold("2024-03")
    process = start_sync(user)
    eventually(lambda: not list(user.folder.glob("*.dump/2024-0[45]*")) and has_story_of(user, "2024-04"))
    eventually(lambda: any(path.stat().st_size for path in user.folder.glob("*.dump/2024-03*.part")))
    process.send_signal(how)
    assert process.wait() == -how
    gate.set()
    user.run("verify")
    dump.requests.clear()
    assert sync(user)[0]["dump_months"] == 3
    assert dump.names == ["stats", "2024-03", "2024-02", "2024-01"] and dump.requests[1][1] > 0
    assert_whole(user)


def test_no_more_than_three_months_are_on_disk(user, dump):
    user.change_stand_in(latency=1)
    process = start_sync(user)
    most = 0
    while len(dump.names) < 6:
        assert process.poll() is None
        most = max(most, len({path.name[:7] for path in user.folder.glob("*.dump/*.parquet*")}))
        time.sleep(0.01)
    assert most == 3


def test_other_syncs_get_their_turn_meanwhile(user, dump):
    gate = dump.hold("2024-03")
    process = start_sync(user)
    eventually(lambda: has_story_of(user, "2024-04"))
    new = comment(len(SITE) + 1, len(SITE), "Meanwhile", time=SITE[-1]["time"] + 1)
    user.change_stand_in(items=[new])
    sync(user, "sync", "--no-history")
    assert user.ids("search", "--in", "comments", "meanwhile") == [new["id"]]
    assert sync(user, "sync", 1)[0]["added"] > 0
    assert user.attempt(*ALL).returncode == 75
    assert process.poll() is None
    gate.set()
    assert process.wait() == 0
    assert without_order(user.rows("export")) == without_order([*SITE, new])
    user.run("verify")


def test_it_looks_for_room_first(user, dump):
    stats = dump.folder / "stats.csv"
    header, january, *rest = (line.split(",") for line in stats.read_text().splitlines())
    january[header.index("count")] = str(10**12)
    stats.write_text("\n".join(map(",".join, [header, january, *rest])))
    done = user.attempt(*ALL)
    assert done.returncode == 1
    assert "is free; make room, or take what fits with 'hnarchive sync --since 2024-02-01'" in done.stderr
    assert dump.names == ["stats"]


def test_a_newcomer_is_told_what_they_have(user):
    period = "all of 2024-06-16..2024-06-18 (3 UTC days)"
    said = user.attempt("sync").stderr.splitlines()
    assert said[-2].startswith("Comments in the archive: " + period)
    assert said[-1].startswith("The rest of the site: 'hnarchive sync --all' gets it, in about ")
    for text in (user.run("status"), user.serve().get("/status").text):
        assert period in text and "sync --all" in text and " of disk" in text
    (status,) = user.rows("status")
    assert status["comment_periods"] == [{"from": "2024-06-16", "to": "2024-06-18"}]
    assert status["rest"]["bytes"] > 0
    assert "Comments in the archive" not in user.attempt("sync").stderr
    sync(user, "sync", "--all")
    assert "sync --all" not in user.run("status")


def test_after_an_import_the_estimate_runs_up_to_today(new_archive):
    user = new_archive().add(SITE[:10])
    user.environment["HNARCHIVE_NOW"] = str(SITE[0]["time"] + 365 * DAY)
    assert user.rows("status")[0]["rest"]["bytes"] > 2e9


def test_a_list_that_is_cut_short_is_not_used(user, dump):
    stats = dump.folder / "stats.csv"
    stats.write_bytes(stats.read_bytes()[:-30])
    report, _ = sync(user, "sync", "--all")
    assert (report["dump_months"], "is cut short" in report["warnings"][0]) == (0, True)
    assert_whole(user)


def test_files_that_an_earlier_run_left_go_once_the_apis_have_brought_everything(user):
    folder = user.folder / "archive.db.dump"
    folder.mkdir()
    (folder / "2024-01.5.parquet").touch()
    sync(user, "sync", "--all", "--no-dump")
    assert not folder.exists()
