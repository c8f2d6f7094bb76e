# Gives each file and folder of the installed Unity ${package} a .meta file. Scenes refer to scripts
# by the id in it, so the id follows from the path, and is the same in every install.

cmake_policy(VERSION 3.25)

# A native library is loaded only by the editors and players that its .meta file names. Its folder,
# SYSTEM/PROCESSOR, says which those are.
function(write_plugin_meta asset folder id)
    set(known
        "Linux/x86_64 Linux Linux64 x86_64"
        "Windows/x86_64 Windows Win64 x86_64"
        "Windows/arm64 Windows Win64 ARM64"
        "Windows/x86 Windows Win x86"
        "macOS OSX OSXUniversal AnyCPU")
    list(FILTER known INCLUDE REGEX "^${folder} ")
    set(in_editor 1)
    if(NOT known)
        message(WARNING "Unity has no desktop player for ${folder}, so it will not load ${asset}")
        set(known "${folder} AnyOS None AnyCPU")
        set(in_editor 0)
    endif()
    string(REPLACE " " ";" known ${known})
    list(POP_FRONT known folder system own_player processor)

    set(players "")
    foreach(player IN ITEMS Linux64 OSXUniversal Win Win64)
        set(settings "enabled: 0\n      settings:\n        CPU: None")
        if(player STREQUAL own_player)
            set(settings "enabled: 1\n      settings:\n        CPU: ${processor}")
        endif()
        string(APPEND players "\n  - first:\n      Standalone: ${player}\n    second:\n      ${settings}")
    endforeach()
    configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/UnityPlugin.meta.in ${package}/${asset}.meta @ONLY)
endfunction()

cmake_path(ABSOLUTE_PATH package NORMALIZE)
file(GLOB_RECURSE assets LIST_DIRECTORIES true RELATIVE ${package} ${package}/*)
list(FILTER assets EXCLUDE REGEX "(\\.meta|~)$")
foreach(asset IN LISTS assets)
    string(MD5 id "org.fulcrum.client/${asset}")
    if(asset MATCHES "^Runtime/Plugins/(.+)/[^/]+\\.(so|dll|dylib)$")
        write_plugin_meta(${asset} ${CMAKE_MATCH_1} ${id})
    elseif(NOT EXISTS ${package}/${asset}.meta)  # Unity adds its settings to one that is there.
        file(WRITE ${package}/${asset}.meta "fileFormatVersion: 2\nguid: ${id}\n")
    endif()
endforeach()
