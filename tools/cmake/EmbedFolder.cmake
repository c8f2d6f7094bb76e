# Run as a script: writes ${name}.cpp, whose function ${name}() gives every file under ${folder}.

file(GLOB_RECURSE paths RELATIVE "${folder}" "${folder}/*")
list(FILTER paths EXCLUDE REGEX "(^|/)\\.")
list(LENGTH paths count)

set(entries "")
foreach(path IN LISTS paths)
    file(READ "${folder}/${path}" bytes HEX)
    string(REGEX REPLACE "(..)" "\\\\x\\1" bytes "${bytes}")
    string(APPEND entries "    EmbeddedFile{\"${path}\"sv, \"${bytes}\"sv},\n")
endforeach()

file(WRITE ${name}.cpp "#include <array>

#include \"cli/embedded.hpp\"

std::span<const fulcrum::cli::EmbeddedFile> fulcrum::cli::${name}() {
    using namespace std::string_view_literals;
    static constexpr std::array<EmbeddedFile, ${count}> files{
${entries}    };
    return files;
}
")
