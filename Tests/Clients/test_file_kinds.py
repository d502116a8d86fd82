"""Parquet in and out, packed files and folders."""

import json
import subprocess

import pytest
from conftest import BINARY, ROOT, fixture_items
from dump_server import duckdb, invent_site, month_file, publish

ITEMS = invent_site(days=40)


def shell(archive, script):
    done = subprocess.run(
        ["bash", "-ec", script], cwd=archive.folder, env=archive.environment | {"HN": BINARY}
    )
    assert done.returncode == 0


def imported(archive, *names):
    return archive.attempt("import", *names, cwd=archive.folder)


@pytest.mark.parametrize(
    "script",
    [
        "zstd -q items.jsonl -o packed",
        "xz <items.jsonl >packed",
        "bzip2 -1 <items.jsonl >packed",
        "(head -n 9 items.jsonl | zstd; tail -n +10 items.jsonl | zstd) >packed",
        "zip -q - items.jsonl | cat >packed",
        "mkdir -p a/__MACOSX; split -l 500 items.jsonl a/é; echo Read me >a/README.md;"
        "echo x >a/__MACOSX/y.json; gzip a/éaa; zip -qr packed.zip a; mv packed.zip packed",
        "tar -czf packed items.jsonl",
        "$HN import --quiet --db o.db items.jsonl; $HN export --quiet --db o.db --output o.parquet;"
        "xz <o.parquet >packed",
        "$HN import --quiet --db o.db items.jsonl; zstd -q o.db -o packed",
    ],
)
def test_a_packed_file_gives_what_the_plain_one_does(new_archive, script):
    archive = new_archive()
    archive.write(ITEMS)
    shell(archive, script)
    done = imported(archive, "packed")
    assert done.returncode == 0, done.stderr
    assert archive.rows("export") == ITEMS
    shell(archive, f"cat packed | $HN import - | grep -q 'Read {len(ITEMS):,} items: 0 new, 0 updated'")


@pytest.mark.parametrize("packer", ["zstd", "xz", "bzip2", "zip -q - -"])
def test_a_packed_file_that_is_cut_short_is_named(new_archive, packer):
    archive = new_archive()
    archive.write(ITEMS)
    shell(archive, f"{packer} <items.jsonl >whole; head -c 9000 whole >cut")
    done = imported(archive, "cut", "items.jsonl")
    assert done.returncode == 1 and done.stderr.count("cannot unpack cut: ") == 1
    assert archive.rows("export") == ITEMS


def test_what_holds_no_dump_is_refused_with_the_cause(new_archive):
    archive = new_archive()
    archive.write(ITEMS)
    shell(
        archive,
        """mkdir empty xl; echo '<x/>' >xl/workbook.xml; zip -qr book.xlsx xl; echo PAR1 is all >fake.parquet
        zstd <items.jsonl | zstd | zstd | zstd | zstd >deep; mkdir mixed; echo nonsense >mixed/items.csv""",
    )
    causes = {
        "empty": "empty has no dump in it",
        "book.xlsx": "book.xlsx is a spreadsheet",
        "fake.parquet": "cannot read fake.parquet as Parquet",
        "mixed": "mixed/items.csv is in no format",
    }
    for name, cause in causes.items():
        done = imported(archive, name)
        assert done.returncode == 1 and cause in done.stderr
    assert archive.rows("status")[0]["items"] == 0


def test_a_copy_of_the_public_dump_is_imported_as_a_folder(new_archive):
    archive = new_archive()
    folder = publish(ITEMS, archive.folder / "it's [a] *dump")
    (folder / "README.md").write_text("# Hacker News\n")
    (folder / "data/loop").symlink_to(folder)
    # Reading the needless column would now fail.
    path = month_file(folder, "2024-01").rename(archive.folder / "month.parquet")
    (words,) = duckdb(f"FROM parquet_metadata('{path}') WHERE path_in_schema LIKE 'words%'")
    with path.open("r+b") as file:
        file.seek(words["data_page_offset"])
        file.write(b"\xff" * 100)
    path.rename(month_file(folder, "2024-01"))
    done = imported(archive, folder)
    assert done.returncode == 0, done.stderr
    assert "README.md, which is no dump" in done.stderr and "1 column not read: words" in done.stderr
    assert archive.rows("export") == ITEMS
    assert "archive.db" not in imported(archive, ".").stderr


def test_parquet_of_other_shapes_goes_by_the_same_names_as_csv(new_archive):
    archive = new_archive()
    stories = """SELECT 5000 + 7 * n AS "objectID", 'It''s ' || n AS "Title", 'ivy'::BLOB AS author,
        n::DOUBLE AS points, TIMESTAMP '2024-05-01 12:00:00.75' + INTERVAL (n) SECOND AS created_at,
        'x' AS "odd "" name" FROM range(200003) AS numbers(n)"""
    posts = "SELECT 900 + n AS id, 'Cat' AS title, 5 AS score, 'aww' AS subreddit FROM range(3) AS numbers(n)"
    duckdb(f"COPY ({stories}) TO 'hn.parquet'; COPY ({posts}) TO 'other.parquet'", archive.folder)
    done = archive.attempt("import", "--dry-run", "--json", "hn.parquet", "other.parquet", cwd=archive.folder)
    report = json.loads(done.stdout)
    assert (report["read"], report["failed_files"]) == (200003, 1)
    assert report["files"][0]["unread_columns"] == ['odd " name']
    story = {"id": 5007, "type": "story", "by": "ivy", "time": 1714564801, "title": "It's 1", "score": 1}
    assert report["items"][1] == story
    assert "other.parquet has no Hacker News items" in done.stderr


def test_an_export_to_parquet_is_typed_and_comes_back_whole(archive, new_archive):
    archive.add(
        [{"id": 9001, "type": "comment", "by": "a", "parent": 1, "time": 1714608000, "text": "a\0b\n"}]
    )
    path = archive.folder / "all [1].parquet"
    archive.run("export", "--format", "parquet", "--output", path)
    path = path.rename(archive.folder / "all.parquet")
    types = {row["column_name"]: row["column_type"] for row in duckdb(f"DESCRIBE FROM '{path}'")}
    assert [types[name] for name in ("time", "kids", "dead")] == [
        "TIMESTAMP WITH TIME ZONE",
        "BIGINT[]",
        "BOOLEAN",
    ]
    assert duckdb(f"SELECT story, text FROM '{path}' WHERE id = 9001") == [{"story": 1, "text": "a\0b\n"}]
    copy = new_archive("copy")
    copy.run("import", path)
    assert len(copy.rows("export")) == len(fixture_items()) + 1
    assert copy.rows("export") == archive.rows("export")
    assert archive.attempt("export", "--format", "parquet").returncode == 2


def test_a_failed_export_leaves_the_old_file(archive):
    shell(
        archive,
        """echo old >items.parquet; mkdir bin; cp "$HN" bin; PATH=$PWD/bin:$PATH
        printf '#!/bin/sh\\necho IO Error: no room >&2; exit 1' >bin/duckdb; chmod +x bin/duckdb
        if hnarchive export --output items.parquet 2>said; then exit 1; fi""",
    )
    assert "IO Error: no room" in (archive.folder / "said").read_text()
    assert [path.read_text() for path in archive.folder.glob("items.parquet*")] == ["old\n"]


def test_no_other_command_loads_libarchive(archive):
    archive.environment["LD_DEBUG"] = "files"
    for words in (["status"], ["import", ROOT / "Fixtures/site.jsonl"]):
        loaded = archive.attempt(*words).stderr
        assert "libarchive" not in loaded
    if "libsqlite3" in loaded:
        shell(archive, "echo '{}' | xz >packed; $HN import packed 2>&1 | grep -q libarchive")
