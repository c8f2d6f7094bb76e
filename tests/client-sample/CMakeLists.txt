# fulcrum_node_test(NAME FILE) runs one file of Node tests against this build's programs.
function(fulcrum_node_test name file)
    add_test(NAME ${name} COMMAND ${FULCRUM_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/${file})
    set_tests_properties(${name} PROPERTIES TIMEOUT 900
        ENVIRONMENT "FULCRUM_BUILD=${PROJECT_BINARY_DIR};FLATC=${FULCRUM_FLATC}"
        # Most wait on a server in real time, so they take turns.
        RESOURCE_LOCK node_tests)
endfunction()

fulcrum_node_test(typescript_triangulate typescript/triangulate.test.js)
fulcrum_node_test(browser_rules browser/rules.test.js)
fulcrum_node_test(game_arena games/arena.test.js)
fulcrum_node_test(game_backend games/backend.test.js)
fulcrum_node_test(game_football games/football.test.js)
fulcrum_node_test(game_playground games/playground.test.js)
fulcrum_node_test(game_race games/race.test.js)
fulcrum_node_test(game_space games/space.test.js)
fulcrum_node_test(typescript_client typescript/client.test.js)
fulcrum_node_test(typescript_prediction typescript/prediction.test.js)
fulcrum_node_test(typescript_movement typescript/movement.test.js)
fulcrum_node_test(typescript_simulation typescript/simulation.test.js)
fulcrum_node_test(typescript_assets typescript/assets.test.js)
fulcrum_node_test(typescript_backend typescript/backend.test.js)
fulcrum_node_test(typescript_bad_server typescript/bad-server.test.js)
fulcrum_node_test(typescript_package typescript/package.test.js)
fulcrum_node_test(websocket_from_schema typescript/from-schema.test.js)
fulcrum_node_test(viewer browser/viewer.test.js)
fulcrum_node_test(viewer_game browser/game.test.js)
fulcrum_node_test(viewer_playing browser/playing.test.js)
fulcrum_node_test(viewer_touch browser/touch.test.js)

add_subdirectory(wasm)
