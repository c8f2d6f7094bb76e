# Builds the viewer into FULCRUM_VIEWER_FOLDER, which the server embeds.

find_program(FULCRUM_NODE NAMES node nodejs)
find_program(FULCRUM_NPM npm)
if(NOT FULCRUM_NODE OR NOT FULCRUM_NPM)
    message(FATAL_ERROR "The viewer needs Node 18 or later, and npm. "
                        "Install them, or configure with -DFULCRUM_BUILD_VIEWER=OFF.")
endif()

set(sdk ${PROJECT_SOURCE_DIR}/client-sample/sdk/typescript)
set(packages ${PROJECT_SOURCE_DIR}/node_modules/.package-lock.json)
file(GLOB_RECURSE sources CONFIGURE_DEPENDS public/* src/*)
file(GLOB_RECURSE sdk_sources CONFIGURE_DEPENDS ${sdk}/src/*.ts)

add_custom_command(OUTPUT ${packages}
    COMMAND ${FULCRUM_NPM} ci --ignore-scripts --prefer-offline --loglevel=error
        --$<IF:$<BOOL:${FULCRUM_BUILD_TESTS}>,include,omit>=dev
    DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Installing npm packages"
    VERBATIM)

add_custom_command(OUTPUT ${FULCRUM_VIEWER_FOLDER}/viewer.js
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${FULCRUM_VIEWER_FOLDER}
    COMMAND ${FULCRUM_NODE} ${sdk}/generate.js ${FULCRUM_WASM_MODULE}
    COMMAND ${FULCRUM_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/build.js ${FULCRUM_VIEWER_FOLDER}
    DEPENDS ${packages} ${sources} ${sdk_sources} build.js ${sdk}/generate.js
        wasm ${FULCRUM_WASM_MODULE}
    COMMENT "Building the viewer"
    VERBATIM)
add_custom_target(viewer DEPENDS ${FULCRUM_VIEWER_FOLDER}/viewer.js)
