# The npm package and the web viewer. `.ci/run` sources this file.
# shellcheck shell=bash disable=SC2154

install_web_tools() { npm ci --silent --prefix hosts/web; }

# Clippy stands in for rustc. The converter is barely optimized, which saves minutes.
build_web() {
  need install_tools install_web_tools
  PATH="$tools/rust/bin:$PATH" RUSTC_WORKSPACE_WRAPPER=$checkout/.ci/clippy CARGO_PROFILE_RELEASE_OPT_LEVEL=1 \
    npm run build --prefix hosts/web
}

check_web() (
  cd hosts/web
  cargo fmt --all --check
  npm run lint
  "$checkout/target/debug/examples/play_twin" site/demo/mannequin.sinew | grep -o 'palette.*' >"$outside/native.txt"
  node tests/support/play-twin.js site/demo/mannequin.sinew | diff "$outside/native.txt" -
  npm test
)

# Passes on the output of node's tests, and fails unless so many have passed.
expect_passes() { awk -v line="# pass $1" '{ print } $0 == line { found = 1 } END { exit !found }'; }

check_web_corpus() (
  local corpus avatars models
  corpus=$(realpath "$shared/corpus")
  avatars=("$(realpath "$shared/avatars")"/*.vrm)
  mapfile -t models < <(find "$corpus" -regextype egrep -regex '.*\.(fbx|gltf|glb|vrm|dae|bvh|obj)' | sort)
  cd hosts/web
  node tests/support/convert-twin.js "$sinew" "${models[@]}" "${avatars[@]}"
  SINEW_MODELS=$corpus/gltf/khronos-fox-recursive/Fox.glb:$corpus/gltf/kaykit-adventurers/Knight.glb \
    node --test-reporter=tap --test-name-pattern='(Fox|Knight).glb' tests/three.test.js | expect_passes 2
  SINEW_FILES="${avatars[0]}:$corpus/fbx/quaternius/Animated Human.fbx" SINEW_CLIPS=$corpus/fbx/ozz-pab/jog.fbx \
    node --test-reporter=tap --test-name-pattern='opens, and moves' tests/viewer.test.js | expect_passes 2
)
