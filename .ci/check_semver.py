"""Fails on any break of a released Rust library that CHANGELOG.md does not name. Its argument is cargo-semver-checks."""

import io
import os
import re
import shutil
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
WORK = ROOT / "target/semver"
SUFFIXES = ["", "-bbmod", "-convert", "-machine", "-mannequin", "-preview", "-wgpu"]
LIBRARIES = [f"sinew{suffix}" for suffix in SUFFIXES]
# What cargo-semver-checks asks of rustdoc. Left to itself, it builds every dependency again for each library.
JSON = "-Zunstable-options --output-format=json --document-private-items --document-hidden-items --cap-lints=allow"


def release() -> str:
    page = (ROOT / "docs/compatibility.md").read_text(encoding="utf-8")
    return str(re.findall(r"[0-9a-f]{40}", page)[0])


def check_out_release() -> Path:
    folder = WORK / "release"
    archive = subprocess.check_output(["git", "archive", release()], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(folder, filter="data")
    return folder


def describe(workspace: Path, name: str) -> Path:
    """The folder with each library's interface."""
    packages = [word for library in LIBRARIES for word in ("--package", library)]
    options = ["--quiet", "--locked", "--target-dir", str(WORK / "build")]
    # Both workspaces have crates of the same names.
    subprocess.run(["cargo", "clean", *options, *packages], cwd=workspace, check=True)
    shutil.rmtree(WORK / "build/doc", ignore_errors=True)
    subprocess.run(
        ["cargo", "doc", "--lib", "--no-deps", "--features", "sinew/rayon", *options, *packages],
        cwd=workspace,
        env=os.environ | {"RUSTC_BOOTSTRAP": "1", "RUSTDOCFLAGS": JSON},
        check=True,
    )
    return Path(shutil.copytree(WORK / "build/doc", WORK / name, dirs_exist_ok=True))


def compare(program: str, old: Path, new: Path) -> list[str]:
    """The breaks of one library."""
    result = subprocess.run(
        [program, "semver-checks", "--release-type", "minor", "--color", "never"]
        + ["--baseline-rustdoc", str(old), "--current-rustdoc", str(new)],
        capture_output=True,
        text=True,
        check=False,
    )
    found = list(breaks(result.stdout))
    if "Summary" not in result.stderr or (result.returncode != 0 and not found):
        sys.exit(result.stdout + result.stderr)
    return found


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
    old = describe(check_out_release(), "old")
    new = describe(ROOT, "new")
    files = [f"{library.replace('-', '_')}.json" for library in LIBRARIES]
    found = sorted(
        {line for file in files for line in compare(sys.argv[1], old / file, new / file)}
    )
    named = named_paths()
    unnamed = [line for line in found if not named & set(re.findall(r"(?=\b(\w+::\w+))", line))]
    if unnamed:
        print("The changelog has no upgrade step for:", *unnamed, sep="\n")
        return 1
    print(f"The changelog names all {len(found)} breaks since the release.")
    return 0


if __name__ == "__main__":
    sys.exit(main())
