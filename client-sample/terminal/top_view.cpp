#include "client-sample/terminal/top_view.hpp"

#include <algorithm>
#include <array>
#include <vector>

namespace fulcrum::terminal {
namespace {

/// Of the terminal's 256.
enum class Colour : std::uint8_t {
    none = 0,
    scenery = 238,
    asleep = 245,
    awake = 214,
    other_player = 39,
    own = 46,
};

Colour colour_of(const ClientBody& body, PlayerId player) {
    if (body.owner != no_player) return body.owner == player ? Colour::own : Colour::other_player;
    if (body.type == BodyType::static_) return Colour::scenery;
    return body.latest.asleep ? Colour::asleep : Colour::awake;
}

/// A shape's outline from above, as the polygon that its bounds make when seen from several sides.
class Outline {
public:
    Outline(const Shape& shape, Quat rotation) {
        for (std::size_t n = 0; n < turns; ++n) {
            turns_[n] = from_axis_angle({0, 1, 0}, pi / 2 * static_cast<float>(n) / turns);
            bounds_[n] = shape_bounds(shape, turns_[n] * rotation);
        }
    }

    [[nodiscard]] const Aabb& bounds() const { return bounds_[0]; }

    [[nodiscard]] bool covers(Vec3 point) const {
        for (std::size_t n = 0; n < turns; ++n) {
            const Vec3 p = rotate(turns_[n], point);
            const auto& [min, max] = bounds_[n];
            if (std::max({min.x - p.x, p.x - max.x, min.z - p.z, p.z - max.z}) > 0) return false;
        }
        return true;
    }

private:
    static constexpr std::size_t turns = 6;
    std::array<Quat, turns> turns_;
    std::array<Aabb, turns> bounds_;
};

class Canvas {
public:
    Canvas(const Camera& camera, int width, int height)
        : pixel_(camera.pixel),
          width_(width),
          height_(height),
          pixels_(static_cast<std::size_t>(width) * static_cast<std::size_t>(height)) {
        // The camera moves by whole pixels, so that what stands still does not shimmer.
        corner_ = DVec3{std::round(camera.centre.x / pixel_ - width / 2.0), 0,
                        std::round(camera.centre.z / pixel_ - height / 2.0)} *
                  pixel_;
    }

    void draw(const Shape& shape, const Pose& pose, Colour colour) {
        if (std::holds_alternative<Plane>(shape)) return;
        if (const auto* compound = std::get_if<Compound>(&shape)) {
            for (const Collider& child : compound->children()) {
                draw(child.shape,
                     {pose.position + widen(rotate(pose.rotation, child.position)),
                      pose.rotation * child.rotation},
                     colour);
            }
            return;
        }
        const Outline outline(shape, pose.rotation);
        const DVec3 origin = pose.position - corner_;
        const DVec3 min = (origin + widen(outline.bounds().min)) / pixel_;
        const DVec3 max = (origin + widen(outline.bounds().max)) / pixel_;
        const auto within = [](double at, int size) {
            return static_cast<int>(std::clamp<double>(std::floor(at), 0, size));
        };
        for (int y = within(min.z, height_); y < within(max.z + 1, height_); ++y) {
            for (int x = within(min.x, width_); x < within(max.x + 1, width_); ++x) {
                const DVec3 point = DVec3{x + 0.5, 0, y + 0.5} * pixel_ - origin;
                // The pixel that holds its middle is always drawn, so that nothing is too small.
                const bool holds_middle =
                    x == std::floor((min.x + max.x) / 2) && y == std::floor((min.z + max.z) / 2);
                if (holds_middle || outline.covers(narrow(point))) at(x, y) = colour;
            }
        }
    }

    std::string text() {
        std::string out;
        for (int y = 0; y + 1 < height_; y += 2) {
            std::pair pen{Colour::none, Colour::none};
            for (int x = 0; x < width_; ++x) append_cell(out, pen, at(x, y), at(x, y + 1));
            out += "\x1b[0m\n";
        }
        return out;
    }

private:
    Colour& at(int x, int y) {
        return pixels_[static_cast<std::size_t>(y) * static_cast<std::size_t>(width_) +
                       static_cast<std::size_t>(x)];
    }

    /// `pen` is the foreground and background that are set.
    static void append_cell(std::string& out, std::pair<Colour, Colour>& pen, Colour top,
                            Colour bottom) {
        const bool has_top = top != Colour::none, has_bottom = bottom != Colour::none;
        const Colour front = has_top ? top : (has_bottom ? bottom : pen.first);
        const Colour back = has_top && bottom != top ? bottom : Colour::none;
        const auto number = [](Colour colour) { return std::to_string(static_cast<int>(colour)); };
        if (front != pen.first) out += "\x1b[38;5;" + number(front) + "m";
        if (back != pen.second)
            out += back == Colour::none ? "\x1b[49m" : "\x1b[48;5;" + number(back) + "m";
        pen = {front, back};
        if (has_top) {
            out += top == bottom ? "█" : "▀";
        } else {
            out += has_bottom ? "▄" : " ";
        }
    }

    double pixel_;
    int width_, height_;
    std::vector<Colour> pixels_;
    DVec3 corner_;
};

}  // namespace

std::string draw_top_view(const Client& client, const Camera& camera, int columns, int rows) {
    Canvas canvas(camera, columns, 2 * rows);
    for (const Colour layer :
         {Colour::scenery, Colour::asleep, Colour::awake, Colour::other_player, Colour::own}) {
        for (const ClientBody& body : client.bodies()) {
            if (body.shape && !body.sensor && colour_of(body, client.room().player) == layer) {
                canvas.draw(*body.shape, body.pose, layer);
            }
        }
    }
    return canvas.text();
}

}  // namespace fulcrum::terminal
