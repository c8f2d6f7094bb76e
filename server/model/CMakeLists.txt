fulcrum_library(model prefabs.cpp)
target_link_libraries(fulcrum_model PUBLIC Fulcrum::control Fulcrum::protocol)
