"""Checks that COLLADA files pose as their glTF and FBX twins do, up to a turn about Y.

usage: check_twins.py SINEW_BINARY CORPUS
"""

import itertools
import json
import math
import re
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOLERANCE = 0.002  # of the posed model's diagonal
SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)  # of the shorter clip's length

Point = tuple[float, float, float]


@dataclass
class Twins:
    """Two files of one model. The optional fields say where their contents differ."""

    collada: str
    other: str
    # The only times at which the two hold the same motion.
    times: tuple[float, ...] = ()
    # The other holds just the first four weights of each vertex, so the COLLADA is cut to those.
    four_weights: bool = False
    # A pattern for the joints that the two pose differently.
    reposed: str | None = None


TWINS = (
    # The glTF has linear keys for Bezier ones. The curves meet at keys, and halfway between them.
    Twins(
        "dae/khronos/BoxAnimated.dae",
        "gltf/khronos-via-ozz/box_animated.gltf",
        times=(0, 0.625, 1.25, 1.875, 2.5, 3.7083),
    ),
    Twins("dae/khronos/CesiumMan.dae", "gltf/khronos-cesiumman/CesiumMan.glb", four_weights=True),
    Twins(
        "dae/khronos/RiggedFigure.dae",
        "gltf/khronos-riggedfigure/RiggedFigure.glb",
        four_weights=True,
    ),
    Twins("dae/khronos/RiggedSimple.dae", "gltf/khronos-via-ozz/rigged_simple.gltf"),
    # The FBX has its fingers in another pose.
    Twins(
        "dae/ozz-pab/skeleton.dae",
        "fbx/ozz-pab/skeleton.fbx",
        reposed="Finger|Hand(Thumb|Index|Middle|Ring|Pinky)",
    ),
    Twins("dae/ozz-pab/walk.dae", "fbx/ozz-pab/walk.fbx"),
)


@dataclass
class Pose:
    joints: dict[str, Point]
    vertices: list[Point]


def run(binary: str, *words: str | Path) -> Any:
    done = subprocess.run([binary, *words, "--json"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise ValueError(done.stderr.strip())
    return json.loads(done.stdout)


def first_four_weights(lists: re.Match[str]) -> str:
    """Rewrites a skin's <vcount> and <v>, which has two words for each weight."""
    counts, words = [int(count) for count in lists[1].split()], iter(lists[2].split())
    kept = [word for count in counts for word in list(itertools.islice(words, 2 * count))[:8]]
    return f"<vcount>{' '.join(str(min(n, 4)) for n in counts)}</vcount><v>{' '.join(kept)}</v>"


def with_four_weights(path: Path, folder: Path) -> Path:
    lists = r"<vcount>([^<]*)</vcount>\s*<v>([^<]*)</v>"
    copy = folder / path.name
    copy.write_text(re.sub(lists, first_four_weights, path.read_text("utf-8")), "utf-8")
    return copy


def pose(binary: str, path: Path, time: float, reposed: str | None) -> Pose:
    found = run(binary, "pose", path, "--clip", "0", "--time", str(time), "--vertices")
    kept = (j for j in found["joints"] if not (reposed and re.search(reposed, j["name"])))
    joints = {joint["name"]: tuple(joint["position"]) for joint in kept}
    return Pose(joints, [(x, y, z) for x, y, z in found["vertices"]])


def spread_times(binary: str, paths: tuple[Path, Path]) -> list[float]:
    length = min(run(binary, "inspect", path)["clips"][0]["duration"] for path in paths)
    return [length * share for share in SHARES]


def turned(point: Point, quarters: int) -> Point:
    x, y, z = point
    return ((x, y, z), (z, y, -x), (-x, y, -z), (-z, y, x))[quarters]


def diagonal(points: list[Point]) -> float:
    return math.hypot(*(max(axis) - min(axis) for axis in zip(*points, strict=True)))


def farthest(points: list[Point], others: list[Point], reach: float) -> float:
    """The largest distance from one of `points` to the nearest of `others`, or the first that is
    beyond `reach`."""
    cells: dict[tuple[int, ...], list[Point]] = defaultdict(list)
    for other in set(others):
        cells[tuple(math.floor(x / reach) for x in other)].append(other)
    worst = 0.0
    for point in set(points):
        around = itertools.product(
            *([math.floor(x / reach) + i for i in (-1, 0, 1)] for x in point)
        )
        near = (other for cell in around for other in cells.get(cell, ()))
        worst = max(worst, min((math.dist(point, other) for other in near), default=math.inf))
        if worst > reach:
            return min(math.dist(point, other) for other in others)
    return worst


def miss(found: Pose, wanted: Pose, quarters: int) -> float:
    """Compares the vertices, or where a file has none, the joints of the same name."""
    if found.vertices and wanted.vertices:
        size, own = diagonal(wanted.vertices), [turned(at, quarters) for at in found.vertices]
        both_ways = itertools.permutations((own, wanted.vertices))
        return max(farthest(a, b, size * TOLERANCE) for a, b in both_ways) / size
    names = found.joints.keys() & wanted.joints.keys()
    if 2 * len(names) <= len(found.joints):
        raise ValueError(f"only {len(names)} of {len(found.joints)} joints are in the twin")
    pairs = [(turned(found.joints[name], quarters), wanted.joints[name]) for name in names]
    return max(math.dist(a, b) for a, b in pairs) / diagonal([b for _, b in pairs])


def check(binary: str, corpus: Path, twins: Twins, scratch: Path) -> bool:
    """One turn must serve at all times. A missing file fails."""
    collada, twin = corpus / twins.collada, corpus / twins.other
    try:
        if twins.four_weights:
            collada = with_four_weights(collada, scratch)
        poses = [
            (pose(binary, collada, time, twins.reposed), pose(binary, twin, time, twins.reposed))
            for time in twins.times or spread_times(binary, (collada, twin))
        ]
        worst, turn = min((max(miss(a, b, turn) for a, b in poses), turn) for turn in range(4))
    except (IndexError, OSError, ValueError) as error:
        print("FAIL", collada.name, error)
        return False
    verdict = "ok  " if worst <= TOLERANCE else "FAIL"
    print(verdict, collada.name, twin.name, f"{worst:.4%}, {len(poses)} poses, turned {turn * 90}")
    return worst <= TOLERANCE


def main() -> int:
    if len(sys.argv) != 3:
        print(__doc__, file=sys.stderr)
        return 2
    binary, corpus = sys.argv[1], Path(sys.argv[2])
    with tempfile.TemporaryDirectory() as scratch:
        results = [check(binary, corpus, twins, Path(scratch)) for twins in TWINS]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
