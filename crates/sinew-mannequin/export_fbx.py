"""Export assets/mannequin.glb to assets/mannequin.fbx through Blender 4.5.

Run it with a Python that has the `bpy` package, or with
`blender --background --python export_fbx.py`.
"""

from pathlib import Path

import bpy  # type: ignore[import, unused-ignore]

ASSETS = Path(__file__).resolve().parent / "assets"
FRAME_RATE = 30


def return_to_rest() -> None:
    """Undo the first clip, which the importer plays: an FBX rests in the pose it was saved in."""
    (armature,) = (item for item in bpy.data.objects if item.type == "ARMATURE")
    armature.animation_data.action = None
    armature.animation_data.use_nla = False
    for bone in armature.pose.bones:
        bone.matrix_basis.identity()


def export(source: Path, target: Path) -> None:
    """Write the FBX that an artist would get: in centimetres, with a take for each clip."""
    # Blender records the path of a saved .blend in the FBX, so the scene is never saved.
    bpy.ops.wm.read_factory_settings(use_empty=True)
    bpy.context.scene.render.fps = FRAME_RATE
    bpy.ops.import_scene.gltf(filepath=str(source), disable_bone_shape=True)
    return_to_rest()
    bpy.ops.export_scene.fbx(
        filepath=str(target),
        add_leaf_bones=False,
        bake_anim_use_nla_strips=False,
        # Just enough to drop the keys that hold nothing but rounding noise.
        bake_anim_simplify_factor=0.05,
        path_mode="STRIP",
    )


if __name__ == "__main__":
    export(ASSETS / "mannequin.glb", ASSETS / "mannequin.fbx")
