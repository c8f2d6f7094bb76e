#include "host/net/openssl.hpp"

#include <dlfcn.h>

namespace fulcrum::host {
namespace {

Result<OpenSsl> load() {
    const auto failure = [] {
        return Error{"", std::string("TLS needs OpenSSL, which cannot be loaded: ") + dlerror()};
    };
    const std::string name = "libssl.so." + std::to_string(OPENSSL_SHLIB_VERSION);
    void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
    if (library == nullptr) return failure();

    OpenSsl functions;
    const auto find = [&]<class Function>(Function& function, const char* symbol) {
        function = reinterpret_cast<Function>(dlsym(library, symbol));
        return function != nullptr;
    };
#define FULCRUM_FIND(name) \
    if (!find(functions.name, #name)) return failure();
    FULCRUM_OPENSSL_FUNCTIONS(FULCRUM_FIND)
#undef FULCRUM_FIND
    return functions;
}

}  // namespace

const Result<OpenSsl>& openssl() {
    static const Result<OpenSsl> loaded = load();
    return loaded;
}

}  // namespace fulcrum::host
