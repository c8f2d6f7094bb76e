include(FulcrumSchemas)

fulcrum_schemas(link_schema schemas/link.fbs)
fulcrum_schemas(game_schema schemas/shape.fbs schemas/game.fbs)
fulcrum_library(protocol
    session.cpp
)
find_package(PkgConfig REQUIRED)
pkg_check_modules(sodium REQUIRED IMPORTED_TARGET GLOBAL libsodium)
find_package(nlohmann_json REQUIRED)
target_link_libraries(fulcrum_protocol
    PRIVATE Fulcrum::link_schema PkgConfig::sodium nlohmann_json::nlohmann_json)
add_subdirectory(snapshot)
