# The very objects that browsers run must end on the native hashes.
function(fulcrum_wasm_hash_test name folder)
    list(TRANSFORM ARGN PREPEND ${folder}/)
    fulcrum_wasm_object(objects ${name} ${ARGN})
    set(program ${CMAKE_CURRENT_BINARY_DIR}/${name}.wasm)
    fulcrum_wasm_link(${program} ${objects} ${FULCRUM_WASM_ENGINE} DEPENDS wasm wasm_engine)
    add_custom_target(${name} ALL DEPENDS ${program})

    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${folder}/pinned_hash.txt)
    file(STRINGS ${folder}/pinned_hash.txt pinned_hash)
    add_test(NAME ${name}
        COMMAND ${FULCRUM_NODE} --no-warnings ${PROJECT_SOURCE_DIR}/tools/run-wasi.js ${program})
    set_tests_properties(${name} PROPERTIES PASS_REGULAR_EXPRESSION "^${pinned_hash} 4\n")
endfunction()

set(tests ${PROJECT_SOURCE_DIR}/tests)
fulcrum_wasm_hash_test(wasm_physics_hash ${tests}/physics/world print_hash.cpp sampler.cpp)
fulcrum_wasm_hash_test(wasm_control_hash ${tests}/control print_hash.cpp)
