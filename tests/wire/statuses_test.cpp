#include <fulcrum/wire/statuses.hpp>

#include <cmath>

#include "tests/support/catch.hpp"

namespace fulcrum::wire {

TEST_CASE("a status has the bytes that the protocol's manual gives", "[statuses]") {
    Bytes bytes;
    append_status(bytes, 300, {.grounded = true, .stunned = true});
    append_status(bytes, 5, {.wheels = {{true, -32, 1.5707964f, 0.125f}}});
    CHECK(bytes == Bytes{0xac, 0x02, 9, 5, 16, 1, 0x11, 0xff, 0x81, 0x7f});

    for (const std::size_t size : {1U, 2U, 4U, 5U, 6U, 7U, 8U, 9U}) {
        ByteReader in(ByteView(bytes).first(size));
        if (size > 3) REQUIRE(read_status(in).value().index == 300);
        CHECK_FALSE(read_status(in));
    }
}

TEST_CASE("the wheels of a toy and of a giant arrive to within 1%", "[statuses]") {
    const float size = GENERATE(0.05f, 0.3f, 7.0f, 100.0f);
    const WheelState sent{false, 900 / size, -0.4f, size};
    Bytes bytes;
    append_status(bytes, 0, {.wheels = {{}, sent}});
    ByteReader in(bytes);
    const WheelState got = read_status(in).value().status.wheels.at(1);
    CHECK(std::abs(got.spin / sent.spin - 1) < 0.01f);
    CHECK(std::abs(got.travel / sent.travel - 1) < 0.01f);
    CHECK(std::abs(got.steering - sent.steering) < 0.01f);
}

}  // namespace fulcrum::wire
