# Builds the client core, with the engine and the controllers, into FULCRUM_WASM_MODULE.
# What runs in a rollback is compiled for speed, and the rest for size.
include(FulcrumWasm)

# sources_of(OUT TARGET [INCLUDE|EXCLUDE REGEX])
function(sources_of out target)
    fulcrum_target_sources(sources ${target})
    if(ARGN)
        list(FILTER sources ${ARGV2} REGEX ${ARGV3})
    endif()
    set(${out} ${sources} PARENT_SCOPE)
endfunction()

sources_of(geometry fulcrum_physics INCLUDE "/physics/(shapes|collision)/")
sources_of(world fulcrum_physics INCLUDE "/physics/world/")
sources_of(step fulcrum_physics EXCLUDE "/physics/(shapes|collision|world|image)/|/thread_pool")
sources_of(direct fulcrum_kernels_1 INCLUDE "/solver/direct/")
sources_of(kernels fulcrum_kernels_1 EXCLUDE "/solver/direct/")
sources_of(base fulcrum_base)
sources_of(control fulcrum_control)
fulcrum_wasm_object(engine step ${step} OPTIONS -Os -DFULCRUM_MAX_LANES=4)
fulcrum_wasm_object(engine geometry ${geometry} OPTIONS -Os)
fulcrum_wasm_object(engine kernels ${kernels}
    OPTIONS -Os -DFULCRUM_LANES=4 -DFULCRUM_TARGET=lanes_4)
fulcrum_wasm_object(engine direct ${direct} OPTIONS -Os -DFULCRUM_LANES=1 -DFULCRUM_TARGET=lanes_1)
fulcrum_wasm_object(engine world ${base} ${world} no_exceptions.cpp OPTIONS -Oz)
fulcrum_wasm_object(engine control ${control} OPTIONS -Oz)
add_custom_target(wasm_engine DEPENDS ${engine})
set(FULCRUM_WASM_ENGINE ${engine} PARENT_SCOPE)

# A browser has no UDP, and makes no snapshots.
sources_of(link fulcrum_protocol INCLUDE "/protocol/(link/|session|admission/credential)")
list(FILTER link EXCLUDE REGEX "stream_server")
sources_of(snapshot fulcrum_snapshot EXCLUDE "encoder[^/]*$")
sources_of(wire fulcrum_wire)
sources_of(core fulcrum_client_core)
set(shell describe_body.cpp describe_debug.cpp describe_room.cpp frame_table.cpp interface.cpp
    web_client.cpp)
set(schemas fulcrum_link_schema fulcrum_game_schema)
fulcrum_wasm_object(client protocol ${link} ${snapshot} ${wire} host_primitives.cpp
    OPTIONS -Oz DEPENDS ${schemas})
fulcrum_wasm_object(client core ${core} ${shell} OPTIONS -Oz DEPENDS ${schemas})

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS interface.h)
file(READ interface.h interface)
string(REGEX MATCHALL "web_[a-z]+" exports "${interface}")
list(APPEND exports malloc free)
list(TRANSFORM exports PREPEND -Wl,--export=)
fulcrum_wasm_link(${FULCRUM_WASM_MODULE} ${engine} ${client}
    OPTIONS -mexec-model=reactor ${exports})
add_custom_target(wasm DEPENDS ${FULCRUM_WASM_MODULE})

# The tests run the same interface natively.
add_library(fulcrum_web STATIC EXCLUDE_FROM_ALL ${shell})
fulcrum_configure(fulcrum_web)
target_link_libraries(fulcrum_web PUBLIC Fulcrum::client_core PRIVATE Fulcrum::game_schema)
