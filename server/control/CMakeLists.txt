fulcrum_library(control
    controller.cpp
    direct.cpp
    input.cpp
)
target_link_libraries(fulcrum_control PUBLIC Fulcrum::physics)
