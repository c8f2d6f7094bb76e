fulcrum_library(snapshot
    code_cache.cpp deliveries.cpp encoder.cpp history.cpp packed.cpp priors.cpp quantise.cpp
    shared_history.cpp)
# These run for every body that is sent, and their short loops need unrolling. Clang flattens only
# one level of calls, which `with_bit_instructions` needs it to do all the way down.
set(hot_options $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O3>
    "$<$<CXX_COMPILER_ID:Clang>:-mllvm;-inline-threshold=5000>")
set_source_files_properties(code_cache.cpp encoder.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CONFIG:Release>:${hot_options}>")
target_link_libraries(fulcrum_snapshot PUBLIC Fulcrum::protocol)
