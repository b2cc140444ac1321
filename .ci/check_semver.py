"""Fails on any break of a released Rust library that CHANGELOG.md does not name. Its argument is cargo-semver-checks."""

import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = ["", "-bbmod", "-convert", "-machine", "-mannequin", "-preview", "-wgpu"]


def release() -> str:
    page = (ROOT / "docs/compatibility.md").read_text(encoding="utf-8")
    return str(re.findall(r"[0-9a-f]{40}", page)[0])


def named_paths() -> set[str]:
    """The last two names of each path in the changelog's code, where `A::{b, c}` is two paths."""
    text = (ROOT / "CHANGELOG.md").read_text(encoding="utf-8")
    paths = set(re.findall(r"(?=\b(\w+::\w+))", text))
    for owner, members in re.findall(r"(\w+)::\{([^}]*)\}", text):
        paths |= {f"{owner}::{member}" for member in members.split(", ")}
    return paths


def breaks(report: str) -> Iterator[str]:
    """One line for each item, after its check's name."""
    for check, items in re.findall(
        r"--- failure (\w+):.*?Failed in:\n((?:  [^\n]*\n)+)", report, re.DOTALL
    ):
        yield from (f"{check}: {item.strip()}" for item in items.splitlines())


def main() -> int:
    """Prints each break that has no upgrade step."""
    packages = [word for name in LIBRARIES for word in ("--package", f"sinew{name}")]
    command = [sys.argv[1], "semver-checks", "--baseline-rev", release(), "--release-type", "minor"]
    result = subprocess.run(
        [*command, "--color", "never", *packages],
        cwd=ROOT,
        capture_output=True,
        text=True,
        check=False,
    )
    if result.stderr.count("Summary") != len(LIBRARIES):
        print(result.stdout, result.stderr)
        return 1
    named = named_paths()
    found = sorted(set(breaks(result.stdout)))
    unnamed = [line for line in found if not named & set(re.findall(r"(?=\b(\w+::\w+))", line))]
    if unnamed or (result.returncode != 0 and not found):
        print("The changelog has no upgrade step for:", *unnamed or [result.stdout], sep="\n")
        return 1
    print(f"The changelog names all {len(found)} breaks since the release.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
