#include "physics/solver/kernels.hpp"

#if FULCRUM_MAX_LANES > 4 && defined(_MSC_VER)
#include <isa_availability.h>
extern "C" int __isa_available;
#endif

namespace fulcrum::physics {

// clang-format off
namespace lanes_1 { extern const Kernels kernels; }
namespace lanes_4 { extern const Kernels kernels; }
namespace lanes_8 { extern const Kernels kernels; }
namespace lanes_16 { extern const Kernels kernels; }
// clang-format on

const Kernels& choose_kernels(unsigned max_lanes) {
    [[maybe_unused]] const auto allowed = [&](unsigned lanes) {
        return max_lanes == 0 || lanes <= max_lanes;
    };
#if FULCRUM_MAX_LANES > 4
#if defined(_MSC_VER)
    const bool avx2 = __isa_available >= __ISA_AVAILABLE_AVX2;
    const bool avx512 = __isa_available >= __ISA_AVAILABLE_AVX512;
#else
    const bool avx2 = __builtin_cpu_supports("avx2");
    const bool avx512 = __builtin_cpu_supports("avx512f");
#endif
    if (avx512 && allowed(16)) return lanes_16::kernels;
    if (avx2 && allowed(8)) return lanes_8::kernels;
#endif
#if defined(__wasm__)
    // A second set of kernels would only add to a browser's download.
    return lanes_4::kernels;
#else
#if FULCRUM_MAX_LANES > 1
    if (allowed(4)) return lanes_4::kernels;
#endif
    return lanes_1::kernels;
#endif
}

}  // namespace fulcrum::physics
