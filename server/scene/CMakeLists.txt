fulcrum_library(scene
    build.cpp
    definitions.cpp
    format/bodies.cpp
    format/instances.cpp
    format/joints.cpp
    format/models.cpp
    format/materials.cpp
    format/scene.cpp
    format/settings.cpp
    format/shapes.cpp
    geometry/affine.cpp
    geometry/hull.cpp
    geometry/materials.cpp
    geometry/triangles.cpp
    gltf/accessors.cpp
    gltf/art.cpp
    gltf/axis_rules.cpp
    gltf/bodies.cpp
    gltf/buffers.cpp
    gltf/colliders.cpp
    gltf/draco.cpp
    gltf/file.cpp
    gltf/gravity.cpp
    gltf/instances.cpp
    gltf/joints.cpp
    gltf/meshes.cpp
    gltf/meshopt.cpp
    gltf/motion.cpp
    gltf/surfaces.cpp
    gltf/vehicles.cpp
    input/files.cpp
    input/import.cpp
    levels/levels.cpp
    levels/obj.cpp
    load.cpp
    scripts.cpp
    splitting/piece.cpp
    splitting/split.cpp
    splitting/surfaces.cpp
)
find_package(PkgConfig REQUIRED)
# Debian's CMake package for Qhull also demands its command-line programs.
pkg_check_modules(Qhull REQUIRED IMPORTED_TARGET qhull_r)
find_library(FULCRUM_DRACO draco REQUIRED)
find_library(FULCRUM_MESHOPTIMIZER meshoptimizer REQUIRED)
target_link_libraries(fulcrum_scene
    PUBLIC Fulcrum::json Fulcrum::model
    PRIVATE Fulcrum::protocol PkgConfig::Qhull ${FULCRUM_DRACO} ${FULCRUM_MESHOPTIMIZER})
