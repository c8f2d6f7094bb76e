#include <bit>
#include <random>
#include <set>

#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/inputs.hpp>
#include <fulcrum/wire/message.hpp>
#include <fulcrum/wire/shapes.hpp>

#include "tests/support/catch.hpp"

namespace fulcrum::wire {
namespace {

std::vector<Shape> every_shape() {
    const std::vector<Vec3> corners{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const Hull hull = Hull::create({corners, {{0, 2, 1}, {0, 1, 3}, {0, 3, 2}, {1, 2, 3}}}).value();
    return {Sphere{2},
            Box{{1, 2, 3}},
            Capsule{1, 2},
            Cylinder{1, 2},
            Plane{{1, 0, 0}, 4},
            hull,
            Mesh::create({corners, {{0, 2, 1}, {0, 1, 3}}}).value(),
            HeightField::create({2, 3, 1, 2, {0, 1, 2, 3, 4, 5}}).value(),
            Mesh::create({corners, {{0, 2, 1}, {0, 1, 3}}, {{"ice"}, {"tar"}}, {0, 1}}).value(),
            Mesh::create({corners, {{0, 2, 1}, {0, 1, 3}}, {{"ice"}, {"tar"}}, {1, 0}}).value(),
            HeightField::create({2, 3, 1, 2, {0, 1, 2, 3, 4, 5}, {{"ice"}}, {0, 0}}).value(),
            Compound::create({{hull, {1, 0, 0}, {}, Material{0.1f, 0.2f, Combine::min}},
                              {Sphere{1}, {}, {}, {}, Filter{2, 4}}})
                .value()};
}

TEST_CASE("every shape comes back as it went, under a hash of its own") {
    std::set<std::uint64_t> hashes;
    for (const Shape& shape : every_shape()) {
        CAPTURE(shape.index());
        const EncodedShape encoded = encode_shape(shape);
        const Shape decoded = decode_shape(encoded.bytes).value();
        CHECK(decoded.index() == shape.index());
        CHECK(shape_bounds(decoded).min == shape_bounds(shape).min);
        CHECK(shape_bounds(decoded).max == shape_bounds(shape).max);
        CHECK(shape_mass(decoded).volume == shape_mass(shape).volume);
        CHECK(hashes.insert(encoded.hash).second);
    }
    for (const Shape& again : every_shape()) CHECK(hashes.contains(encode_shape(again).hash));
}

TEST_CASE("a compound's children keep their materials") {
    const Material material{0.1f, 0.2f, Combine::min, Combine::max};
    const Shape sent = Compound::create({{Box{}, {1, 0, 0}, {}, material}, {Sphere{}}}).value();
    const Shape received = decode_shape(encode_shape(sent).bytes).value();
    CHECK(std::get<Compound>(received).children()[0].material == material);
    CHECK_FALSE(std::get<Compound>(received).children()[1].material);
}

TEST_CASE("triangles, cells and children keep their materials and their names") {
    const std::vector<SurfaceMaterial> materials{
        {"ice", Material{0.1f, 0.2f, Combine::min, Combine::max}}, {"moss"}};
    const Mesh mesh =
        Mesh::create({{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, {{0, 1, 2}}, materials, {1}}).value();
    const HeightField field =
        HeightField::create({2, 3, 1, 1, {0, 0, 0, 0, 0, 0}, materials, {1, 0}}).value();
    const Shape sent =
        Compound::create({{.shape = mesh, .material_name = "oak", .name = "roof"}, {field}})
            .value();
    const Shape received = decode_shape(encode_shape(sent).bytes).value();
    const auto children = std::get<Compound>(received).children();
    CHECK((children[0].material_name == "oak" && children[0].name == "roof"));
    CHECK(std::get<Mesh>(children[0].shape).def().materials == materials);
    CHECK(std::get<Mesh>(children[0].shape).def().triangle_materials ==
          mesh.def().triangle_materials);
    CHECK(std::get<HeightField>(children[1].shape).def().materials == materials);
    CHECK(std::get<HeightField>(children[1].shape).def().cell_materials ==
          field.def().cell_materials);
}

TEST_CASE("a damaged shape is refused, or is a valid shape") {
    std::mt19937 random(1);
    int refused = 0, invalid = 0;
    for (const Shape& shape : every_shape()) {
        for (int trial = 0; trial < 500; ++trial) {
            Bytes bytes = encode_shape(shape).bytes;
            bytes[random() % bytes.size()] = static_cast<std::uint8_t>(random());
            const Result<Shape> decoded = decode_shape(bytes);
            refused += decoded ? 0 : 1;
            invalid += decoded && !validate(decoded.value()) ? 1 : 0;
        }
    }
    CHECK(refused > 1000);
    CHECK(invalid == 0);
}

TEST_CASE("inputs come back as they went, across the wrap of the tick") {
    constexpr std::uint64_t wrap = std::uint64_t{1} << 32;
    const Input input{{1, -2, 3, -4, 5, -6}, 7, {1, 2, 3}, {4, 5, 6}, Frame::body};
    const Push push{{7, 8, 9}, ForceMode::impulse, Frame::body, false, DVec3{}};
    const InputBatch sent{
        9,    wrap + 1,         {{wrap - 1, {3, 4}, input}}, {{5, wrap, 6, {}, push}},
        2.5f, {{70'000, 1.25f}}};

    // A stream's writer may have aligned the message with its size prefix, or without.
    Builder builder;
    const bool with_prefix = GENERATE(false, true);
    const auto message =
        fb::CreateMessage(builder, fb::Content::Inputs, write(builder, sent, {}).Union());
    with_prefix ? fb::FinishSizePrefixedMessageBuffer(builder, message)
                : fb::FinishMessageBuffer(builder, message);
    const Bytes bytes(builder.GetBufferPointer() + (with_prefix ? 4 : 0),
                      builder.GetBufferPointer() + builder.GetSize());

    Bytes scratch;
    const auto* inputs = open_from_client({bytes}, scratch).as<fb::Inputs>();
    REQUIRE(inputs != nullptr);
    InputBatch got;
    REQUIRE(read(*inputs, wrap - 3, got));
    CHECK(got.tick == sent.tick);
    CHECK(got.view_lag == sent.view_lag);
    CHECK(got.predicted.at(0).index == 70'000);
    CHECK(std::abs(got.predicted.at(0).view_lag - 1.25f) < sent.view_lag / 500);
    CHECK(got.held.at(0).tick == wrap - 1);
    CHECK(got.held.at(0).body == BodyId{3, 4});
    CHECK(got.held.at(0).input == input);
    CHECK(got.pushes.at(0).ticks == 6);
    CHECK(got.pushes.at(0).push.point == DVec3{});
    CHECK(got.pushes.at(0).push.mode == push.mode);
}

TEST_CASE("a message whose tables share one long string is refused", "[wire]") {
    const auto opens = [](std::size_t copies) {
        Builder out;
        const auto event =
            fb::CreateEvent(out, 0, fb::Happening::Custom,
                            write(out, CustomMessage{std::string(9000, 'x')}).Union());
        const auto events = out.CreateVector(std::vector(copies, event));
        return static_cast<bool>(
            open_from_server({finish(out, fb::CreateUpdate(out, 0, 0, 0, 0, events))}));
    };
    CHECK(opens(1));
    CHECK_FALSE(opens(2));
}

/// Its definition, as the other end reads it.
template <class Def>
Def sent_over(const Def& def) {
    Builder builder;
    builder.Finish(write(builder, ControllerDef(def)));
    return std::get<Def>(
        read(flatbuffers::GetRoot<fb::Controller>(builder.GetBufferPointer())).value());
}

TEST_CASE("every setting of a controller survives the wire", "[wire]") {
    const ShipDef ship{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}, 10, 11, false};
    const CharacterDef character{2, 3, 4, 5, 6, 7, 8, 1, 9};
    const CarDef car{{{{1, 2, 3}, true, false}}, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
    const auto fields_of_ship = [](const ShipDef& d) {
        return std::tuple(d.max_force, d.max_torque, d.max_spin, d.max_speed, d.response,
                          d.stabiliser);
    };
    const auto fields_of_car = [](const CarDef& d) {
        const Wheel wheel = d.wheels.at(0);
        return std::tuple(wheel.position, wheel.steers, wheel.drives, d.wheel_radius,
                          d.suspension_travel, d.suspension_frequency, d.suspension_damping, d.grip,
                          d.acceleration, d.braking, d.boost, d.max_speed, d.turn_radius);
    };
    CHECK(fields_of_ship(sent_over(ship)) == fields_of_ship(ship));
    model::for_each_field<CharacterDef>(
        [&](const auto& row) { CHECK(sent_over(character).*row.member == character.*row.member); });
    CHECK(fields_of_car(sent_over(car)) == fields_of_car(car));
}

}  // namespace
}  // namespace fulcrum::wire
