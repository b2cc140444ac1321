# The ways to install Sinew, each tried outside the checkout. `.ci/run` sources this file, and sets
# $outside to an empty folder and $sinew to the program of the workspace's own build.
# shellcheck shell=bash disable=SC2154

checkout=$PWD

# Runs the demo, and converts a file. What is tried is that an install is whole, so nothing is optimized, the
# pictures are small, and the builds of other crates are shared.
install_and_try() {
  local root=$1
  shift
  # Cargo would take what an earlier build left of our own crates for current.
  cargo clean -q --release --workspace
  (
    mkdir -p "$root" && cd "$root"
    cargo install --target-dir "$checkout/target" --root . --config profile.release.opt-level=0 "$@"
    bin/sinew demo --size 48 --fps 2
    bin/sinew convert "$checkout/crates/sinew-mannequin/assets/mannequin.fbx" -o hero.sinew
    bin/sinew inspect hero.sinew | grep CrouchWalk
  )
}

# From a repository of the files as they are now, committed or not.
install_from_git() {
  local copy=$outside/repository
  mkdir "$copy"
  git ls-files -z --cached --others --exclude-standard | tar -c --null --ignore-failed-read -T - | tar -x -C "$copy"
  git -C "$copy" init -q
  git -C "$copy" add -A
  git -C "$copy" -c user.name=CI -c user.email=ci@localhost commit -qm Sinew
  install_and_try "$outside/git" --locked --git "file://$copy" sinew-cli
  nm -D "$outside/git/bin/sinew" >"$outside/imports.txt"
  if grep -E ' (socket|connect|getaddrinfo)@' "$outside/imports.txt"; then
    echo "The program must have no network code." >&2
    return 1
  fi
}

# The packages stand in for the registry.
install_from_packages() {
  local folder=$outside/packages package name config=()
  cargo package --locked --workspace --no-verify --allow-dirty --target-dir "$folder"
  for package in "$folder"/package/*.crate; do
    name=$(basename "${package%-*}")
    mkdir "$folder/$name"
    tar -xzf "$package" -C "$folder/$name" --strip-components 1
    grep -q "Apache License" "$folder/$name/LICENSE-APACHE"
    case $name in sinew-bbmod-dll | sinew-capi | sinew-gamemaker | sinew-viewer | sinew-wgpu) continue ;; esac
    [ "$name" = sinew-cli ] || config+=(--config "patch.crates-io.$name.path='$folder/$name'")
  done
  install_and_try "$folder/root" --path "$folder/sinew-cli" "${config[@]}"
}

# The first block of code in a language, from a page of the manual.
first_block() { sed -n "/^\`\`\`$1/,/^\`\`\`\$/{/^\`\`\`\$/q;/^\`\`\`/!p}" "$checkout/docs/$2"; }

# Reads pictures from a terminal program, which are parted by the code that homes the cursor.
expect_moving_figure() {
  python3 -c 'import sys; assert len({p for p in sys.stdin.read().split("\x1b[H") if p.count("#") > 30}) > 30'
}

# A new crate with `sinew` alone runs the manual's first program, while every C compiler fails.
build_a_game() (
  cargo new -q "$outside/game" && cd "$outside/game"
  cargo add -q --path "$outside/packages/sinew"
  cp -r "$outside/git/sinew-demo" .
  first_block rust own-engine.md >src/main.rs
  cargo fetch -q
  CC=false CXX=false cargo run -q | expect_moving_figure
)

# Installs the C package, moves it, and builds the examples against it with CMake and with pkg-config.
check_c_package() (
  local examples=$checkout/crates/sinew-capi/examples model=$outside/git/sinew-demo/mannequin.sinew
  CARGO_PROFILE_RELEASE_OPT_LEVEL=0 cmake -DPREFIX="$outside/staged" -P crates/sinew-capi/install.cmake
  cd "$outside"
  mv staged prefix
  "$checkout/target/debug/examples/play_twin" "$model" >rust.txt
  grep -c palette rust.txt

  cmake -S "$examples" -B examples -DCMAKE_PREFIX_PATH="$PWD/prefix" -DSINEW_PROGRAM="$sinew" \
    -DCMAKE_C_FLAGS="-fsanitize=address,leak -Wall -Wextra -Werror" -DCMAKE_CXX_FLAGS="-Wall -Wextra -Werror"
  cmake --build examples --parallel 2
  examples/play "$model" >static.txt
  diff rust.txt static.txt

  local package flags
  for package in sinew sinew-static; do
    read -ra flags < <(PKG_CONFIG_PATH=prefix/lib/pkgconfig pkg-config --cflags --libs "$package")
    cc -std=c99 -pedantic-errors -fsanitize=address,leak "$examples/play.c" "${flags[@]}" -o play
    LD_LIBRARY_PATH=$([ "$package" != sinew ] || echo prefix/lib) ./play "$model" >"$package.txt"
    diff rust.txt "$package.txt"
  done

  # The manual's first program, built as its page says.
  first_block cpp c.md >walk.cpp
  c++ -Wall -Wextra -Werror -std=c++11 walk.cpp -Iprefix/include -Lprefix/lib -lsinew_capi -Wl,-rpath,"$PWD/prefix/lib" -o walk
  (cd git && ../walk) | expect_moving_figure

  examples/opengl "$model" "$checkout/target/opengl.ppm"
  python3 -B "$checkout/.ci/check_opengl.py" "$checkout/target/opengl.ppm"
)
