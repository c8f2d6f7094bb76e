# Installs the programs, and has CPack make a .deb and a tarball of all that is installed.

install(TARGETS fulcrum fulcrum-client RUNTIME COMPONENT programs)
install(FILES server/scene/scene.schema.json server/room/lua/fulcrum.d.lua
    DESTINATION ${CMAKE_INSTALL_DATADIR}/fulcrum COMPONENT programs)
install(DIRECTORY protocol/schemas
    DESTINATION ${CMAKE_INSTALL_DATADIR}/fulcrum COMPONENT programs)
# These libraries are compiled into the programs, so their licences go along. The viewer holds three.js,
# and the decoders of Draco and meshoptimizer.
foreach(package IN ITEMS
        libasio-dev libcli11-dev libflatbuffers-dev libspdlog-dev libxsimd-dev nlohmann-json3-dev
        libc++-19-dev-wasm32 wasi-libc libdraco-dev libmeshoptimizer-dev)
    install(FILES /usr/share/doc/${package}/copyright RENAME ${package}.copyright OPTIONAL
        DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/fulcrum COMPONENT notices)
endforeach()
install(FILES node_modules/three/LICENSE RENAME three.js.copyright OPTIONAL
    DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/fulcrum COMPONENT notices)
if(NOT PROJECT_IS_TOP_LEVEL)
    return()
endif()

# The tarball brings the libraries that a system may lack. Unlike the newer tag, DT_RPATH also
# finds those that they need in turn.
set(CPACK_FULCRUM_BUNDLE ${CMAKE_INSTALL_LIBDIR}/fulcrum)
foreach(program IN ITEMS fulcrum fulcrum-client)
    set_target_properties(${program} PROPERTIES INSTALL_RPATH $ORIGIN/../${CPACK_FULCRUM_BUNDLE})
    target_link_options(${program} PRIVATE LINKER:--disable-new-dtags)
endforeach()
set_target_properties(fulcrum_c PROPERTIES INSTALL_RPATH $ORIGIN/fulcrum)
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/BundleLibraries.cmake)

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME fulcrum)
set(CPACK_PACKAGE_CONTACT "The Fulcrum project")
set(CPACK_PACKAGE_DESCRIPTION "The server, its terminal client, and the C and C++ libraries.")
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME fulcrum-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION games)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "libssl3t64 | libssl3, ca-certificates")  # For TLS.
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libsodium-dev, libssl-dev")
include(CPack)
