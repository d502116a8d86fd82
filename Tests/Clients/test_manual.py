"""Types the manual's examples into a shell, on the invented site."""

import re
import shutil
import subprocess
from pathlib import Path

import pexpect
import pytest
from conftest import BINARY, ROOT, fixture_items
from dump_server import duckdb

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
# These run until they are stopped, or need a person, a model or another host. Other tests have them.
ONLY_PARSED = re.compile(
    r"hnarchive (serve|login|vote|reply|article|meaning enable|sync --(upvoted|articles))"
    r"|--firebase-url| ssh "
)


def environment_of(user):
    path = f"{Path(BINARY).parent}:{user.environment['PATH']}"
    return user.environment | {"PATH": path, "LANG": "C.UTF-8", "TERM": "xterm", "PAGER": "cat"}


def shell(user, line):
    command = ["bash", "-o", "pipefail", "-c", line]
    options = {"stdin": subprocess.DEVNULL, "capture_output": True, "text": True}
    return subprocess.run(command, env=environment_of(user), cwd=user.folder, **options)


def on_terminal(user, line):
    """What stays on a screen, without its styles, and with "…" for what differs from run to run."""
    child = pexpect.spawn("bash", ["-c", line], env=environment_of(user), dimensions=(99, 120), timeout=120)
    written = re.sub(r"\x1b(\[[0-9;?]*\w|\]8;.*?(\x07|\x1b\\))", "", child.read().decode())
    assert child.wait() == 0, written
    screen = "\n".join(row.split("\r")[-1].rstrip() for row in written.split("\r\n")).rstrip() + "\n"
    screen = re.sub(r"\(\d+ requests?, .*\)", "(…)", screen)
    # A Mac offers its LaunchAgent there.
    return re.sub(r"(To keep the archive current, ).*\n(.*\n)+?(?=Comments in)", r"\1…\n", screen)


def transcript(page):
    """Each command of the page's console blocks, with the output that it shows."""
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(), re.S)
    return [step.split("\n", 1) for block in blocks for step in re.split(r"^\$ ", block, flags=re.M)[1:]]


def examples(page):
    return re.findall(r"^    (hnarchive (?:.*\\\n)*.*)", page.read_text(), re.M)


@pytest.fixture
def newcomer(new_archive):
    user = new_archive()
    user.use_stand_in(fixture_items())
    del user.environment["HNARCHIVE_DB"], user.environment["HNARCHIVE_DUMP_URL"]
    return user


@pytest.mark.parametrize("page", ["README.md", "docs/tutorial.md"])
def test_each_command_prints_what_the_page_shows(newcomer, page):
    if page == "README.md":
        newcomer.run("sync")
    steps = transcript(ROOT / page)
    assert len(steps) > 1
    for command, shown in steps:
        assert on_terminal(newcomer, command) == shown, command


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_each_example_runs(newcomer, page):
    folder = newcomer.folder
    newcomer.run("sync")
    newcomer.run("bookmarks", "add", 12)
    for name in ("downloads", "Documents"):
        (folder / name).mkdir()
    shutil.copy(folder / "items.jsonl", folder / "downloads")
    (folder / "stories.csv").write_text("id,type,by,title,time\n30,story,user_ivy,Later,1714640500\n")
    (folder / "part_000000.csv").write_text(
        "title,url,time_added\nOne file,https://ivy.example/one-file,1714640500\n"
    )
    subprocess.run(
        "gzip -k items.jsonl && zstd -q items.jsonl -o dump.jsonl.zst", shell=True, cwd=folder, check=True
    )
    duckdb("COPY (FROM 'stories.csv') TO '2024-05.parquet'", folder)
    for example in examples(page):
        line = example.replace("8863", "9").replace("/mnt/backup", "Documents").replace("\\\n", "")
        if ONLY_PARSED.search(line):
            line = " && ".join(part + " --help" for part in re.findall(r"hnarchive [^|&#]*", line))
        done = shell(newcomer, line)
        assert done.returncode == 0, (example, done.stderr)


def test_each_query_of_the_language_can_be_typed_as_it_stands(archive):
    table = (ROOT / "docs/search.md").read_text().split("| Write | Finds |")[1].split("\n\n")[0]
    queries = [
        query for row in table.splitlines()[2:] for query in re.findall("`(.*?)`", row.split(" | ")[0])
    ]
    assert "'points>=100'" in queries
    files = sorted(archive.folder.iterdir())
    for query in queries:
        done = shell(archive, "hnarchive search --quiet --count " + query)
        assert (done.returncode, done.stdout.strip().isdigit()) == (0, True), (query, done.stderr)
    assert {file.name for file in archive.folder.iterdir() if ".db" not in file.name} <= {
        f.name for f in files
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        headings = re.findall(r"^#+ (.*)", target.read_text(), re.M) if anchor else []
        assert anchor in [
            "",
            *(re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings),
        ], anchor
