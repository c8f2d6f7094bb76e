// The commands that a request gives just as their tables have them.
#include <fulcrum/json/tables.hpp>

#include "host/api/call.hpp"

namespace fulcrum::host::api {
namespace {

template <class C>
C read_command(const Call& call, const Room& room) {
    C command;
    Fields fields(call.json());
    const auto read_own = [&]<class T>(Value value, T& out)
        requires std::is_same_v<T, BodyId> || std::is_same_v<T, std::optional<ControllerDef>>
    {
        if constexpr (std::is_same_v<T, BodyId>) {
            out = body_in(room, value);
        } else {
            read_controller(value, out);
        }
    };
    model::for_each_field<C>([&]<class Row>(const Row& row) {
        if constexpr (std::is_same_v<typename Row::Type, JointId>) {
            command.*row.member = joint_at(room, call);
        } else {
            if constexpr (std::is_same_v<typename Row::Type, BodyId>) {
                if (row.name == "body") return void(command.*row.member = body_at(room, call));
            }
            json::read_field(fields, row, command, read_own);
        }
    });
    if (std::string_view(model::binding<C>.method) != "DELETE") fields.finish();
    return command;
}

template <class C>
Work give_command(const Call& call) {
    return [&call](const Visit& visit) {
        or_refuse(visit.room.apply(read_command<C>(call, visit.room)));
        return no_content();
    };
}

}  // namespace

std::span<const Operation> command_operations() {
    static const std::vector<Operation> bound = [] {
        std::vector<Operation> all;
        model::for_each_type<Command>([&]<class C>(std::type_identity<C>) {
            constexpr model::Binding binding = model::binding<C>;
            if constexpr (binding.path != nullptr)
                all.push_back({binding.method, binding.path, give_command<C>});
        });
        return all;
    }();
    return bound;
}

}  // namespace fulcrum::host::api
