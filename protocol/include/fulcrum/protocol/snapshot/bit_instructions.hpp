#pragma once

namespace fulcrum::snapshot {

#if defined(__x86_64__) && defined(__GNUC__) && !defined(_MSC_VER)

template <class Work>
[[gnu::target("avx2,bmi,bmi2,lzcnt,movbe,popcnt"), gnu::flatten]] auto run_inlined(Work& work) {
    return work();
}

/// The first x86-64 could neither count bits nor shift by any register. So `work`, with all that it
/// calls, is compiled again for the processors that can. Its result is the same.
template <class Work>
auto with_bit_instructions(Work work) {
    const bool has_them = __builtin_cpu_supports("avx2") && __builtin_cpu_supports("bmi2");
    return has_them ? run_inlined(work) : work();
}

#else

template <class Work>
auto with_bit_instructions(Work work) {
    return work();
}

#endif

}  // namespace fulcrum::snapshot
