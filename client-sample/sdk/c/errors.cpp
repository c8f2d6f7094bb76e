#include <array>
#include <cstdio>

#include "client-sample/sdk/c/boundary.hpp"

namespace fulcrum::c {
namespace {

// Plain bytes need no memory to report a lack of it, and no destructor in an unloaded library.
thread_local std::array<char, 512> last_error{};

void note(const char* field, const char* cause) {
    std::snprintf(last_error.data(), last_error.size(), "%.200s%s%s", field, *field ? ": " : "",
                  cause);
}

}  // namespace

FulcrumResult report_exception() noexcept {
    try {
        throw;
    } catch (const Refusal& refusal) {
        note(refusal.error.field.c_str(), refusal.error.cause.c_str());
        return refusal.result;
    } catch (const std::bad_alloc&) {
        note("", "out of memory");
        return FULCRUM_ERROR_MEMORY;
    } catch (const std::exception& error) {
        note("", error.what());
        return FULCRUM_ERROR_INTERNAL;
    } catch (...) {
        note("", "unknown failure");
        return FULCRUM_ERROR_INTERNAL;
    }
}

}  // namespace fulcrum::c

const char* fulcrum_last_error() {
    return fulcrum::c::last_error.data();
}

const char* fulcrum_version() {
    return FULCRUM_VERSION;
}
