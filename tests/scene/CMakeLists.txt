fulcrum_test(scene
    SOURCES
        art_test.cpp
        compression_test.cpp
        format_test.cpp
        hull_test.cpp
        instances_test.cpp
        level_joints_test.cpp
        levels_test.cpp
        materials_test.cpp
        splitting_test.cpp
        surface_materials_test.cpp
        vehicles_test.cpp
        zones_test.cpp
    LIBRARIES Fulcrum::scene ${FULCRUM_DRACO} ${FULCRUM_MESHOPTIMIZER})
