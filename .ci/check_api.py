#!/usr/bin/env python3
"""Fails if a released Rust item is gone from the pages of `cargo doc`. With --list, prints all there are."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
RELEASED = ROOT / "crates/sinew-cli/tests/stored/1/rust.txt"
CRATES = [
    "sinew",
    *(f"sinew_{name}" for name in ["bbmod", "convert", "machine", "mannequin", "preview", "wgpu"]),
]
MEMBER = re.compile(r'id="(?:method|tymethod|structfield|variant|associatedconstant)\.(\w+)"')
TRAIT = re.compile(r'id="impl-(\w+)[^"]*-for-')


def items(page: Path) -> Iterator[str]:
    """The page's item, its own members, and the traits that it implements itself."""
    text = page.read_text(encoding="utf-8")
    if 'http-equiv="refresh"' in text:
        return
    path = "::".join([*page.relative_to(ROOT / "target/doc").parts[:-1], page.name.split(".")[1]])
    own, _, traits = text.split('id="blanket-implementations"')[0].partition(
        'id="trait-implementations"'
    )
    own = re.split(r'id="(?:implementors|foreign-impls|deref-methods)', own)[0]
    yield path
    yield from (f"{path}::{name}" for name in MEMBER.findall(own))
    kept = {
        "Clone",
        "Copy",
        "Debug",
        "Default",
        "Display",
        "Eq",
        "Error",
        "Hash",
        "Ord",
        "PartialEq",
    }
    yield from (f"{path}: {name}" for name in TRAIT.findall(traits) if name in kept)


def main() -> None:
    pages = (page for name in CRATES for page in (ROOT / "target/doc" / name).rglob("*.*.html"))
    now = {item for page in pages for item in items(page)}
    if sys.argv[1:] == ["--list"]:
        print("\n".join(sorted(now)))
        return
    released = RELEASED.read_text(encoding="utf-8").splitlines()
    if gone := [item for item in released if item not in now]:
        sys.exit("These were released, and are gone:\n" + "\n".join(gone))
    print(f"All {len(released)} released Rust items are there.")


main()
