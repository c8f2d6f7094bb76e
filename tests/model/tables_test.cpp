// Each test walks the tables, so a new row, command, event or controller is covered as it is added.
#include <fulcrum/physics/validation.hpp>
#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/inputs.hpp>

#include "room/storage/command_tables.hpp"
#include "tests/support/catch.hpp"

namespace fulcrum::model {
namespace {

template <class T>
concept Variant = requires { std::variant_size<T>::value; };

struct Anything {
    template <class T>
    operator T&() const {
        std::abort();
    }
};

template <class T, std::size_t... Index>
constexpr bool takes(std::index_sequence<Index...> /*members*/) {
    return requires { T{(void(Index), Anything{})...}; };
}

/// Calls `visit` with the `std::type_identity` of each plain struct in `T` that has a table.
template <class T, class Visit>
void for_each_table(const Visit& visit) {
    if constexpr (Optional<T> || List<T>) {
        for_each_table<typename T::value_type>(visit);
    } else if constexpr (Variant<T>) {
        for_each_type<T>(
            [&]<class Kind>(std::type_identity<Kind>) { for_each_table<Kind>(visit); });
    } else if constexpr (Described<T> && std::is_aggregate_v<T>) {
        visit(std::type_identity<T>{});
        for_each_field<T>(
            [&]<class Row>(const Row&) { for_each_table<typename Row::Type>(visit); });
    }
}

/// Gives it, and all that is in it, another value within its range. No two numbers change alike.
template <class T>
void change(T& value, Range range, int& count) {
    if constexpr (Optional<T>) {
        change(value.emplace(), range, count);
    } else if constexpr (Described<T> && std::is_aggregate_v<T>) {
        for_each_field<T>([&](const auto& row) { change(value.*row.member, row.range, count); });
    } else if constexpr (List<T>) {
        for (auto& item : value) change(item, {}, count);
    } else if constexpr (std::is_same_v<T, bool>) {
        value = !value;
    } else if constexpr (std::is_enum_v<T>) {
        value = static_cast<T>(value == T{1} ? 0 : 1);
    } else if constexpr (std::is_arithmetic_v<T>) {
        const double step = std::is_integral_v<T> ? 1 + ++count % 3 : ++count / 1024.0;
        const double from = std::isinf(static_cast<double>(value)) ? 7 : value;
        value =
            static_cast<T>(from + step <= std::min<double>(range.max, std::numeric_limits<T>::max())
                               ? from + step
                               : from - step);
    } else if constexpr (std::is_same_v<T, Vec3> || std::is_same_v<T, DVec3>) {
        for (int axis = 0; axis < 3; ++axis) change(value[axis], range, count);
    } else if constexpr (std::is_same_v<T, BodyId> || std::is_same_v<T, JointId>) {
        value = {static_cast<std::uint32_t>(++count), 5};
    } else if constexpr (std::is_same_v<T, Quat>) {
        value = {0, 1, 0, 0};
    } else if constexpr (std::is_same_v<T, AxisLocks>) {
        value = {true, ++count % 2 == 0, false};
    } else if constexpr (std::is_same_v<T, std::string>) {
        value = std::to_string(++count);
    } else if constexpr (Variant<T>) {
        std::visit([&](auto& kind) { change(kind, {}, count); }, value);
    }
}

template <class T>
T changed(T value = {}, Range range = {}) {
    int count = 0;
    change(value, range, count);
    return value;
}

/// Leaves out what is neither a key nor stored, and what has no table and no `==`.
template <class T>
bool same(const T& a, const T& b) {
    if constexpr (Optional<T>) {
        return a && b ? same(*a, *b) : !a && !b;
    } else if constexpr (Described<T>) {
        bool all = true;
        for_each_field<T>([&]<class Row>(const Row& row) {
            if ((Row::is(no_key) && Row::is(no_slot) && !Variant<typename Row::Type>) ||
                same(a.*row.member, b.*row.member))
                return;
            UNSCOPED_INFO(fields<T>.name << '.' << row.name << " differs");
            all = false;
        });
        return all;
    } else if constexpr (List<T>) {
        return std::ranges::equal(a, b, same<typename T::value_type>);
    } else if constexpr (Variant<T>) {
        return a.index() == b.index() &&
               std::visit(
                   [&]<class Kind>(const Kind& kind) { return same(kind, std::get<Kind>(b)); }, a);
    } else {
        return a == b;
    }
}

/// Calls `check` with each of the variant's types, at its defaults and changed.
template <class Kinds, class Check>
void for_each_sample(const Check& check) {
    for_each_type<Kinds>([&]<class Kind>(std::type_identity<Kind>) {
        CAPTURE(fields<Kind>.name);
        if constexpr (!std::is_same_v<Kind, command::SetProperty>) check(Kinds(Kind{}));
        check(Kinds(changed<Kind>()));
    });
}

template <class Table>
const Table& finished(wire::Builder& out, wire::Offset<Table> table) {
    out.Finish(table);
    flatbuffers::Verifier verifier(out.GetBufferPointer(), out.GetSize());
    REQUIRE(verifier.VerifyBuffer<Table>(nullptr));
    return *flatbuffers::GetRoot<Table>(out.GetBufferPointer());
}

TEST_CASE("every member has a row, and every default is in its range") {
    for_each_table<std::variant<Scene, Command, Happening, SpawnOptions, Material>>(
        []<class T>(std::type_identity<T>) {
            CAPTURE(fields<T>.name);
            CHECK(takes<T>(std::make_index_sequence<row_count<T>>{}));
            CHECK(!takes<T>(std::make_index_sequence<row_count<T> + 1>{}));
            CHECK(physics::check_fields(T{}));
        });
}

TEST_CASE("a world gives back each field of a body") {
    for_each_field<BodyDef>([](const auto& row) {
        CAPTURE(row.name);
        BodyDef def;
        def.*row.member = changed(def.*row.member, row.range);
        def.sensor |= def.is_zone();
        if (def.gravity) def.gravity->acceleration.reset();
        World world;
        const BodyId id = world.create_body(def).value();
        CHECK(same(world.body_def(id).value().*row.member, def.*row.member));
    });
}

TEST_CASE("the engine takes a shape's sizes up to the ends of their ranges, and no further") {
    for_each_table<Shape>([]<class Kind>(std::type_identity<Kind>) {
        for_each_field<Kind>([]<class Row>(const Row& row) {
            CAPTURE(fields<Kind>.name, row.name);
            const auto takes_size = [&](double size) {
                Kind shape;
                if constexpr (std::is_same_v<typename Row::Type, Vec3>) {
                    (shape.*row.member).y = static_cast<float>(size);
                } else {
                    shape.*row.member = static_cast<float>(size);
                }
                return static_cast<bool>(validate(shape));
            };
            if (!row.range.is_bounded()) return;
            CHECK((takes_size(row.range.min) && takes_size(row.range.max)));
            CHECK(!takes_size(row.range.min - 1e-6));
            CHECK(!takes_size(row.range.max + 1));
        });
    });
}

TEST_CASE("worlds, bodies, joints, controllers and events cross the wire whole") {
    wire::Builder out;
    const auto sent = [&](const auto& value, auto... more) -> auto& {
        out.Clear();
        return finished(out, wire::write(out, value, more...));
    };
    for (const WorldDef& def : {WorldDef{}, changed<WorldDef>()})
        CHECK(same(wire::read(sent(def)), def));
    for (const BodyDef& def : {BodyDef{}, changed<BodyDef>()}) {
        const fb::BodyDef& in = sent(def, 77U);
        CHECK(in.shape() == 77);
        CHECK(same(wire::read(in, def.shape).value(), def));
    }
    for_each_sample<JointKind>([&](const JointKind& kind) {
        for (JointDef def : {JointDef{}, changed<JointDef>()}) {
            def.kind = kind;
            CHECK(same(wire::read(sent(def)).value(), def));
        }
    });
    for_each_sample<ControllerDef>(
        [&](const ControllerDef& def) { CHECK(same(wire::read(&sent(def)).value(), def)); });
    for_each_sample<Happening>([&](const Happening& what) {
        CHECK(same(wire::read(sent(RoomEvent{9, what}), 0).value().what, what));
    });

    const BodyDef zeros =
        wire::read(sent(BodyDef{.velocity = {0, -0.0f, 0}, .restitution = -0.0f}, 0U), {}).value();
    CHECK((std::signbit(zeros.velocity.y) && std::signbit(zeros.restitution)));
}

TEST_CASE("every command is recorded whole") {
    for_each_sample<Command>([](const Command& command) {
        storage::TableWriter writer;
        const std::vector entries{storage::write_command(writer, {1, 2, command, {}})};
        const auto shapes = writer.new_shapes();
        const auto list = writer.out.CreateVector(entries);
        const char* identifier = fb::stored::StretchIdentifier();
        const Bytes part =
            writer.finish(fb::stored::CreateStretch(writer.out, 0, 1, 1, shapes, list), identifier);

        storage::KnownShapes known;
        storage::TableReader reader(part, known);
        const auto& stretch = reader.root<fb::stored::Stretch>(identifier);
        reader.take_shapes(stretch.shapes());
        CHECK(same(storage::read_command(reader, *stretch.entries()->Get(0)).command, command));
    });
}

}  // namespace
}  // namespace fulcrum::model
