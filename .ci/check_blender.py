"""Compares Sinew's dual-quaternion skinning with Blender's Preserve Volume.

usage: check_blender.py SINEW_BINARY FILE.glb:CLIP...      (needs the bpy package)
"""

import json
import subprocess
import sys

import bpy
from mathutils import Vector, kdtree

TOLERANCE = 0.002  # of the posed model's diagonal
SHARES = (0.2, 0.45, 0.8)  # of the clip's length

Point = tuple[float, float, float]


def load(path: str, clip: str) -> float:
    """Imports a file with only this clip playing, and returns the clip's length in seconds."""
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = 120
    bpy.ops.import_scene.gltf(filepath=path, disable_bone_shape=True)
    action = bpy.data.actions[clip]
    for item in bpy.data.objects:
        for modifier in item.modifiers:
            if modifier.type == "ARMATURE":
                modifier.use_deform_preserve_volume = True
        if item.type == "ARMATURE":
            for bone in item.pose.bones:
                bone.matrix_basis.identity()
            item.animation_data.use_nla = False
            item.animation_data.action = action
            item.animation_data.action_slot = action.slots[f"OB{item.name}"]
    return float(action.frame_range[1]) / 120


def blender_vertices(frame: int) -> list[Point]:
    bpy.context.scene.frame_set(frame)
    graph = bpy.context.evaluated_depsgraph_get()
    meshes = [
        item.evaluated_get(graph) for item in bpy.context.scene.objects if item.type == "MESH"
    ]
    points = (item.matrix_world @ vertex.co for item in meshes for vertex in item.data.vertices)
    return [(point.x, point.z, -point.y) for point in points]


def sinew_vertices(binary: str, path: str, clip: str, time: float, skinning: str) -> list[Point]:
    command = [binary, "pose", path, "--clip", clip, "--time", str(time), "--skinning", skinning]
    output = subprocess.run([*command, "--vertices", "--json"], capture_output=True, check=True)
    return [(x, y, z) for x, y, z in json.loads(output.stdout)["vertices"]]


def farthest(points: list[Point], others: list[Point]) -> float:
    """The largest distance from one of `points` to the nearest of `others`."""
    tree = kdtree.KDTree(len(others))
    for index, point in enumerate(others):
        tree.insert(point, index)
    tree.balance()
    return float(max(tree.find(point)[2] for point in points))


def miss(wanted: list[Point], found: list[Point]) -> float:
    size = Vector([max(axis) - min(axis) for axis in zip(*wanted, strict=True)]).length
    return max(farthest(wanted, found), farthest(found, wanted)) / float(size)


def check(binary: str, path: str, clip: str) -> bool:
    """Linear skinning must miss, or the clip would prove nothing."""
    length = load(path, clip)
    worst = {"dual-quat": 0.0, "linear": 0.0}
    for frame in (round(length * share * 120) for share in SHARES):
        wanted = blender_vertices(frame)
        for skinning, so_far in worst.items():
            found = sinew_vertices(binary, path, clip, frame / 120, skinning)
            worst[skinning] = max(so_far, miss(wanted, found))
    passed = worst["dual-quat"] <= TOLERANCE < worst["linear"]
    print("ok  " if passed else "FAIL", path, clip, {name: f"{x:.4%}" for name, x in worst.items()})
    return passed


def main() -> int:
    results = [check(sys.argv[1], *case.split(":", 1)) for case in sys.argv[2:]]
    print(f"{sum(results)} passed, {len(results) - sum(results)} failed")
    return int(not results or not all(results))


if __name__ == "__main__":
    sys.exit(main())
