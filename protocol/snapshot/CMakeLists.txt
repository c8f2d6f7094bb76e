fulcrum_library(snapshot decoder.cpp encoder.cpp history.cpp priors.cpp quantise.cpp)
# The encoder runs for every body of every client, and its short loops need unrolling.
set_source_files_properties(encoder.cpp PROPERTIES
    COMPILE_OPTIONS $<$<AND:$<CONFIG:Release>,$<NOT:$<CXX_COMPILER_ID:MSVC>>>:-O3>)
target_link_libraries(fulcrum_snapshot PUBLIC Fulcrum::protocol)
