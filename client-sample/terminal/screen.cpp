#include "client-sample/terminal/screen.hpp"

#include <array>
#include <cctype>
#include <iostream>

#include <sys/ioctl.h>
#include <unistd.h>

namespace fulcrum::terminal {

bool Screen::is_available() {
    return isatty(STDIN_FILENO) != 0 && isatty(STDOUT_FILENO) != 0;
}

Screen::Screen() {
    tcgetattr(STDIN_FILENO, &saved_);
    termios raw = saved_;
    raw.c_lflag &= ~static_cast<tcflag_t>(ICANON | ECHO);
    raw.c_cc[VMIN] = raw.c_cc[VTIME] = 0;
    raw.c_cc[VSUSP] = _POSIX_VDISABLE;
    tcsetattr(STDIN_FILENO, TCSANOW, &raw);
    // The alternate screen, no cursor, and no wrapping.
    std::cout << "\x1b[?1049h\x1b[?25l\x1b[?7l" << std::flush;
}

Screen::~Screen() {
    std::cout << "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l" << std::flush;
    tcsetattr(STDIN_FILENO, TCSAFLUSH, &saved_);
}

Screen::Size Screen::size() {
    winsize window{};
    if (ioctl(STDOUT_FILENO, TIOCGWINSZ, &window) != 0 || window.ws_col == 0) return {};
    return {window.ws_col, window.ws_row};
}

std::string Screen::read_keys() {
    std::array<char, 256> buffer{};
    const ssize_t count = read(STDIN_FILENO, buffer.data(), buffer.size());
    std::string_view rest(buffer.data(), count > 0 ? static_cast<std::size_t>(count) : 0);
    std::string keys;
    while (!rest.empty()) {
        std::size_t length = 1;
        if (rest.starts_with("\x1b[") || rest.starts_with("\x1bO")) {
            // An escape sequence ends at its first byte from '@' on.
            for (length = 3; length < rest.size() && rest[length - 1] < '@';) ++length;
            length = std::min(length, rest.size());
            const std::size_t arrow = std::string_view("ABCD").find(rest[length - 1]);
            if (arrow != std::string_view::npos) keys += "wsda"[arrow];
        } else {
            keys += static_cast<char>(std::tolower(static_cast<unsigned char>(rest[0])));
        }
        rest.remove_prefix(length);
    }
    return keys;
}

void Screen::show(const std::string& frame) {
    if (frame == shown_) return;
    shown_ = frame;
    std::cout << "\x1b[H" << frame << "\x1b[J" << std::flush;
}

}  // namespace fulcrum::terminal
