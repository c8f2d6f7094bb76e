fulcrum_library(script
    copy_writes.cpp
    data.cpp
    default_tables.cpp
    library.cpp
    pattern.cpp
    sandbox.cpp
    strings.cpp
    values.cpp
    vectors.cpp
)
find_package(PkgConfig REQUIRED)
# The C++ build raises errors as exceptions, so they unwind our frames too.
pkg_search_module(Lua REQUIRED IMPORTED_TARGET GLOBAL lua5.4-c++ lua++-5.4 lua++)
target_link_libraries(fulcrum_script PUBLIC Fulcrum::json PkgConfig::Lua)
