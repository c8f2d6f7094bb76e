if(NOT FULCRUM_LUA_SOURCE)
    return()
endif()

fulcrum_library(script
    copy_writes.cpp
    interpreter.cpp
    library.cpp
    pattern.cpp
    portable_math.cpp
    sandbox.cpp
    strings.cpp
    values.cpp
    vectors.cpp
)
# It defines Lua's private macros, which must reach no other file.
set_source_files_properties(interpreter.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
target_include_directories(fulcrum_script SYSTEM PUBLIC $<BUILD_INTERFACE:${FULCRUM_LUA_SOURCE}>)
target_link_libraries(fulcrum_script PUBLIC Fulcrum::physics)
