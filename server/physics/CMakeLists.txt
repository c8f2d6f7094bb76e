fulcrum_library(physics
    math.cpp
    thread_pool.cpp
)
find_package(Threads REQUIRED)
target_link_libraries(fulcrum_physics PUBLIC Threads::Threads)
