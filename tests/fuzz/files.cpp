// What a game's author writes: scenes, levels, rules and movement scripts.
#include <fulcrum/base/byte_io.hpp>
#include <fulcrum/room/rules.hpp>
#include <fulcrum/room/scripts.hpp>
#include <fulcrum/scene/load.hpp>

#include "tests/fuzz/sample.hpp"
#include "tests/fuzz/target.hpp"

namespace fulcrum::fuzz {
namespace {

constexpr std::string_view wedge =
    "v 0 0 0\nv 2 0 0\nv 2 0 2\nv 1 0 1.5\nv 0 0 2\nv 0 1 0 # top\n"
    "o wedge\nvn 0 1 0\nf 1 2 3 4 5\nf 1//1 -1//1 \\\n 2//1\n";

constexpr std::string_view library_tour = R"lua(
function on_join(p)
  local t = {3, 1, 2}
  table.sort(t, function(a, b) return a < b end)
  print(table.concat(t, ","), ("a(b)c"):match("^(%w)%b()()"), ("x"):rep(3), utf8.char(233))
  for k, v in pairs({a = 1}) do pcall(error, k) end
  local b = room.spawn({shape = {type = "box", half_extents = {1, 1, 1}}}, {position = {0, 3, 0}})
  room.add_joint{type = "slider", a = p.body, b = b, anchor = b.position, axis = {0, 1, 0}}
  b:teleport(quat({0, 1, 0}, 1) * vec(1, 2, 3):unit())
  b:change{mass = 5}
  b:set_owner(p)
  b:set_controller{type = "ship"}
end)lua";

/// Any other file that it names is the wedge.
bool load(const std::string& name, std::string_view text) {
    const Result<Scene> scene = load_scene(name, [&](const std::filesystem::path& path) {
        return Result<std::string>(std::string(path == name ? text : wedge));
    });
    if (!scene) {
        require(!scene.error().cause.empty());
        return false;
    }
    Result<SceneWorld> built = build_world(scene.value());
    if (!built) return false;
    exercise(built->world);
    for (const auto& prefab : scene->prefabs) (void)spawn(built->world, prefab.second);
    if (!scene->player || scene->rules) return true;
    Result<Room> room = Room::create({.scene = std::make_shared<Scene>(scene.value())});
    if (room && room->join({.subject = "ada"})) exercise(room.value());
    return true;
}

bool run_scenes(ByteView input) {
    return !asks_for_a_crowd(as_text(input)) && load("scene.json", as_text(input));
}

std::vector<Bytes> scene_seeds() {
    std::vector<Bytes> seeds{bytes_of(R"(// A comment
        {"levels": [{"file": "w.obj", "scale": 2}], "bodies": [{"name": "w", "shape": {"type":
         "hull", "file": "w.obj"}, "grid": {"count": [2, 1, 1], "spacing": [3, 0, 0]}},], "joints": [
         {"type": "ball", "b": "w_0", "anchor": [0, 0, 0], "cone": 1, "twist": {"limits": [0, 1]}},
         {"type": "six_axis", "a": "w_0", "b": "w_1", "anchor": [2, 0, 0], "angular": {"y": {}},
          "linear": {"x": {"spring": {"stiffness": 9, "damping": 1}}}}]})")};
    for (const char* type : controller_types) seeds.push_back(bytes_of(sample_json(type)));
    seeds.push_back(contents_of("server/games/door/scene.json"));
    return seeds;
}

bool run_gltf(ByteView input) {
    return load(as_text(input).starts_with("glTF") ? "level.glb" : "level.gltf", as_text(input));
}

Bytes glb_of(std::string json, std::string_view data) {
    json.resize((json.size() + 3) / 4 * 4, ' ');
    Bytes file(28 + json.size() + data.size());
    ByteWriter out(file);
    const auto size = [&](std::size_t bytes) { out.write(static_cast<std::uint32_t>(bytes)); };
    out.put(as_bytes("glTF"));
    size(2);
    size(file.size());
    size(json.size());
    out.put(as_bytes("JSON" + json));
    size(data.size());
    out.put(as_bytes({"BIN\0", 4}));
    out.put(as_bytes(data));
    return file;
}

std::vector<Bytes> gltf_seeds() {
    constexpr std::array<float, 12> corners{0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};
    constexpr std::array<char, 12> indices{0, 2, 1, 0, 1, 3, 0, 3, 2, 1, 2, 3};
    std::string data(reinterpret_cast<const char*>(corners.data()), sizeof corners);
    data.append(indices.data(), indices.size());
    return {contents_of("server/games/playground/level.gltf"),
            glb_of(R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}],
"nodes": [{"children": [1], "scale": [1, -2, 1]}, {"mesh": 0, "name": "n", "weights": [0.5]}],
"meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "mode": 4,
 "targets": [{"POSITION": 2}]}]}],
"accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
 {"bufferView": 1, "componentType": 5121, "count": 12, "type": "SCALAR"},
 {"componentType": 5126, "count": 4, "type": "VEC3", "sparse": {"count": 1,
  "indices": {"bufferView": 1, "componentType": 5121}, "values": {"bufferView": 0}}}],
"bufferViews": [{"buffer": 0, "byteLength": 48, "byteStride": 12},
 {"buffer": 0, "byteOffset": 48, "byteLength": 12}], "buffers": [{"byteLength": 60}]})",
                   data)};
}

bool run_obj(ByteView input) {
    return load("mesh.obj", as_text(input));
}

std::vector<Bytes> obj_seeds() {
    return {bytes_of(wedge)};
}

/// The second piece, if there is one, stands in for what the script saved.
bool run_rules(ByteView input) {
    static const Scene sample = sample_scene();
    const std::vector<Piece> pieces = split(input);
    if (pieces.empty() || as_text(input).find("count") != std::string_view::npos) return false;
    const auto scene = std::make_shared<Scene>(sample);
    scene->rules->source = as_text(pieces[0].bytes);
    Result<Room> room = Room::create({.scene = scene});
    if (!room) return false;
    const Result<PlayerId> player = room->join({.subject = "ada"});
    if (player) room->receive(player.value(), CustomMessage{"hello", "[1]"});
    exercise(room.value());
    if (pieces.size() == 1) return static_cast<bool>(room->replace_rules(lua_rules(*scene->rules)));
    return static_cast<bool>(
        lua_rules(*scene->rules)->on_resume(room.value(), as_text(pieces[1].bytes)));
}

std::vector<Bytes> rules_seeds() {
    const Piece script{0, bytes_of(sample_script())};
    Room room = open_room(sample_scene());
    return {join({script}), join({script, {0, bytes_of(room.save_rules().value())}}),
            join({{0, bytes_of(library_tour)}})};
}

/// The second piece, if there is one, stands in for the `state` that a server has sent.
bool run_movement(ByteView input) {
    const std::vector<Piece> pieces = split(input);
    if (pieces.empty()) return false;
    Result<Room> room =
        Room::create({.scene = std::make_shared<Scene>(scripted_scene(as_text(pieces[0].bytes)))});
    if (!room) return false;
    const BodyId body = room->player(room->join({.subject = "ada"}).value())->bodies.at(0);
    if (pieces.size() > 1) {
        (void)scripted::to_json(pieces[1].bytes);
        (void)room::set_script_state(room.value(), body, pieces[1].bytes);
    }
    exercise(room.value());
    return room->rules_health().errors == 0;
}

std::vector<Bytes> movement_seeds() {
    Room room = open_room(scripted_scene());
    const BodyId body = room.player(room.join({.subject = "ada"}).value())->bodies.at(0);
    exercise(room);
    const Piece script{0, bytes_of(sample_movement())};
    return {join({script}), join({script, {0, room::script_of(room, body)->memory.state}}),
            join({{0, contents_of("docs/examples/movement/grapple/move.lua")}})};
}

}  // namespace

const Target gltf{"gltf", run_gltf, gltf_seeds};
const Target movement{"movement", run_movement, movement_seeds};
const Target obj{"obj", run_obj, obj_seeds};
const Target rules{"rules", run_rules, rules_seeds};
const Target scenes{"scenes", run_scenes, scene_seeds};

}  // namespace fulcrum::fuzz
