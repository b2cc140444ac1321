"""Holds Windows binaries to their interfaces.

check_exports.py exports DLL NAME...    it exports these names, and no others
check_exports.py imports BINARY...      they need no DLL that Windows lacks
"""

import re
import subprocess
import sys

# MinGW's own DLLs all start so: libstdc++-6, libgcc_s_seh-1, libwinpthread-1.
MINGW_PREFIX = "lib"


def headers(binary: str) -> str:
    command = ["x86_64-w64-mingw32-objdump", "--private-headers", binary]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def export_faults(dll: str, expected: set[str]) -> list[str]:
    table = headers(dll).partition("[Ordinal/Name Pointer] Table")[2].partition("\n\n")[0]
    exported = set(re.findall(r"(\S+)$", table.partition("\n")[2], re.MULTILINE))
    print(f"{dll} exports {len(exported)} names, and {len(expected)} are expected")
    return [
        *(f"{dll} does not export {name}" for name in sorted(expected - exported)),
        *(f"{dll} exports {name}, which is not expected" for name in sorted(exported - expected)),
    ]


def import_faults(binary: str) -> list[str]:
    imported = sorted({name.lower() for name in re.findall(r"DLL Name: (\S+)", headers(binary))})
    print(f"{binary} imports {', '.join(imported)}")
    if "kernel32.dll" not in imported:
        return [f"the imports of {binary} were not found"]
    return [
        f"{binary} needs {name} beside it" for name in imported if name.startswith(MINGW_PREFIX)
    ]


def main() -> int:
    match sys.argv[1:]:
        case ["exports", dll, *names] if names:
            faults = export_faults(dll, set(names))
        case ["imports", *binaries] if binaries:
            faults = [fault for binary in binaries for fault in import_faults(binary)]
        case _:
            print(__doc__, file=sys.stderr)
            return 2
    for fault in faults:
        print(fault, file=sys.stderr)
    return 1 if faults else 0


if __name__ == "__main__":
    sys.exit(main())
