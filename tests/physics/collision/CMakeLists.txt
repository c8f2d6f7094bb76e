# Seeded shapes and brute force, which is where these tests spend their time.
add_library(physics_samples STATIC reference.cpp samples.cpp)
fulcrum_configure(physics_samples)
target_link_libraries(physics_samples PUBLIC Fulcrum::physics)

fulcrum_test(physics_collision
    SOURCES
        compound_test.cpp
        convex_test.cpp
        query_test.cpp
        shape_test.cpp
        surface_test.cpp
        time_of_impact_test.cpp
    LIBRARIES physics_samples
)
