# Makes `Fulcrum::sodium` if libsodium is there. It has no CMake package, and Windows seldom has
# pkg-config.
find_path(FULCRUM_SODIUM_INCLUDE sodium.h)
find_library(FULCRUM_SODIUM_LIBRARY NAMES sodium libsodium)

if(FULCRUM_SODIUM_INCLUDE AND FULCRUM_SODIUM_LIBRARY AND NOT TARGET Fulcrum::sodium)
    add_library(Fulcrum::sodium UNKNOWN IMPORTED GLOBAL)
    set_target_properties(Fulcrum::sodium PROPERTIES
        IMPORTED_LOCATION ${FULCRUM_SODIUM_LIBRARY}
        INTERFACE_INCLUDE_DIRECTORIES ${FULCRUM_SODIUM_INCLUDE}
        # Without `dllimport`, the same objects link to either a static library or a DLL.
        INTERFACE_COMPILE_DEFINITIONS $<$<PLATFORM_ID:Windows>:SODIUM_STATIC>)
endif()
