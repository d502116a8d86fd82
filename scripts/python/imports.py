"""Fails if a target imports a module of the package that it does not declare, or the reverse.

SwiftPM's own check lets a target import whatever its dependencies depend on.
"""

from __future__ import annotations

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[2]
IMPORT = re.compile(r"^\s*(?:@\w+\s+|package\s+|internal\s+|private\s+)*import\s+(\w+)", re.MULTILINE)


def faults_of(target: dict[str, Any], modules: set[str]) -> list[str]:
    texts = [(ROOT / target["path"] / name).read_text() for name in target["sources"]]
    imported = {name for text in texts for name in IMPORT.findall(text)} & modules
    declared = set(target.get("target_dependencies", []))
    undeclared = [f"imports {name} without declaring it" for name in sorted(imported - declared)]
    unused = [f"declares {name} without importing it" for name in sorted(declared - imported)]
    return [f"Package.swift: {target['name']} {fault}" for fault in undeclared + unused]


def main() -> None:
    description = subprocess.check_output(["swift", "package", "describe", "--type", "json"], cwd=ROOT)
    targets = json.loads(description)["targets"]
    modules = {target["name"] for target in targets}
    swift_targets = [target for target in targets if target["module_type"] == "SwiftTarget"]
    faults = [fault for target in swift_targets for fault in faults_of(target, modules)]
    if faults:
        sys.exit("\n".join(faults))


main()
