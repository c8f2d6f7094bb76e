// The commands that a script gives just as their tables have them.
#include "room/lua/bindings/arguments.hpp"

namespace fulcrum::lua {
namespace {

template <class C>
constexpr Handle::Kind self_kind = model::row_at<C, 0>.name == "body"    ? Handle::Kind::body
                                   : model::row_at<C, 0>.name == "joint" ? Handle::Kind::joint
                                                                         : Handle::Kind::none;

template <class C>
int give_command(lua_State* lua) {
    lua_settop(lua, model::row_count<C>);
    C command;
    int index = 0;
    model::for_each_field<C>([&]<class Row>(const Row& row) {
        const std::string key(row.name);
        if (++index == 1 && self_kind<C> != Handle::Kind::none) {
            const std::string name = "self (write " + key + ":method(), with a colon)";
            read_argument<Row>({lua, index, name.c_str()}, command.*row.member);
        } else {
            read_member({lua, index, ("the " + key).c_str()}, row, command);
        }
    });
    perform(lua, command);
    return 0;
}

}  // namespace

std::vector<Function> command_methods(Handle::Kind kind) {
    std::vector<Function> methods;
    model::for_each_type<Command>([&]<class C>(std::type_identity<C>) {
        constexpr model::Binding binding = model::binding<C>;
        if constexpr (binding.function != nullptr) {
            if (kind != self_kind<C>) return;
            methods.push_back(
                {binding.function, give_command<C>, binding.cost, model::row_count<C>});
        }
    });
    return methods;
}

}  // namespace fulcrum::lua
