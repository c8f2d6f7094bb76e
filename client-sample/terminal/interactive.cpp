#include <algorithm>
#include <array>
#include <iomanip>
#include <sstream>
#include <thread>

#include <fulcrum/base/printable.hpp>
#include <fulcrum/protocol/limits.hpp>

#include "client-sample/terminal/modes.hpp"
#include "client-sample/terminal/screen.hpp"
#include "client-sample/terminal/steering.hpp"
#include "client-sample/terminal/top_view.hpp"

namespace fulcrum::terminal {
namespace {

using namespace std::chrono_literals;

/// A terminal reports presses and their repeats, but no releases, so a press lasts this long.
constexpr Duration key_time = 300ms;
constexpr Duration frame_time = 33ms;

/// What the keys have asked for.
class Controls {
public:
    /// False for the key that quits.
    bool press(char key, Instant now, Client& client) {
        constexpr std::string_view axis_keys = "adwslj";
        if (const std::size_t n = axis_keys.find(key); n != std::string_view::npos) {
            axes_[n / 2] = {n % 2 == 0 ? -1.0f : 1.0f, now + key_time};
        }
        if (key == '+' || key == '=') camera.pixel = std::max(camera.pixel / 1.25, 0.01);
        if (key == '-') camera.pixel = std::min(camera.pixel * 1.25, 100.0);
        if (key == ']') strength = std::min(strength * 2, 1.0f);
        if (key == '[') strength = std::max(strength / 2, 1.0f / 256);
        if (key == ' ') jump(client), space_until_ = now + key_time;
        return key != 'q' && key != '\x1b';
    }

    void apply(Instant now, Client& client) {
        const auto axis = [&](std::size_t n) { return now < axes_[n].until ? axes_[n].value : 0; };
        const Vec3 heading{axis(0), 0, axis(1)};
        if (const ClientBody* body = client.own_body()) {
            Input input = steer(*body, heading * strength, axis(2) * strength);
            if (now < space_until_) input.buttons = button::jump | button::brake;
            client.set_input(input);
            camera.centre = body->pose.position;
        } else if (heading != Vec3{}) {
            camera.centre += widen(heading) * camera.pixel;
            client.set_focus(camera.centre);
        }
        if (const ClientBody* body = client.spectated_body()) camera.centre = body->pose.position;
    }

    Camera camera;
    float strength = 0.5f;  ///< The share of the controller's limits that a key asks for.

private:
    struct Held {
        float value = 0;
        Instant until{};
    };

    void jump(Client& client) const {
        const ClientBody* body = client.own_body();
        if (!body || !body->controller) return;
        if (const auto* direct = std::get_if<DirectDef>(&*body->controller)) {
            // It is refused only while the server has long been silent.
            (void)client.push({{0, direct->max_impulse * strength, 0}, ForceMode::impulse});
        }
    }

    std::array<Held, 3> axes_{};  ///< x, z and turn
    Instant space_until_{};
};

std::string status_line(const Client& client, const ClientDef& def) {
    if (client.state() == ClientState::connecting) return "connecting to " + def.address;
    if (const Closure* closure = client.closure()) return "reconnecting: " + closure->message();

    const ClientStats stats = client.stats();
    std::ostringstream line;
    line << std::fixed << std::setprecision(1)
         << printable(client.room().name, protocol::max_name_size) << " | "
         << client.players().size() << " here | " << client.bodies().size() << " bodies | "
         << std::chrono::round<std::chrono::milliseconds>(stats.link.round_trip).count() << " ms, "
         << std::lround(stats.snapshot_loss * 100) << "% lost, " << stats.link.receive_rate / 1000
         << " kB/s";
    if (const PredictionStats& prediction = stats.prediction; prediction.active) {
        line << " | " << prediction.bodies << " predicted, " << prediction.corrections
             << " corrections, last " << prediction.last_correction * 1000 << " mm";
    }
    if (const ClientBody* body = client.own_body()) {
        line << " | " << body->pose.position.x << ", " << body->pose.position.z << " | "
             << length(body->latest.velocity) << " m/s";
    }
    return line.str();
}

std::string warning(std::optional<Instant> closing_at) {
    if (!closing_at) return "";
    const auto left =
        std::chrono::ceil<std::chrono::seconds>(*closing_at - std::chrono::steady_clock::now());
    return "the server closes within " + std::to_string(std::max(left, 0s).count()) + " s | ";
}

/// Reads the events, of which only a warning that the server will close is shown.
void read_events(Client& client, Instant now, std::optional<Instant>& closing_at) {
    while (const std::optional<ClientEvent> event = client.poll_event()) {
        if (std::holds_alternative<Joined>(*event)) closing_at.reset();
        const auto* told = std::get_if<RoomEvent>(&*event);
        const auto* draining = told ? std::get_if<Draining>(&told->what) : nullptr;
        if (draining && draining->seconds >= 0 && draining->seconds < 1e6f) {
            closing_at = now + std::chrono::seconds(std::lround(draining->seconds));
        }
    }
}

std::string help_line(const Client& client, const Controls& controls) {
    if (!client.own_body()) return "arrows or WASD look around | + - zoom | Q quit";
    return "arrows/WASD push | space jump | J L spin | [ ] power " +
           std::to_string(std::lround(controls.strength * 100)) + "% | + - zoom | Q quit";
}

std::string draw_frame(const Client& client, const ClientDef& def, const Controls& controls,
                       std::optional<Instant> closing_at) {
    const Screen::Size size = Screen::size();
    const auto bar = [&](std::string text) {
        const auto width = static_cast<std::size_t>(size.columns);
        text = printable(text, width);
        text.resize(width, ' ');
        return "\x1b[7m" + text + "\x1b[0m";
    };
    return bar(warning(closing_at) + status_line(client, def)) + "\n" +
           draw_top_view(client, controls.camera, size.columns, std::max(size.rows - 2, 0)) +
           bar(help_line(client, controls));
}

/// Returns when the player quits or the connection ends.
void play(Client& client, const ClientDef& def, Interrupt& interrupted) {
    Screen screen;
    Controls controls;
    Instant next_frame{};
    std::optional<Instant> closing_at;
    while (!interrupted && client.state() != ClientState::closed) {
        const Instant now = std::chrono::steady_clock::now();
        for (const char key : Screen::read_keys()) {
            if (!controls.press(key, now, client)) return;
        }
        controls.apply(now, client);
        client.update();
        read_events(client, now, closing_at);
        if (now >= next_frame) {
            screen.show(draw_frame(client, def, controls, closing_at));
            next_frame = now + frame_time;
        }
        std::this_thread::sleep_until(now + 8ms);
    }
}

}  // namespace

int run_interactive(const ClientDef& def, Interrupt& interrupted) {
    if (!Screen::is_available()) {
        return fail(exit_usage, "playing with keys needs a terminal; --ticks N runs a script");
    }
    Result<Client> connected = Client::connect(def);
    if (!connected) return fail(exit_cut_off, connected.error().message());
    Client& client = connected.value();
    play(client, def, interrupted);
    if (client.state() == ClientState::closed)
        return fail(exit_cut_off, client.closure()->message());
    client.leave();
    return 0;
}

}  // namespace fulcrum::terminal
