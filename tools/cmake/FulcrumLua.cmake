# Finds Lua's source, which tools/install.sh fetches. A client can be built without it.

find_path(FULCRUM_LUA_SOURCE lvm.c
    PATHS $ENV{XDG_CACHE_HOME}/fulcrum/lua5.4 $ENV{HOME}/.cache/fulcrum/lua5.4
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    DOC "The folder `src` of Lua 5.4.4, or of a later 5.4")

set(remedy "On Debian, run `tools/install.sh build`. Elsewhere, set FULCRUM_LUA_SOURCE to its `src`.")
if(NOT EXISTS ${FULCRUM_LUA_SOURCE}/lvm.c)
    unset(FULCRUM_LUA_SOURCE CACHE)
    if(NOT FULCRUM_CLIENT_ONLY OR FULCRUM_BUILD_WASM)
        message(FATAL_ERROR "Fulcrum needs the source of Lua 5.4. ${remedy}")
    endif()
    message(WARNING "Without the source of Lua 5.4, this client cannot predict a `script` "
        "controller, and interpolates its body. ${remedy}")
elseif(FULCRUM_INSTALL)
    foreach(component IN ITEMS notices sdk)
        install(FILES ${FULCRUM_LUA_SOURCE}/copyright RENAME lua5.4.copyright OPTIONAL
            DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/fulcrum COMPONENT ${component})
    endforeach()
endif()
