fulcrum_library(scripted data.cpp spawning.cpp)
target_link_libraries(fulcrum_scripted PUBLIC Fulcrum::model)
if(FULCRUM_LUA_SOURCE)
    target_sources(fulcrum_scripted
        PRIVATE bodies.cpp input.cpp lua_data.cpp program.cpp queries.cpp)
    target_link_libraries(fulcrum_scripted PRIVATE Fulcrum::script)
else()
    target_sources(fulcrum_scripted PRIVATE no_lua.cpp)
endif()
