# What the checks need beyond Rust, Python, node and micromamba. `.ci/run` sources this file, and sets $tools.
# shellcheck shell=bash disable=SC2154

install_packages() {
  # Mesa is the software GPU. The X and GL libraries are for the viewer and Blender's Python module.
  local packages=(qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross assimp-utils assimp-testmodels
    gcc-mingw-w64-x86-64-posix g++-mingw-w64-x86-64-posix
    mesa-vulkan-drivers libegl1 libegl-mesa0 libgl1-mesa-dri xvfb xdotool imagemagick
    chromium fonts-dejavu-core clang cmake pkg-config libudev-dev libegl-dev libopengl-dev libgl-dev
    libvulkan1 libx11-xcb1 libxkbcommon-x11-0 libxcursor1 libgl1 libsm6 libxfixes3 libxi6 libxkbcommon0 libxrender1 libxxf86vm1)
  install_debian "${packages[@]}"
}

install_debian() {
  if ! dpkg -s "$@" >/dev/null 2>&1; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
  fi
}

install_tools() {
  mkdir -p "$tools"
  [ -x "$tools/python/bin/pip" ] || python3 -m venv "$tools/python"
  "$tools/python/bin/pip" install -q --disable-pip-version-check 'bpy==4.5.*' 'ruff==0.17.*' 'mypy==2.5.*'
  npm install --silent --prefix "$tools" gltf-validator eslint@9 @eslint/js@9 globals three@0.188 @pixiv/three-vrm@3.5.5
  # The oldest Rust that the runtime supports, with the standard libraries of the other targets.
  [ -x "$tools/rust/bin/cargo" ] || micromamba create -q -y -p "$tools/rust" -c conda-forge \
    rust=1.93.1 rust-std-wasm32-unknown-unknown=1.93.1 rust-std-aarch64-unknown-linux-gnu=1.93.1
}

# It is only run once, so it is not optimized.
install_semver_checks() {
  [ -x "$tools/semver/bin/cargo-semver-checks" ] ||
    cargo install --quiet --locked --debug --config 'profile.dev.package."*".opt-level=0' \
      --root "$tools/semver" cargo-semver-checks@0.47.0
}
