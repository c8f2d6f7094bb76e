# The engine's objects that browsers run, behind the peers' command line. build.sh builds the peers.
find_path(FULCRUM_JSON_INCLUDE nlohmann/json.hpp REQUIRED)
fulcrum_wasm_object(objects runner fulcrum.cpp
    OPTIONS -Os -DJSON_HAS_FILESYSTEM=0 -idirafter ${FULCRUM_JSON_INCLUDE})
set(program ${PROJECT_BINARY_DIR}/bin/bench_wasm.wasm)
fulcrum_wasm_link(${program} ${objects} ${FULCRUM_WASM_ENGINE} DEPENDS wasm wasm_engine)
add_custom_target(bench_wasm DEPENDS ${program})
