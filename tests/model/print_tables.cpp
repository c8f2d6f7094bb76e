// Prints the field tables as JSON, for tools/describe.py.
#include <iostream>

#include <fulcrum/json/writer.hpp>
#include <fulcrum/model/commands.hpp>

namespace fulcrum::model {
namespace {

template <class T>
std::string json(const T& value) {
    std::string text;
    append_json(text, value);
    return text;
}

std::string text_or_null(const char* text) {
    return text ? json(std::string_view(text)) : "null";
}

/// Each of `items` starts with a comma.
std::string listed(const std::string& items) {
    return '[' + items.substr(items.empty() ? 0 : 1) + ']';
}

template <class T>
std::string table_of(const T& defaults = {});

std::string kind(const char* name, const std::string& by_default = "null") {
    return R"("kind":)" + text_or_null(name) + R"(,"default":)" + by_default;
}

template <class Row, class T>
std::string type_of(const T& value) {
    if constexpr (Optional<T>) {
        return type_of<Row>(typename T::value_type{}) + R"(,"optional":true)";
    } else if constexpr (std::is_same_v<T, Inertia>) {
        return kind("inertia");
    } else if constexpr (std::is_same_v<T, TierDef>) {
        return kind("object", "false") + ',' + table_of(TierDef{.enabled = true});
    } else if constexpr (std::is_same_v<T, SceneBody>) {
        return kind("other");
    } else if constexpr (Described<T>) {
        return kind("object") + ',' + table_of(value);
    } else if constexpr (List<T>) {
        return kind("list") + R"(,"item":{)" + type_of<Row>(typename T::value_type{}) + '}';
    } else if constexpr (Row::is(layer_list)) {
        return kind("layers", std::to_string(value));
    } else if constexpr (Row::is(player_id)) {
        return kind("player");
    } else if constexpr (std::is_same_v<T, bool>) {
        return kind("boolean", value ? "true" : "false");
    } else if constexpr (std::is_enum_v<T>) {
        std::string all;
        for (const std::string_view word : words<T>) all += ',' + json(word);
        const bool is_spelt = static_cast<std::size_t>(value) < words<T>.size();
        return kind("word", is_spelt ? json(word_of(value)) : "null") + R"(,"words":)" +
               listed(all);
    } else if constexpr (std::is_integral_v<T>) {
        return kind("integer", std::to_string(value)) + R"(,"largest":)" +
               std::to_string(std::numeric_limits<T>::max());
    } else if constexpr (std::is_floating_point_v<T>) {
        return kind("number", json(value));
    } else if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, DVec3>) {
        return kind(Row::is(per_axis) ? "per_axis" : "vector", json(value));
    } else if constexpr (std::is_same_v<T, Quat>) {
        return kind("rotation", json(value));
    } else if constexpr (std::is_same_v<T, std::string>) {
        return kind(Row::is(json_text) ? "json" : "text");
    } else if constexpr (std::is_same_v<T, ControllerDef>) {
        return kind("controller", json(name_of(value)));
    } else if constexpr (std::is_same_v<T, BuiltInDef>) {
        return kind("built_in_controller");
    } else {
        return kind(std::is_same_v<T, AxisLocks> ? "locks"
                    : std::is_same_v<T, Shape>   ? "shape"
                    : std::is_same_v<T, BodyId>  ? "body"
                    : std::is_same_v<T, JointId> ? "joint"
                                                 : "other");
    }
}

template <class T>
std::string rows_of(const T& defaults) {
    std::string rows;
    for_each_field<T>([&]<class Row>(const Row& row) {
        const auto flag = [](bool is_set) { return is_set ? "true" : "false"; };
        if constexpr (Row::is(inlined)) {
            rows += rows_of(defaults.*row.member);
        } else if constexpr (!Row::is(no_key)) {
            rows += R"(,{"name":)" + json(row.name) + R"(,"help":)" + text_or_null(row.help) +
                    R"(,"min":)" + json(row.range.min) + R"(,"max":)" + json(row.range.max) +
                    R"(,"required":)" + flag(Row::is(required)) + R"(,"by_hand":)" +
                    flag(Row::is(by_hand)) + R"(,"shown":)" + flag(Row::is(shown)) + ',' +
                    type_of<Row>(defaults.*row.member) + '}';
        }
    });
    return rows;
}

template <class T>
std::string table_of(const T& defaults) {
    return R"("type":)" + json(fields<T>.name) + R"(,"about":)" + text_or_null(fields<T>.help) +
           R"(,"fields":)" + listed(rows_of(defaults));
}

/// Those of a variant's or a tuple's types, but for the shapes that must be built.
template <class Types>
std::string tables_of() {
    std::string tables;
    for_each_type<Types>([&]<class T>(std::type_identity<T>) {
        if constexpr (std::is_aggregate_v<T>) tables += ",{" + table_of<T>() + '}';
    });
    return listed(tables);
}

std::string bound_commands() {
    std::string tables;
    for_each_type<Command>([&]<class C>(std::type_identity<C>) {
        constexpr Binding bound = binding<C>;
        if constexpr (bound.function != nullptr || bound.path != nullptr) {
            const bool has_options =
                fields<C>.with_rows([](auto... row) { return (row.is(inlined) || ...); });
            tables += ",{" + table_of<C>() + R"(,"function":)" + text_or_null(bound.function) +
                      R"(,"method":)" + text_or_null(bound.method) + R"(,"path":)" +
                      text_or_null(bound.path) + R"(,"has_options":)" +
                      (has_options ? "true}" : "false}");
        }
    });
    return listed(tables);
}

}  // namespace
}  // namespace fulcrum::model

int main() {
    using namespace fulcrum;  // NOLINT(google-build-using-namespace)
    using Others = std::tuple<Scene, SceneBody, SceneJoint, Material, Filter, Inertia, Spring,
                              Model, Motor, Push, SpawnOptions, ControlStatus>;
    std::cout << R"({"others":)" << model::tables_of<Others>() << R"(,"shapes":)"
              << model::tables_of<Shape>() << R"(,"joints":)" << model::tables_of<JointKind>()
              << R"(,"controllers":)" << model::tables_of<ControllerDef>() << R"(,"commands":)"
              << model::bound_commands() << "}\n";
}
