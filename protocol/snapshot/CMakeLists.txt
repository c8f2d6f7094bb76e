fulcrum_library(snapshot
    code_cache.cpp deliveries.cpp encoder.cpp history.cpp packed.cpp priors.cpp quantise.cpp)
# These run for every body that is sent, and their short loops need unrolling.
set_source_files_properties(code_cache.cpp encoder.cpp PROPERTIES
    COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O3>)
target_link_libraries(fulcrum_snapshot PUBLIC Fulcrum::protocol)
