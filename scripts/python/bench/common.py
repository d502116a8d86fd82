"""Running the binary, and reporting."""

from __future__ import annotations

import json
import os
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any

ROOT = Path(__file__).resolve().parents[3]


@dataclass
class Archive:
    binary: str
    path: Path

    def command(self, *words: str) -> list[str]:
        return [self.binary, "--db", str(self.path), *words]

    def run(self, *words: str, variables: dict[str, str] | None = None) -> tuple[float, float]:
        """Returns the seconds taken and the peak resident memory in MB."""
        start = time.perf_counter()
        child = subprocess.Popen(self.command(*words), stdout=subprocess.DEVNULL, env=environment(variables))
        peak = 0.0
        while child.poll() is None:
            # The kernel's own peak would include this process's size at the fork.
            peak = max(peak, memory(child.pid, "VmHWM"))
            elapsed = time.perf_counter() - start
            time.sleep(min(0.2, 0.001 + elapsed / 100))
        if child.returncode:
            sys.exit(f"hnarchive {words[0]} failed")
        return time.perf_counter() - start, peak

    def copy(self, path: Path) -> Archive:
        copy = Archive(self.binary, path)
        copy.delete()
        for ending in ("", ".state"):
            shutil.copyfile(f"{self.path}{ending}", f"{path}{ending}")
        return copy

    def delete(self) -> None:
        for file in self.path.parent.glob(self.path.name + "*"):
            if file.is_dir():
                shutil.rmtree(file)
            else:
                file.unlink()


@dataclass
class StandIn:
    variables: dict[str, str]
    control: IO[str]
    answers: IO[str]

    def change(self, settings: dict[str, float]) -> dict[str, Any]:
        """Returns what was requested since the last change."""
        print(json.dumps(settings), file=self.control, flush=True)
        return dict(json.loads(self.answers.readline()))


@contextmanager
def stand_in(items: Path, *options: str) -> Iterator[StandIn]:
    command = [sys.executable, "-m", "standin", str(items), "--control", "--warm", *options]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdin and server.stdout
        variables = dict(word.split("=", 1) for word in server.stdout.readline().split())
        yield StandIn(variables, server.stdin, server.stdout)


def environment(variables: dict[str, str] | None = None) -> dict[str, str]:
    """The user's own settings must not steer a benchmark."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("HNARCHIVE_")}
    folders = {f"XDG_{kind.upper()}_HOME": str(ROOT / f".build/bench-{kind}") for kind in ("cache", "state")}
    nowhere = {f"HNARCHIVE_{name}_URL": "http://127.0.0.1:1" for name in ("FIREBASE", "ALGOLIA", "SITE")}
    own = {"XDG_CONFIG_HOME": os.devnull, "no_proxy": "127.0.0.1"}
    return {**kept, **folders, **nowhere, **own, **(variables or {})}


def memory(pid: int, field: str) -> float:
    """A field of Linux's process status, in MB."""
    with open(f"/proc/{pid}/status") as lines:
        return next((int(line.split()[1]) * 1024 / 1e6 for line in lines if line.startswith(field + ":")), 0)


def percentile(values: Sequence[float], share: float) -> float:
    return sorted(values)[min(len(values) - 1, int(len(values) * share))]


def note(text: str) -> None:
    print(f"... {text}", file=sys.stderr, flush=True)


def target(name: str, value: float, *, at_most: float | None = None, at_least: float | None = None) -> None:
    is_met = (at_most is None or value <= at_most) and (at_least is None or value >= at_least)
    goal = f"at most {at_most:g}" if at_least is None else f"at least {at_least:g}"
    print(f"  {'met   ' if is_met else 'MISSED'} {name}: {value:,.2f} ({goal})", flush=True)
