cmake_minimum_required(VERSION 3.25)
project(Fulcrum VERSION 0.1.0 LANGUAGES CXX)

option(FULCRUM_BUILD_TESTS "Build the tests and benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(FULCRUM_ENGINE_ONLY "Build the physics engine and nothing else" OFF)
option(FULCRUM_WERROR "Treat compiler warnings as errors" OFF)

list(APPEND CMAKE_MODULE_PATH ${PROJECT_SOURCE_DIR}/tools/cmake)
include(FulcrumTargets)

add_subdirectory(server/physics)
if(NOT FULCRUM_ENGINE_ONLY)
    add_subdirectory(protocol)
    add_subdirectory(server/control)
    add_subdirectory(server/scene)
endif()

if(FULCRUM_BUILD_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()
