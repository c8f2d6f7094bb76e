#pragma once

#include <string>
#include <string_view>

#include <termios.h>

namespace fulcrum::terminal {

/// Takes over the terminal, and gives it back as it was.
class Screen {
public:
    struct Size {
        int columns = 80, rows = 24;
    };

    /// Whether both standard input and output are a terminal.
    static bool is_available();

    Screen();
    ~Screen();
    Screen(const Screen&) = delete;
    Screen& operator=(const Screen&) = delete;

    [[nodiscard]] static Size size();
    /// The keys pressed since the last call. The arrows come as w, a, s and d.
    [[nodiscard]] static std::string read_keys();
    /// Redraws from the top left, unless nothing has changed.
    void show(const std::string& frame);

private:
    termios saved_{};
    std::string shown_;
};

}  // namespace fulcrum::terminal
