fulcrum_test(physics_collision
    SOURCES
        compound_test.cpp
        convex_test.cpp
        query_test.cpp
        reference.cpp
        samples.cpp
        shape_test.cpp
        surface_test.cpp
        time_of_impact_test.cpp
    LIBRARIES Fulcrum::physics
)
# Brute force is where these tests spend their time.
set_source_files_properties(reference.cpp samples.cpp PROPERTIES
    COMPILE_OPTIONS $<$<NOT:$<CXX_COMPILER_ID:MSVC>>:-O2>)
