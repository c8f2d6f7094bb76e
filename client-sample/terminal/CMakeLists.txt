find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)

add_executable(fulcrum-client
    bots.cpp
    interactive.cpp
    main.cpp
    report.cpp
    screen.cpp
    script.cpp
    top_view.cpp
)
fulcrum_configure(fulcrum-client)
fulcrum_unite(fulcrum-client)
# Nothing here is hot, and CLI11 takes twice as long to optimise fully.
target_compile_options(fulcrum-client PRIVATE $<$<CONFIG:Release>:-O1>)
target_link_libraries(fulcrum-client
    PRIVATE Fulcrum::client CLI11::CLI11 nlohmann_json::nlohmann_json)
