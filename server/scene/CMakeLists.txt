fulcrum_library(scene
    build.cpp
    files.cpp
    format/bodies.cpp
    format/game.cpp
    format/joints.cpp
    format/scene.cpp
    format/shapes.cpp
    hull.cpp
    json/fields.cpp
    json/parser.cpp
    json/value.cpp
    json/writer.cpp
    levels/levels.cpp
    load.cpp
    text.cpp
)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
# Debian's CMake package for Qhull also demands its command-line programs.
pkg_check_modules(Qhull REQUIRED IMPORTED_TARGET qhull_r)
target_link_libraries(fulcrum_scene
    PUBLIC Fulcrum::control
    PRIVATE nlohmann_json::nlohmann_json PkgConfig::Qhull)
