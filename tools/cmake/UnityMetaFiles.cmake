# Gives each file and folder of the installed Unity ${package} a .meta file. Scenes refer to scripts
# by the id in it, so the id follows from the path, and is the same in every install.

cmake_path(ABSOLUTE_PATH package NORMALIZE)
file(GLOB_RECURSE assets LIST_DIRECTORIES true RELATIVE ${package} ${package}/*)
list(FILTER assets EXCLUDE REGEX "(\\.meta|~)$")
foreach(asset IN LISTS assets)
    # Unity adds its import settings to one that is there.
    if(NOT EXISTS ${package}/${asset}.meta)
        string(MD5 id "org.fulcrum.client/${asset}")
        file(WRITE ${package}/${asset}.meta "fileFormatVersion: 2\nguid: ${id}\n")
    endif()
endforeach()
