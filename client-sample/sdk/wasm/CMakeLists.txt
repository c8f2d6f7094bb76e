# The tests run the module's interface natively too.
add_library(fulcrum_web STATIC EXCLUDE_FROM_ALL
    describe_body.cpp
    describe_debug.cpp
    describe_room.cpp
    frame_table.cpp
    interface.cpp
    web_client.cpp
)
fulcrum_configure(fulcrum_web)
target_link_libraries(fulcrum_web PUBLIC Fulcrum::client_core PRIVATE Fulcrum::game_schema)
if(NOT FULCRUM_WASM_MODULE)
    return()
endif()

# The module is that interface, the core, the engine, the controllers and Lua. What runs for each body in
# each frame is compiled with -Os, and the rest with -Oz.
include(FulcrumWasm)

fulcrum_target_sources(geometry fulcrum_physics INCLUDE "/physics/(shapes|collision)/")
fulcrum_target_sources(world fulcrum_physics INCLUDE "/physics/world/")
fulcrum_target_sources(step fulcrum_physics
    EXCLUDE "/physics/(shapes|collision|world|image)/|/thread_pool")
fulcrum_target_sources(direct fulcrum_kernels_1 INCLUDE "/solver/direct/")
fulcrum_target_sources(kernels fulcrum_kernels_1 EXCLUDE "/solver/direct/")
fulcrum_target_sources(base fulcrum_base EXCLUDE "number_text")
fulcrum_target_sources(number_text fulcrum_base INCLUDE "number_text")
fulcrum_target_sources(control fulcrum_control)
fulcrum_wasm_object(engine step ${step} OPTIONS -Os -DFULCRUM_MAX_LANES=4)
fulcrum_wasm_object(engine geometry ${geometry} OPTIONS -Os)
fulcrum_wasm_object(engine kernels ${kernels}
    OPTIONS -Os -DFULCRUM_LANES=4 -DFULCRUM_TARGET=lanes_4)
fulcrum_wasm_object(engine direct ${direct} OPTIONS -Os -DFULCRUM_LANES=1 -DFULCRUM_TARGET=lanes_1)
fulcrum_wasm_object(engine world ${base} ${world} no_exceptions.cpp OPTIONS -Oz)
fulcrum_wasm_object(engine control ${control} OPTIONS -Oz)
# A program that only runs the engine has no host to write its numbers.
fulcrum_wasm_object(hostless number_text ${number_text})
add_custom_target(wasm_engine DEPENDS ${engine} ${hostless})
set(FULCRUM_WASM_ENGINE ${engine} ${hostless} PARENT_SCOPE)

# A browser has no UDP, and makes no snapshots.
fulcrum_target_sources(link fulcrum_protocol
    INCLUDE "/protocol/(link/|session|admission/credential)" EXCLUDE "stream_server|_limiter")
fulcrum_target_sources(snapshot fulcrum_snapshot EXCLUDE "/(encoder|code_cache|deliveries|shared_history)\\.cpp")
fulcrum_target_sources(wire fulcrum_wire)
fulcrum_target_sources(core fulcrum_client_core)
fulcrum_target_sources(web fulcrum_web)
set(schemas fulcrum_link_schema fulcrum_game_schema)
fulcrum_wasm_object(client protocol ${link} ${snapshot} ${wire} ${web} host_primitives.cpp
    OPTIONS -Oz DEPENDS ${schemas})
fulcrum_wasm_object(client core ${core} OPTIONS -Os DEPENDS ${schemas})

# Lua's errors are the one use of WebAssembly's own exceptions.
fulcrum_target_sources(interpreter fulcrum_script INCLUDE "interpreter")
fulcrum_target_sources(script fulcrum_script EXCLUDE "interpreter|pattern|strings")
fulcrum_target_sources(scripted fulcrum_scripted)
# Lua includes this header even then, and wasi-libc may lack it.
file(CONFIGURE OUTPUT empty/setjmp.h CONTENT "")
set(lua -Oz -fwasm-exceptions -I${CMAKE_CURRENT_BINARY_DIR}/empty -isystem ${FULCRUM_LUA_SOURCE})
fulcrum_wasm_object(client interpreter ${interpreter} OPTIONS ${lua})
fulcrum_wasm_object(client script ${script} ${scripted} OPTIONS ${lua})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS interface.h)
file(READ interface.h interface)
string(REGEX MATCHALL "web_[a-z]+" exports "${interface}")
list(APPEND exports malloc free)
list(TRANSFORM exports PREPEND -Wl,--export=)
fulcrum_wasm_link(${FULCRUM_WASM_MODULE} ${engine} ${client} OPTIONS -mexec-model=reactor ${exports})
add_custom_target(wasm DEPENDS ${FULCRUM_WASM_MODULE})
