"""Checks that crates and modules depend only as docs/architecture.md says, and that no modules form a circle."""

import graphlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PROGRAMS = {"sinew-cli", "sinew-viewer"}
EDGES = {
    ("sinew-convert", "sinew-bbmod"),
    ("sinew-convert", "sinew-machine"),
    ("sinew-capi", "sinew-bbmod"),
    ("sinew-gamemaker", "sinew-bbmod"),
    ("sinew-gamemaker", "sinew-machine"),
    ("sinew-bbmod-dll", "sinew-convert"),
}


def crate_faults() -> Iterator[str]:
    """Tests may use any crate, so their dependencies do not count."""
    command = ["cargo", "metadata", "--no-deps", "--format-version", "1"]
    packages = json.loads(subprocess.check_output(command, cwd=ROOT))["packages"]
    ours = {package["name"] for package in packages}
    for package in packages:
        user = package["name"]
        for used in {
            entry["name"] for entry in package["dependencies"] if entry["kind"] != "dev"
        } & ours:
            allowed = used == "sinew" or user in PROGRAMS or (user, used) in EDGES
            if used in PROGRAMS or not allowed:
                yield f"the crate {user} depends on {used}"


def imported_names(tree: str) -> list[str]:
    """The first name of each path in `a::b` or `{a::{b, c}, d}`."""
    inner = tree.removeprefix("{")
    while (flatter := re.sub(r"\{[^{}]*\}", "", inner)) != inner:
        inner = flatter
    paths = inner.split("}")[0].split(",") if tree.startswith("{") else [inner]
    return [match[0] for path in paths if (match := re.match(r"\w+", path.strip()))]


def module_uses(source: Path) -> dict[str, set[str]]:
    """What each module of a crate uses. A name that the root exports or imports counts as its module's."""
    root = next(path for path in (source / "lib.rs", source / "main.rs") if path.exists())
    text = root.read_text(encoding="utf-8")
    modules = {name: name for name in re.findall(r"^(?:pub\S* )?mod (\w+);", text, re.MULTILINE)}
    uses: dict[str, set[str]] = {name: set() for name in modules}
    for module, names in re.findall(r"use (?:crate::)?(\w+)::([^;]*);", text):
        if module in uses:
            modules = dict.fromkeys(re.findall(r"\w+", names), module) | modules
    for path in sorted(source.rglob("*.rs")):
        parts = path.relative_to(source).with_suffix("").parts
        if parts[0] not in uses:
            continue
        code = re.sub(r"//.*", "", path.read_text(encoding="utf-8")).split("#[cfg(test)]\nmod")[0]
        to_root = "super::" * (len(parts) - (parts[-1] == "mod"))
        for start in re.finditer(rf"(?<![\w:])(?:crate::|{to_root})", code):
            names = imported_names(code[start.end() :].split(";")[0])
            uses[parts[0]] |= {modules[name] for name in names if name in modules} - {parts[0]}
    return uses


def circles() -> Iterator[str]:
    """One for each crate that has any."""
    patterns = ["crates/*/Cargo.toml", "hosts/bevy/Cargo.toml", "hosts/web/*/Cargo.toml"]
    for source in sorted(path.parent / "src" for it in patterns for path in ROOT.glob(it)):
        try:
            graphlib.TopologicalSorter(module_uses(source)).prepare()
        except graphlib.CycleError as error:
            yield f"{source.parent.name} has a circle: {' uses '.join(reversed(error.args[1]))}"


def order_faults(crate: str, first: str) -> Iterator[str]:
    """The page's order of the crate's modules starts with `first`."""
    page = (ROOT / "docs/architecture.md").read_text(encoding="utf-8")
    order = next(line for line in page.splitlines() if line.startswith(first)).split(" < ")
    ranks = {name: rank for rank, names in enumerate(order) for name in names.split(", ")}
    for user, used in module_uses(ROOT / "crates" / crate / "src").items():
        if user not in ranks:
            yield f"the module {user} of {crate} is not in the order"
            continue
        for name in sorted(used):
            if ranks.get(name, -1) >= ranks[user]:
                yield f"in {crate}, the module {user} uses {name}"


def main() -> int:
    """Prints each fault."""
    faults = [
        *crate_faults(),
        *circles(),
        *order_faults("sinew", "level, "),
        *order_faults("sinew-convert", "distinct, "),
    ]
    print("\n".join(faults) or "Crates and modules depend in the right directions.")
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
