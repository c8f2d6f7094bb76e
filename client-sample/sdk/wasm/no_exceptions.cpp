// This C++ library cannot unwind. Only a bug or a lack of memory throws, so each of these traps,
// and the host hears of it as a `WebAssembly.RuntimeError`.
#include <cstddef>
#include <cstdlib>

// NOLINTBEGIN(*-reserved-identifier, *-identifier-naming): the ABI names them.
extern "C" void* __cxa_allocate_exception(std::size_t) noexcept {
    std::abort();
}

extern "C" void __cxa_free_exception(void*) noexcept {
    std::abort();
}

extern "C" void __cxa_throw(void*, void*, void (*)(void*)) {
    std::abort();
}

// Lua throws and catches with the machine's own instructions, and no object goes with that.
extern "C" void* __cxa_begin_catch(void* thrown) noexcept {
    return thrown;
}

extern "C" void __cxa_end_catch() {}

// The library's own would print first, and so need the host to provide files.
extern "C" void abort_message(const char*, ...) {
    std::abort();
}

void std::__libcpp_verbose_abort(const char*, ...) {
    std::abort();
}
// NOLINTEND(*-reserved-identifier, *-identifier-naming)
