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

install(FILES package.json README.md DESTINATION ${package} ${only_on_request})
install(FILES ${PROJECT_SOURCE_DIR}/LICENSE RENAME LICENSE.md DESTINATION ${package} ${only_on_request})
install(DIRECTORY Runtime Samples~ DESTINATION ${package} ${only_on_request})
install(DIRECTORY ../sdk/csharp/src/ DESTINATION ${package}/Runtime/Binding ${only_on_request})
install(PROGRAMS $<TARGET_FILE:fulcrum_c> DESTINATION ${plugins} ${only_on_request}
    RENAME $<TARGET_FILE_PREFIX:fulcrum_c>fulcrum_c${CMAKE_SHARED_LIBRARY_SUFFIX})
if(WIN32)
    cmake_path(GET FULCRUM_SODIUM_INCLUDE PARENT_PATH sodium)
    # It is not there if libsodium is a static library.
    install(PROGRAMS ${sodium}/bin/libsodium.dll OPTIONAL DESTINATION ${plugins} ${only_on_request})
endif()
install(CODE "set(package \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${package}\")" ${only_on_request})
install(SCRIPT ${PROJECT_SOURCE_DIR}/tools/cmake/UnityMetaFiles.cmake ${only_on_request})
