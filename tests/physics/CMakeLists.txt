fulcrum_test(physics_math SOURCES math_test.cpp LIBRARIES Fulcrum::physics)
add_subdirectory(collision)
add_subdirectory(world)
add_subdirectory(search)
