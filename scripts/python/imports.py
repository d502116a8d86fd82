"""Fails if a module imports across the layers, or if its imports and its declared dependencies differ.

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

# The folders in Sources, lowest first. A module may import from its own layer and from those before it.
LAYERS = ["System", "Values", "Stores", "Filling", "Core", "Presenting", "FrontEnds"]
# What shows answers gets them from the core alone.
WITHOUT_STORES = {"Presenting", "FrontEnds"}
# Modules that only these others may import. No server can post, and only the core runs a sync.
RESERVED = {
    "Account": {"hnarchive", "Services"},
    "SQLite": {"Services", "Search", "Archive", "UserData", "Storage"},
    "Sync": {"Services", "Account", "Website"},
}


def layer_of(target: dict[str, Any]) -> str | None:
    """None for the tests."""
    folders = Path(target["path"]).parts
    if folders[0] == "Sources":
        return folders[1]
    return "Stores" if folders[0] == "Schema" else None


def crossings(name: str, imported: list[str], layers: dict[str, str]) -> list[str]:
    layer = layers[name]
    if layer not in LAYERS:
        return [f"{name} is in none of the layers {', '.join(LAYERS)}"]
    faults = []
    for module in imported:
        theirs = layers.get(module, "the tests")
        if theirs not in LAYERS[: LAYERS.index(layer) + 1]:
            faults.append(f"{name} in {layer} imports {module} from {theirs}, which is above it")
        elif theirs == "Stores" and layer in WITHOUT_STORES:
            faults.append(f"{name} imports the store {module}; ask Services instead")
        elif name not in RESERVED.get(module, {name}):
            faults.append(f"{name} imports {module}, which is only for {', '.join(sorted(RESERVED[module]))}")
    return faults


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
    layers = {target["name"]: layer for target in targets if (layer := layer_of(target))}
    for target in swift_targets:
        if target["name"] in layers:
            faults += crossings(target["name"], target.get("target_dependencies", []), layers)
    if faults:
        sys.exit("\n".join(faults))


main()
