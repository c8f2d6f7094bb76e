# A toolchain file for 64-bit Windows, with Debian's MinGW. Put libsodium's folder in
# CMAKE_FIND_ROOT_PATH.
set(CMAKE_SYSTEM_NAME Windows)
set(CMAKE_SYSTEM_PROCESSOR x86_64)
set(CMAKE_C_COMPILER x86_64-w64-mingw32-gcc-posix)
set(CMAKE_CXX_COMPILER x86_64-w64-mingw32-g++-posix)
list(APPEND CMAKE_FIND_ROOT_PATH /usr/x86_64-w64-mingw32)
set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
foreach(kind IN ITEMS INCLUDE LIBRARY PACKAGE)
    set(CMAKE_FIND_ROOT_PATH_MODE_${kind} ONLY)
endforeach()

# These are headers alone, so the host's will do, but not the C library's that lie beside them.
set(host_headers ${CMAKE_BINARY_DIR}/host-headers)
file(MAKE_DIRECTORY ${host_headers})
foreach(library IN ITEMS flatbuffers xsimd)
    file(CREATE_LINK /usr/include/${library} ${host_headers}/${library} SYMBOLIC)
    string(TOUPPER ${library} name)
    set(FULCRUM_${name}_INCLUDE ${host_headers} CACHE PATH "The headers of ${library}")
endforeach()
