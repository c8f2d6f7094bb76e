#include <fulcrum/scene/definitions.hpp>

#include <fulcrum/base/input_error.hpp>

#include "scene/format/format.hpp"

namespace fulcrum {
namespace {

template <class Reader>
auto parse_part(std::string_view json, const char* what, const FileReader& files, Reader reader) {
    return as_result([&] {
        scene::Context context{.origin = what, .import = {files}, .reads_assets = false};
        const json::Document document = json::parse_json(std::string(json), context.origin);
        return reader(json::Value(document, 0), context);
    });
}

}  // namespace

Result<SceneBody> parse_body(std::string_view json, const FileReader& files) {
    return parse_part(json, "body", files, scene::read_body);
}

Result<Shape> parse_shape(std::string_view json, const FileReader& files) {
    return parse_part(json, "shape", files, [](json::Value value, scene::Context& context) {
        return scene::read_shape(value, {}, context);
    });
}

Result<BodyDef> parse_body_changes(std::string_view json, const BodyDef& def) {
    return parse_part(json, "body", no_files, [&](json::Value value, scene::Context& context) {
        return scene::read_body_changes(value, def, context);
    });
}

Result<SceneJoint> parse_joint(std::string_view json) {
    return parse_part(json, "joint", no_files, [](json::Value value, scene::Context&) {
        return scene::read_joint_alone(value);
    });
}

Result<JointDef> parse_joint_changes(std::string_view json, const JointDef& def) {
    return parse_part(json, "joint", no_files, [&](json::Value value, scene::Context&) {
        return scene::read_joint_changes(value, def);
    });
}

Result<ControllerDef> parse_controller(std::string_view json) {
    return parse_part(json, "controller", no_files, scene::read_controller);
}

}  // namespace fulcrum
