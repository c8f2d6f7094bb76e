# What `cmake --install` lays down, and what `find_package(Fulcrum)` then gives.

include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

set(FULCRUM_PACKAGE_FOLDER ${CMAKE_INSTALL_LIBDIR}/cmake/Fulcrum)

# The other headers under include/ are shared between the layers, and are promised to no one.
set(FULCRUM_USER_HEADERS
    base/field.hpp base/result.hpp client/client.hpp client/types.hpp control/*.hpp fulcrum.h
    host/server.hpp model/*.hpp physics/*.hpp protocol/session.hpp room/command.hpp room/effect.hpp
    room/observer.hpp room/player.hpp room/player_view.hpp room/room.hpp room/rules.hpp
    room/visibility.hpp scene/load.hpp scene/scene.hpp)

# fulcrum_part(NAME FOLDERS...) adds the folders, and makes their libraries the component NAME of the
# CMake package. Each component has its own file, so that a user needs only its dependencies.
function(fulcrum_part name)
    if(FULCRUM_INSTALL)
        set(FULCRUM_PART ${name})
    endif()
    foreach(folder IN LISTS ARGN)
        add_subdirectory(${folder})
    endforeach()
    if(FULCRUM_INSTALL)
        install(EXPORT ${name} NAMESPACE Fulcrum:: FILE Fulcrum-${name}-targets.cmake
            DESTINATION ${FULCRUM_PACKAGE_FOLDER} COMPONENT sdk)
    endif()
endfunction()

# Installs the library `fulcrum_NAME` and its users' headers, if they belong to a part.
function(fulcrum_export name)
    if(NOT FULCRUM_PART)
        return()
    endif()
    if(name STREQUAL "host")
        set(exported server)
    elseif(name STREQUAL FULCRUM_PART)
        set(exported ${name})
    else()
        set(exported detail_${name})
    endif()
    set_target_properties(fulcrum_${name} PROPERTIES EXPORT_NAME ${exported})
    install(TARGETS fulcrum_${name} EXPORT ${FULCRUM_PART}
        ARCHIVE COMPONENT sdk LIBRARY COMPONENT sdk RUNTIME COMPONENT sdk
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
    get_target_property(type fulcrum_${name} TYPE)
    if(type STREQUAL "INTERFACE_LIBRARY")
        return()
    endif()
    set(folder ${CMAKE_CURRENT_SOURCE_DIR}/include)
    foreach(pattern IN LISTS FULCRUM_USER_HEADERS)
        file(GLOB headers RELATIVE ${folder} ${folder}/fulcrum/${pattern})
        foreach(header IN LISTS headers)
            cmake_path(GET header PARENT_PATH parent)
            install(FILES ${folder}/${header}
                DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/${parent} COMPONENT sdk)
        endforeach()
    endforeach()
endfunction()

function(fulcrum_install_package)
    set(here ${CMAKE_CURRENT_FUNCTION_LIST_DIR})
    set(package ${PROJECT_BINARY_DIR}/package)
    configure_file(${here}/FulcrumConfig.cmake.in ${package}/FulcrumConfig.cmake @ONLY)
    write_basic_package_version_file(${package}/FulcrumConfigVersion.cmake
        COMPATIBILITY SameMinorVersion)
    install(FILES
        ${package}/FulcrumConfig.cmake ${package}/FulcrumConfigVersion.cmake
        ${here}/FulcrumSodium.cmake
        DESTINATION ${FULCRUM_PACKAGE_FOLDER} COMPONENT sdk)
    install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME copyright
        DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/fulcrum COMPONENT sdk)
endfunction()
