fulcrum_test(physics_fields
    SOURCES fluid_test.cpp gravity_test.cpp surface_material_test.cpp wind_test.cpp zone_test.cpp
    LIBRARIES Fulcrum::physics physics_samples)
