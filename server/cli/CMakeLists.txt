find_package(CLI11 REQUIRED)

add_executable(fulcrum
    check.cpp
    games.cpp
    main.cpp
    new.cpp
    replay.cpp
    serve.cpp
    simulate.cpp
    test.cpp
    token.cpp
)
fulcrum_configure(fulcrum)
fulcrum_unite(fulcrum)
set_source_files_properties(main.cpp PROPERTIES
    COMPILE_DEFINITIONS FULCRUM_VERSION="${PROJECT_VERSION}")
# Nothing here is hot, and CLI11 takes twice as long to optimise fully.
target_compile_options(fulcrum PRIVATE $<$<CONFIG:Release>:-O1>)
# The linker keeps the first copy of a template's code. With the layers that every command uses
# first, less of the program is paged in.
target_link_libraries(fulcrum
    PRIVATE Fulcrum::scene Fulcrum::physics Fulcrum::room Fulcrum::host CLI11::CLI11)

# fulcrum_embed(NAME FOLDER [DEPENDS...]) defines embedded.hpp's function NAME, which gives every file
# that is in FOLDER once DEPENDS have been built.
function(fulcrum_embed name folder)
    set(script ${PROJECT_SOURCE_DIR}/tools/cmake/EmbedFolder.cmake)
    add_custom_command(OUTPUT ${name}.cpp
        COMMAND ${CMAKE_COMMAND} -Dname=${name} -Dfolder=${folder} -P ${script}
        DEPENDS ${script} ${ARGN}
        COMMENT "Embedding ${name}"
        VERBATIM)
    target_sources(fulcrum PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
    set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp PROPERTIES
        SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

file(GLOB_RECURSE game_files CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/server/games/*)
# The list itself is a dependency, so that removing a file is noticed too.
file(CONFIGURE OUTPUT game_files.txt CONTENT "${game_files}")
fulcrum_embed(game_files ${PROJECT_SOURCE_DIR}/server/games
    ${game_files} ${CMAKE_CURRENT_BINARY_DIR}/game_files.txt)

# A new game is the folder `starter`, and the two files that an editor reads.
file(GLOB_RECURSE starter_files CONFIGURE_DEPENDS ${CMAKE_CURRENT_SOURCE_DIR}/starter/*)
set(editor_files ${PROJECT_SOURCE_DIR}/server/scene/scene.schema.json
    ${PROJECT_SOURCE_DIR}/server/room/lua/fulcrum.d.lua)
file(CONFIGURE OUTPUT starter_files.txt CONTENT "${starter_files}")
add_custom_command(OUTPUT starter.stamp
    COMMAND ${CMAKE_COMMAND} -E rm -rf starter
    COMMAND ${CMAKE_COMMAND} -E copy_directory ${CMAKE_CURRENT_SOURCE_DIR}/starter starter
    COMMAND ${CMAKE_COMMAND} -E make_directory starter/dot.fulcrum
    COMMAND ${CMAKE_COMMAND} -E copy ${editor_files} starter/dot.fulcrum
    COMMAND ${CMAKE_COMMAND} -E touch starter.stamp
    DEPENDS ${starter_files} ${editor_files} ${CMAKE_CURRENT_BINARY_DIR}/starter_files.txt
    VERBATIM)
fulcrum_embed(starter_files ${CMAKE_CURRENT_BINARY_DIR}/starter
    ${CMAKE_CURRENT_BINARY_DIR}/starter.stamp)

if(FULCRUM_BUILD_VIEWER)
    fulcrum_embed(viewer_files ${FULCRUM_VIEWER_FOLDER} viewer ${FULCRUM_VIEWER_FOLDER}/viewer.js)
else()
    fulcrum_embed(viewer_files ${CMAKE_CURRENT_BINARY_DIR}/no-viewer)
endif()
