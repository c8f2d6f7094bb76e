cmake_minimum_required(VERSION 3.25)
project(Fulcrum VERSION 0.1.0 LANGUAGES CXX
    DESCRIPTION "An authoritative physics server for multiplayer games")

# The server runs on Linux alone, and most projects that fetch Fulcrum are a game's client.
set(client_only ON)
if(PROJECT_IS_TOP_LEVEL AND CMAKE_SYSTEM_NAME STREQUAL "Linux")
    set(client_only OFF)
endif()

option(FULCRUM_CLIENT_ONLY "Build the engine and the client libraries, and no server" ${client_only})
option(FULCRUM_ENGINE_ONLY "Build the physics engine and nothing else" OFF)
option(FULCRUM_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FULCRUM_BUILD_VIEWER "Embed the browser viewer, which takes Node and Clang" ${PROJECT_IS_TOP_LEVEL})
option(FULCRUM_BUILD_WASM "Offer the target `wasm` even without the viewer" OFF)
option(FULCRUM_INSTALL "Give `cmake --install` its rules" ${PROJECT_IS_TOP_LEVEL})
option(FULCRUM_UNITY "Compile the files of a library together, which is quicker from cold" ON)
option(FULCRUM_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
include(FulcrumTargets)
include(FulcrumInstall)

fulcrum_part(physics server/base server/physics)
if(FULCRUM_ENGINE_ONLY)
    add_subdirectory(server/control EXCLUDE_FROM_ALL)  # tools/determinism.sh asks for it.
else()
    include(FulcrumLua)
    fulcrum_part(client protocol server/script server/control server/model server/scripted server/wire
        client-sample/sdk/core client-sample/sdk/native)
    fulcrum_part(c client-sample/sdk/c)
    if(FULCRUM_INSTALL)
        add_subdirectory(client-sample/unity)
    endif()
    if(FULCRUM_BUILD_WASM OR (FULCRUM_BUILD_VIEWER AND NOT FULCRUM_CLIENT_ONLY))
        set(FULCRUM_WASM_MODULE ${PROJECT_BINARY_DIR}/fulcrum.wasm)
    endif()
    if(FULCRUM_WASM_MODULE OR FULCRUM_BUILD_TESTS)
        add_subdirectory(client-sample/sdk/wasm)
    endif()
endif()

if(NOT FULCRUM_ENGINE_ONLY AND NOT FULCRUM_CLIENT_ONLY)
    fulcrum_part(server server/json server/script/data server/scene
        server/room server/replication server/host)
    add_library(Fulcrum::server ALIAS fulcrum_host)
    if(FULCRUM_BUILD_VIEWER)
        set(FULCRUM_VIEWER_FOLDER ${PROJECT_BINARY_DIR}/viewer)
        add_subdirectory(client-sample/browser)
    endif()
    add_subdirectory(client-sample/terminal)
    add_subdirectory(server/cli)
    if(FULCRUM_INSTALL)
        include(FulcrumPackages)
    endif()
endif()

if(FULCRUM_INSTALL)
    fulcrum_install_package()
endif()

# A client is tested against a server.
if(FULCRUM_BUILD_TESTS AND (FULCRUM_ENGINE_ONLY OR NOT FULCRUM_CLIENT_ONLY))
    enable_testing()
    add_subdirectory(tests)
endif()
