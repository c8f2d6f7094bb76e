# CPack runs this before it packs. It copies into the tarball the shared libraries that the programs
# need, each with its licence. The C and C++ runtimes and OpenSSL stay the system's, which patches them.
if(NOT CPACK_GENERATOR STREQUAL "TGZ")
    return()
endif()

set(root ${CPACK_TEMPORARY_DIRECTORY})
set(bundle ${root}/${CPACK_FULCRUM_BUNDLE})
file(GLOB programs ${root}/bin/*)
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES ${programs} RESOLVED_DEPENDENCIES_VAR libraries
    PRE_EXCLUDE_REGEXES "^ld-" "^lib(c|m|dl|rt|pthread|gcc_s|stdc\\+\\+|ssl|crypto)\\.")

file(MAKE_DIRECTORY ${bundle})
foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH ${library} real)
    file(COPY_FILE ${real} ${bundle}/${name})
    cmake_path(GET real FILENAME real_name)
    execute_process(COMMAND dpkg-query --search */${real_name} OUTPUT_VARIABLE owner ERROR_QUIET)
    string(REGEX MATCH "^[^:]+" package "${owner}")
    if(EXISTS /usr/share/doc/${package}/copyright)
        file(COPY_FILE /usr/share/doc/${package}/copyright ${bundle}/${name}.copyright)
    else()
        message(WARNING "Add the licence of ${name} before you pass the tarball on")
    endif()
endforeach()
