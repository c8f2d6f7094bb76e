#include <fulcrum/control/controller.hpp>
#include <fulcrum/physics/validation.hpp>

namespace fulcrum {

Status ScriptDef::check() const {
    return base ? physics::inside("base", validate(base_of(*this))) : Status{};
}

ControllerDef base_of(const ControllerDef& def) {
    const auto* script = std::get_if<ScriptDef>(&def);
    if (!script || !script->base) return def;
    return std::visit([](const auto& kind) { return ControllerDef(kind); }, *script->base);
}

}  // namespace fulcrum
