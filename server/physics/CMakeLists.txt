fulcrum_library(physics
    math.cpp
    thread_pool.cpp
)
add_subdirectory(shapes)
add_subdirectory(collision)
find_package(Threads REQUIRED)
target_link_libraries(fulcrum_physics PUBLIC Threads::Threads)
