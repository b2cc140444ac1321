# Checks on real files, against other software. `.ci/run` sources this file.
# shellcheck shell=bash disable=SC2154

# The corpus's skinned characters, as a search path.
skinned_models() {
  local model
  find "$(realpath "$shared/corpus")" -regextype egrep -regex '.*\.(fbx|gltf|glb|vrm|dae)' | sort | while read -r model; do
    if "$sinew" inspect --quiet --json "$model" | grep -E '"influences":[2-8]' >/dev/null; then echo "$model"; fi
  done | paste -sd:
}

# The references keep a BVH's own numbers and show hidden meshes. Where the defaults rightly do
# otherwise, a recipe asks for what the reference has.
check_poses() {
  local references=$outside/references
  cp -r --no-preserve=mode "$shared/references" "$references"
  through_recipe() {
    local name=$references/${1//\//-}
    printf 'model = "%s"\n%s\n' "$(realpath "$shared/corpus/$1")" "$2" >"$name.toml"
    sed -i "s|\"source\":\"$1\"|\"source\":\"$name.toml\"|" "$name.json"
  }
  through_recipe bvh/cmu-via-dopomoc/02_05.bvh 'scale = 1'
  through_recipe fbx/ufbx/maya_slime_7500_binary.fbx 'other-meshes = "show"'
  python3 -B "$shared/tools/check_poses.py" "$sinew" --references "$references"
}

check_corpus() {
  local corpus=$shared/corpus models
  check_poses
  python3 -B "$shared/tools/check_bbmod.py" "$sinew"
  python3 -B "$shared/tools/check_cases.py" "$sinew" defaults/ outputs/ scenes/ rigs/ bbmod_files/
  python3 -B .ci/check_twins.py "$sinew" "$corpus"
  mapfile -t models < <(find "$corpus/gltf" "$corpus/fbx" -regextype egrep -regex '.*\.(fbx|gltf|glb|vrma?)' | sort)
  validate_glb "${models[@]}"
  target/debug/examples/check_levels "${models[@]}"
  target/debug/examples/check_retarget "$corpus"
  target/debug/examples/check_bodies "$corpus" "$shared/motion/Jumps1.fbx"
  target/debug/examples/check_locomotion "$corpus" "$shared/motion"
  SINEW_BBMOD=$(realpath -e "$corpus/bbmod/character-v3.0/Character.bbmod") \
    cargo test --locked --workspace --test extension -- --ignored | expect_tests
  check_springs "$shared"/avatars/*.vrm
  "$tools/python/bin/python" .ci/check_blender.py "$sinew" \
    "$corpus/gltf/kaykit-adventurers/Knight.glb:Running_A" \
    "$corpus/gltf/quaternius-ual/AnimationLibrary_Godot_Standard.gltf:Crouch_Fwd_Loop" \
    "$corpus/gltf/khronos-fox-recursive/Fox.glb:Run"
}
