"""What macOS, NFS and SMB do differently, copied on Linux."""

import contextlib
import os
import plistlib
import socket
import subprocess
import sys
import time
from pathlib import Path

import pexpect
import pytest
from conftest import BINARY, Server, fixture_items, story


@pytest.fixture(scope="module")
def preload(tmp_path_factory):
    if sys.platform != "linux":
        return {}
    library = tmp_path_factory.mktemp("preload") / "other_systems.so"
    source = Path(__file__).with_name("other_systems.c")
    subprocess.run(["cc", "-shared", "-fPIC", "-o", library, source, "-lsqlite3"], check=True)
    return {"LD_PRELOAD": str(library)}


def test_backup_and_restore_with_locks_that_shut_out_sqlites(archive, preload):
    archive.environment |= preload
    backup = archive.folder / "backup/hn.db"
    backup.parent.mkdir()
    archive.run("bookmarks", "add", 9)
    archive.run("backup", backup)
    archive.run("bookmarks", "remove", 9)
    archive.run("restore", backup, "--force")
    assert archive.ids("bookmarks") == [9]
    assert sorted(os.listdir(backup.parent)) == ["hn.db", "hn.db.state"]
    assert "sound" in archive.run("verify")


def test_export_salvages_a_cut_file_in_spite_of_defensive_mode(new_archive, preload):
    archive = new_archive().add([story(id, f"Story {id}", text="word " * 200) for id in range(1, 2001)])
    path = archive.folder / "archive.db"
    os.truncate(path, path.stat().st_size // 4)
    archive.environment |= preload
    done = archive.attempt("export")
    assert (done.returncode, len(done.stdout.splitlines()) > 100) == (1, True), done.stderr


def test_idle_connections_do_not_hang_a_server_with_256_descriptors(archive):
    command = ["sh", "-c", 'ulimit -n 256 && exec "$0" serve --listen 127.0.0.1:0', BINARY]
    server = Server(archive.start(command, env=archive.environment))
    with contextlib.ExitStack() as idle:
        for _ in range(270):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        # While it is still closing the idle ones, it may turn a new one away.
        for _ in range(100):
            with contextlib.suppress(ConnectionError):
                assert server.get("/item?id=9").status == 200
                return
            time.sleep(0.1)
    pytest.fail("the server turns every connection away")


def test_with_launchd_the_first_sync_offers_a_launch_agent_that_works(new_archive):
    user = new_archive("a & b")
    user.use_stand_in(fixture_items())
    (user.folder / "launchctl").touch(mode=0o755)
    environment = user.environment | {"PATH": str(user.folder)}
    shown = pexpect.run(f"'{BINARY}' sync --width 999", env=environment, timeout=120).decode()
    assert "launchctl bootstrap" in shown and "crontab" not in shown

    agent = plistlib.loads((user.folder / ".local/state/hnarchive/hnarchive.sync.plist").read_bytes())
    assert [start["Minute"] for start in agent["StartCalendarInterval"]] == [0, 15, 30, 45]
    user.change_stand_in(items=[story(30, "Later", time=1714640500)], now=1714640600)
    at_once = [word for word in agent["ProgramArguments"] if word not in ("--jitter", "15m")]
    subprocess.run(at_once, env={"HOME": str(user.folder), "HNARCHIVE_NOW": "1714640600"}, check=True)
    assert user.ids("search", "later") == [30]
