fulcrum_library(model prefabs.cpp ragdoll.cpp)
target_link_libraries(fulcrum_model PUBLIC Fulcrum::control Fulcrum::protocol)
