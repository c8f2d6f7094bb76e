add_executable(ball-rain main.cpp)
target_link_libraries(ball-rain PRIVATE Fulcrum::server)
