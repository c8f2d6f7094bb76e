fulcrum_library(scene
    build.cpp
    files.cpp
    format/bodies.cpp
    format/controllers.cpp
    format/game.cpp
    format/joints.cpp
    format/scene.cpp
    format/shapes.cpp
    hull.cpp
    json/fields.cpp
    json/parser.cpp
    json/value.cpp
    json/writer.cpp
    levels/affine.cpp
    levels/gltf/accessors.cpp
    levels/gltf/axis_rules.cpp
    levels/gltf/bodies.cpp
    levels/gltf/buffers.cpp
    levels/gltf/colliders.cpp
    levels/gltf/draco.cpp
    levels/gltf/file.cpp
    levels/gltf/instances.cpp
    levels/gltf/joints.cpp
    levels/gltf/meshes.cpp
    levels/gltf/meshopt.cpp
    levels/gltf/motion.cpp
    levels/gltf/surfaces.cpp
    levels/levels.cpp
    levels/obj.cpp
    levels/triangles.cpp
    load.cpp
    parts.cpp
)
find_package(nlohmann_json REQUIRED)
find_package(PkgConfig REQUIRED)
# Debian's CMake package for Qhull also demands its command-line programs.
pkg_check_modules(Qhull REQUIRED IMPORTED_TARGET qhull_r)
find_library(FULCRUM_DRACO draco REQUIRED)
find_library(FULCRUM_MESHOPTIMIZER meshoptimizer REQUIRED)
target_link_libraries(fulcrum_scene
    PUBLIC Fulcrum::control
    PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json> PkgConfig::Qhull
        ${FULCRUM_DRACO} ${FULCRUM_MESHOPTIMIZER})
