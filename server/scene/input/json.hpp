// The words in which the readers of scenes and of glTF are written.
#pragma once

#include <fulcrum/json/fields.hpp>

namespace fulcrum::scene {

using json::as_bool, json::as_direction, json::as_float, json::as_json, json::as_non_negative,
    json::as_point, json::as_positive, json::as_rotation, json::as_text, json::as_vector,
    json::Document, json::Fields, json::integer_within, json::Kind, json::list_of,
    json::number_within, json::parse_json, json::read_numbers, json::refuse_within, json::Value,
    json::whole, json::within, json::word_among, json::word_for;

}  // namespace fulcrum::scene
