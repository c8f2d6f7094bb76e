# Finds Lua's source, which tools/install.sh fetches. A client can be built without it.

find_path(FULCRUM_LUA_SOURCE lvm.c
    PATHS $ENV{XDG_CACHE_HOME}/fulcrum/lua5.4 $ENV{HOME}/.cache/fulcrum/lua5.4
    NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH
    DOC "The folder `src` of Lua 5.4.4, or of a later 5.4")

set(remedy "On Debian, run `${PROJECT_SOURCE_DIR}/tools/install.sh lua`. "
    "Elsewhere, set FULCRUM_LUA_SOURCE to its folder `src`.")
if(NOT FULCRUM_LUA_SOURCE AND FULCRUM_CLIENT_ONLY AND NOT FULCRUM_BUILD_WASM)
    message(WARNING "Without the source of Lua 5.4, this client cannot predict a `script` "
        "controller, and interpolates its body. " ${remedy})
    return()
elseif(NOT FULCRUM_LUA_SOURCE)
    message(FATAL_ERROR "Fulcrum needs the source of Lua 5.4. " ${remedy})
elseif(NOT EXISTS "${FULCRUM_LUA_SOURCE}/lvm.c")
    message(FATAL_ERROR "FULCRUM_LUA_SOURCE is ${FULCRUM_LUA_SOURCE}, which has no lvm.c. " ${remedy})
endif()

# Lua is compiled into every program and client library, so its licence goes with each.
set(FULCRUM_LUA_LICENSE ${PROJECT_BINARY_DIR}/lua.copyright)
file(READ ${FULCRUM_LUA_SOURCE}/lua.h header)
string(REGEX MATCH "\n\\* Copyright \\(C\\).*DEALINGS IN THE SOFTWARE\\." license "${header}")
string(REGEX REPLACE "\n\\* ?" "\n" license "${license}")
if(NOT license)
    message(FATAL_ERROR "${FULCRUM_LUA_SOURCE}/lua.h does not end with Lua's licence.")
endif()
file(CONFIGURE OUTPUT ${FULCRUM_LUA_LICENSE} CONTENT "Lua\n@license@\n" @ONLY)
if(FULCRUM_INSTALL)
    foreach(component IN ITEMS notices sdk)
        install(FILES ${FULCRUM_LUA_LICENSE}
            DESTINATION ${CMAKE_INSTALL_DATADIR}/doc/fulcrum COMPONENT ${component})
    endforeach()
endif()
