fulcrum_test(scene
    SOURCES
        format_test.cpp
        hull_test.cpp
        level_joints_test.cpp
        levels_test.cpp
        materials_test.cpp
    LIBRARIES Fulcrum::scene)
