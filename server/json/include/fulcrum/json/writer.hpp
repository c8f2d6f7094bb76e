// Writes values in the scene format's JSON, straight into text.
#pragma once

#include <string>
#include <string_view>

#include <fulcrum/physics/body.hpp>

namespace fulcrum {

/// The shortest digits that read back as the same number; null for one that is not finite.
void append_json(std::string& out, float number);
void append_json(std::string& out, double number);
void append_json(std::string& out, std::string_view text);
void append_json(std::string& out, Vec3 vector);
void append_json(std::string& out, const DVec3& vector);
void append_json(std::string& out, Quat rotation);

/// The members, without braces, that `fulcrum simulate` prints for a body.
void append_body_members(std::string& out, std::string_view name, const BodyState& state);

}  // namespace fulcrum
