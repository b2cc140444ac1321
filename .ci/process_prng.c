// Stands in for bcryptprimitives.dll, which Wine 8.0 lacks. Rust's standard library imports this from it.
#include <windows.h>
#include <ntsecapi.h>

__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T size) {
    return RtlGenRandom(bytes, (ULONG)size);
}
