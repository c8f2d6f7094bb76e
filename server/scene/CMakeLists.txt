fulcrum_library(scene
    build.cpp
)
target_link_libraries(fulcrum_scene PUBLIC Fulcrum::control)
