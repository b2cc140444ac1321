"""Checks that COLLADA files pose as their glTF and FBX twins do, up to a turn about Y.

usage: check_twins.py SINEW_BINARY CORPUS
"""

import itertools
import json
import math
import subprocess
import sys
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path
from typing import Any

TOLERANCE = 0.002  # of the posed model's diagonal
SHARES = (0.1, 0.3, 0.5, 0.7, 0.9)  # of the shorter clip's length
TWINS = (
    ("dae/khronos/BoxAnimated.dae", "gltf/khronos-via-ozz/box_animated.gltf"),
    ("dae/khronos/CesiumMan.dae", "gltf/khronos-cesiumman/CesiumMan.glb"),
    ("dae/khronos/RiggedFigure.dae", "gltf/khronos-riggedfigure/RiggedFigure.glb"),
    ("dae/khronos/RiggedSimple.dae", "gltf/khronos-via-ozz/rigged_simple.gltf"),
    ("dae/ozz-pab/skeleton.dae", "fbx/ozz-pab/skeleton.fbx"),
    ("dae/ozz-pab/skeleton_zup.dae", "fbx/ozz-pab/skeleton.fbx"),
    ("dae/ozz-pab/walk.dae", "fbx/ozz-pab/walk.fbx"),
)

Point = tuple[float, float, float]


@dataclass
class Pose:
    joints: dict[str, Point]
    vertices: list[Point]


def run(binary: str, *words: str | Path) -> Any:
    done = subprocess.run([binary, *words, "--json"], capture_output=True, text=True, check=False)
    if done.returncode:
        raise ValueError(done.stderr.strip())
    return json.loads(done.stdout)


def pose(binary: str, path: Path, time: float | None) -> Pose:
    """The first clip's pose at a time, or else the rest pose."""
    clip = [] if time is None else ["--clip", "0", "--time", str(time)]
    found = run(binary, "pose", path, *clip, "--vertices")
    joints = {joint["name"]: tuple(joint["position"]) for joint in found["joints"]}
    return Pose(joints, [(x, y, z) for x, y, z in found["vertices"]])


def times(binary: str, paths: tuple[Path, Path]) -> list[float | None]:
    clips = [run(binary, "inspect", path)["clips"] for path in paths]
    if not all(clips):
        return [None]
    return [min(own[0]["duration"] for own in clips) * share for share in SHARES]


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
        around = itertools.product(*([math.floor(x / reach) + i for i in (-1, 0, 1)] for x in point))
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


def check(binary: str, collada: Path, twin: Path) -> bool:
    """One turn must serve at all times."""
    try:
        poses = [
            (pose(binary, collada, time), pose(binary, twin, time))
            for time in times(binary, (collada, twin))
        ]
        worst, turn = min((max(miss(a, b, turn) for a, b in poses), turn) for turn in range(4))
    except ValueError as error:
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
    results = [check(binary, corpus / collada, corpus / twin) for collada, twin in TWINS]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return int(not all(results))


if __name__ == "__main__":
    sys.exit(main())
