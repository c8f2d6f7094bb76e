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
file(GLOB sdk_sources CONFIGURE_DEPENDS ${sdk}/src/*.ts ${sdk}/src/game/* ${sdk}/src/link/*
    ${sdk}/src/snapshot/* ${PROJECT_SOURCE_DIR}/protocol/schemas/*.fbs)

add_custom_command(OUTPUT ${packages}
    COMMAND ${FULCRUM_NPM} ci --ignore-scripts --prefer-offline --loglevel=error
        --$<IF:$<BOOL:${FULCRUM_BUILD_TESTS}>,include,omit>=dev
    DEPENDS ${PROJECT_SOURCE_DIR}/package-lock.json
    WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
    COMMENT "Installing npm packages"
    VERBATIM)

add_custom_command(OUTPUT ${FULCRUM_VIEWER_FOLDER}/viewer.js
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${FULCRUM_VIEWER_FOLDER}
    COMMAND ${CMAKE_COMMAND} -E env FLATC=${FULCRUM_FLATC} ${FULCRUM_NODE} ${sdk}/generate.js
    COMMAND ${FULCRUM_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/build.js ${FULCRUM_VIEWER_FOLDER}
    DEPENDS ${packages} ${sources} ${sdk_sources} build.js ${sdk}/generate.js
        ${PROJECT_SOURCE_DIR}/protocol/snapshot/priors.inc
    COMMENT "Building the viewer"
    VERBATIM)
add_custom_target(viewer DEPENDS ${FULCRUM_VIEWER_FOLDER}/viewer.js)
