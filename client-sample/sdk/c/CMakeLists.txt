add_library(fulcrum_c SHARED connection.cpp errors.cpp events.cpp input.cpp room.cpp shapes.cpp)
add_library(Fulcrum::c ALIAS fulcrum_c)
fulcrum_configure(fulcrum_c)
fulcrum_unite(fulcrum_c)
target_include_directories(fulcrum_c PUBLIC $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include>)
target_link_libraries(fulcrum_c PRIVATE Fulcrum::client)
set_source_files_properties(errors.cpp PROPERTIES
    COMPILE_DEFINITIONS FULCRUM_VERSION="${PROJECT_VERSION}")
set_target_properties(fulcrum_c PROPERTIES
    DEFINE_SYMBOL FULCRUM_BUILDING
    INTERFACE_COMPILE_FEATURES ""  # Its users need no C++.
    SOVERSION 1)                   # The ABI only grows.

if(WIN32)
    set_target_properties(fulcrum_c PROPERTIES PREFIX "")
    # MinGW's own runtime is on no player's machine.
    target_link_options(fulcrum_c PRIVATE $<$<BOOL:${MINGW}>:-static>)
elseif(APPLE)
    target_link_options(fulcrum_c PRIVATE LINKER:-exported_symbol,_fulcrum_*)
else()
    set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
    target_link_options(fulcrum_c PRIVATE LINKER:--version-script=${exports},--gc-sections)
    set_target_properties(fulcrum_c PROPERTIES LINK_DEPENDS ${exports})
endif()

fulcrum_export(c)
if(FULCRUM_INSTALL)
    file(RELATIVE_PATH pc_to_prefix ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
    configure_file(fulcrum.pc.in fulcrum.pc @ONLY)
    install(FILES ${CMAKE_CURRENT_BINARY_DIR}/fulcrum.pc
        DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig COMPONENT sdk)
endif()
