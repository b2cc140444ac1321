# The cross-build for Windows, and its trial under Wine. `.ci/run` sources this file, and sets $outside.
# shellcheck shell=bash disable=SC2154

windows=$PWD/target/x86_64-pc-windows-gnu/windows
windows_packages=(-p sinew-cli -p sinew-capi -p sinew-gamemaker -p sinew-bbmod-dll)

build_windows() { .ci/cargo-windows build --locked "${windows_packages[@]}" "$@"; }

# The functions that sinew.h declares. The preprocessor drops its comments, which name some too.
header_functions() {
  x86_64-w64-mingw32-gcc -E -P crates/sinew-capi/include/sinew.h | grep -oP '\bsinew_\w+(?=\()'
}

# The functions that the manifest in GameMaker's package declares.
manifest_functions() {
  target/debug/examples/package "$outside/Sinew.yymps" "$windows/sinew_gamemaker.dll" >&2
  python3 -m zipfile -e "$outside/Sinew.yymps" "$outside/extension"
  grep -oP '"externalName":"\K\w+' "$outside/extension/extensions/Sinew/Sinew.yy"
}

check_windows() {
  local functions
  mapfile -t functions < <(header_functions)
  python3 -B .ci/check_exports.py exports "$windows/sinew_capi.dll" "${functions[@]}"
  mapfile -t functions < <(manifest_functions)
  python3 -B .ci/check_exports.py exports "$windows/sinew_gamemaker.dll" "${functions[@]}"
  mapfile -t functions <crates/sinew-bbmod-dll/tests/exports.txt
  python3 -B .ci/check_exports.py exports "$windows/BBMOD.dll" "${functions[@]}"
  python3 -B .ci/check_exports.py imports "$windows"/*.{exe,dll}
  # Its macros, such as `near` and `min`, must not break the headers.
  x86_64-w64-mingw32-g++ -std=c++11 -fsyntax-only -include windows.h -xc++ crates/sinew-capi/include/sinew.hpp
}

# The demo, and a C program against the DLL, give what they do on Linux.
try_under_wine() (
  local wine=$checkout/.ci/wine
  mkdir "$outside/wine" && cd "$outside/wine"
  cp "$windows"/{sinew.exe,sinew_capi.dll} .
  "$wine" sinew.exe demo --size 48 --fps 2 -o windows
  "$sinew" demo --size 48 --fps 2 -o linux --quiet
  cmp {windows,linux}/mannequin.sinew

  x86_64-w64-mingw32-gcc -std=c99 -I "$checkout/crates/sinew-capi/include" \
    "$checkout/crates/sinew-capi/examples/play.c" sinew_capi.dll -o play.exe
  "$wine" play.exe linux/mannequin.sinew >c.txt
  "$checkout/target/debug/examples/play_twin" linux/mannequin.sinew >rust.txt
  diff --strip-trailing-cr rust.txt c.txt
)

test_under_wine() {
  # With no optimization at all, the AVX-512 kernels need more than 1 MiB of stack.
  .ci/cargo-windows test --locked "${windows_packages[@]}" -p sinew --test determinism \
    --config profile.windows.package.sinew.opt-level=1
  .ci/cargo-windows test --locked "${windows_packages[@]}" -p sinew --test commands -- \
    --skip the_demo bad_input:: folders:: overwriting:: paths:: portability:: windows:: | expect_tests
}
