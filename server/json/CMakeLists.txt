fulcrum_library(json fields.cpp parser.cpp value.cpp writer.cpp)
find_package(nlohmann_json REQUIRED)
target_link_libraries(fulcrum_json
    PUBLIC Fulcrum::physics PRIVATE $<BUILD_INTERFACE:nlohmann_json::nlohmann_json>)
