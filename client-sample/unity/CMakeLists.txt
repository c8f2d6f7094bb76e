# `cmake --install BUILD --component unity --prefix GAME/Packages` puts the package together. Doing so
# again from another platform's build adds that platform's library.

set(package org.fulcrum.client)
set(only_on_request COMPONENT unity EXCLUDE_FROM_ALL)

if(APPLE)
    set(plugins ${package}/Runtime/Plugins/macOS)
else()
    string(TOLOWER ${CMAKE_SYSTEM_PROCESSOR} processor)
    string(REPLACE amd64 x86_64 processor ${processor})
    set(plugins ${package}/Runtime/Plugins/${CMAKE_SYSTEM_NAME}/${processor})
endif()

# A player's machine seldom has libsodium, and Unity would not copy a library with a version in its
# name. So on Linux the plugin is the C library with libsodium inside, if that can be linked.
set(plugin fulcrum_c)
if(CMAKE_SYSTEM_NAME STREQUAL "Linux" AND PROJECT_IS_TOP_LEVEL)
    include(CheckCXXSourceCompiles)
    find_library(FULCRUM_SODIUM_ARCHIVE libsodium.a)
    set(linking -Wl,--version-script=${PROJECT_SOURCE_DIR}/client-sample/sdk/c/exports.map
        -Wl,--gc-sections,--as-needed,--whole-archive,${FULCRUM_SODIUM_ARCHIVE},--no-whole-archive)
    set(CMAKE_REQUIRED_LINK_OPTIONS -shared ${linking})
    check_cxx_source_compiles("int main() {}" FULCRUM_SODIUM_IS_EMBEDDABLE)
    if(FULCRUM_SODIUM_IS_EMBEDDABLE)
        set(plugin fulcrum_unity)
        add_library(${plugin} MODULE $<TARGET_OBJECTS:fulcrum_c>)
        target_link_options(${plugin} PRIVATE ${linking})
        target_link_libraries(${plugin} PRIVATE Fulcrum::client)
        set_target_properties(${plugin} PROPERTIES LINKER_LANGUAGE CXX)
        add_dependencies(${plugin} fulcrum_c)
        install(FILES /usr/share/doc/libsodium-dev/copyright RENAME libsodium-license.txt OPTIONAL
            DESTINATION ${package} ${only_on_request})
    endif()
endif()

install(FILES package.json README.md DESTINATION ${package} ${only_on_request})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME LICENSE.md DESTINATION ${package} ${only_on_request})
if(FULCRUM_LUA_SOURCE)
    install(FILES ${FULCRUM_LUA_LICENSE} RENAME lua-license.txt DESTINATION ${package} ${only_on_request})
endif()
install(DIRECTORY Runtime Samples~ DESTINATION ${package} ${only_on_request})
install(DIRECTORY ../sdk/csharp/src/ DESTINATION ${package}/Runtime/Binding ${only_on_request})
install(PROGRAMS $<TARGET_FILE:${plugin}> DESTINATION ${plugins} ${only_on_request}
    RENAME $<TARGET_FILE_PREFIX:fulcrum_c>fulcrum_c${CMAKE_SHARED_LIBRARY_SUFFIX})
if(WIN32)
    cmake_path(GET FULCRUM_SODIUM_INCLUDE PARENT_PATH sodium)
    # It is not there if libsodium is a static library.
    install(PROGRAMS ${sodium}/bin/libsodium.dll OPTIONAL DESTINATION ${plugins} ${only_on_request})
endif()
install(CODE "set(package \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${package}\")" ${only_on_request})
install(SCRIPT ${PROJECT_SOURCE_DIR}/tools/cmake/UnityMetaFiles.cmake ${only_on_request})
