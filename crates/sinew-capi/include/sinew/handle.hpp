// Errors, and the owner of a handle.

#ifndef SINEW_HANDLE_HPP
#define SINEW_HANDLE_HPP

#include <cstdio>
#include <cstdlib>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "../sinew.h"

namespace sinew {

class Error : public std::runtime_error {
public:
    explicit Error(SinewStatus status) : std::runtime_error(sinew_last_error()), status_(status) {}
    SinewStatus status() const noexcept { return status_; }

private:
    SinewStatus status_;
};

inline void require_ok(SinewStatus status) {
    if (status == SINEW_OK) return;
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    throw Error(status);
#else
    std::fprintf(stderr, "sinew: %s\n", sinew_last_error());
    std::abort();
#endif
}

// For the body of a callback, which must not throw: gives the status of what `work` throws.
template <typename Work>
SinewStatus status_of(Work work) noexcept {
#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
    try {
        work();
    } catch (const Error& error) {
        return error.status();
    } catch (...) {
        return SINEW_ERROR_INVALID;
    }
#else
    work();
#endif
    return SINEW_OK;
}

inline std::string to_string(SinewText text) { return std::string(text.data, text.length); }

namespace detail {

// Calls a function whose last parameter is its output.
template <typename T, typename Function, typename... Args>
T ask(Function function, Args... args) {
    T out;
    require_ok(function(args..., &out));
    return out;
}

// The same for an output that can grow.
template <typename T, typename Function, typename... Args>
T ask_sized(Function function, Args... args) {
    T out;
    require_ok(function(args..., &out, sizeof out));
    return out;
}

// Replaces `out` with what a function writes to a buffer, in the memory that it has if that is enough.
template <typename Buffer, typename Function, typename... Args>
void ask_buffer(Buffer& out, Function function, Args... args) {
    size_t size = 0;
    out.resize(out.capacity() ? out.capacity() : 1);
    SinewStatus status = function(args..., &out[0], out.size(), &size);
    out.resize(size);
    require_ok(status == SINEW_ERROR_SHORT_BUFFER ? function(args..., &out[0], size, &size) : status);
}

template <typename T, void (*Destroy)(T*)>
class Handle {
public:
    // Takes over a handle.
    explicit Handle(T* handle) noexcept : handle_(handle) {}
    T* get() noexcept { return handle_.get(); }
    const T* get() const noexcept { return handle_.get(); }

private:
    struct Destroyer {
        void operator()(T* handle) const noexcept { Destroy(handle); }
    };
    std::unique_ptr<T, Destroyer> handle_;
};

}  // namespace detail

}  // namespace sinew

#endif  // SINEW_HANDLE_HPP
