#include "client-sample/sdk/native/socket.hpp"

#include <algorithm>
#include <array>
#include <system_error>

#ifdef _WIN32
#undef UNICODE  // A game may define it, and gai_strerror would give wide text.
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>
#include <unistd.h>
#include <cerrno>
#endif

namespace fulcrum::client {
namespace {

#ifdef _WIN32
using Handle = SOCKET;
using Size = int;
constexpr std::array must_wait{WSAEWOULDBLOCK, WSAENOTCONN, WSAEINTR, WSAENOBUFS};

void start_sockets() {
    static const int started = [] {
        WSADATA data;
        return WSAStartup(MAKEWORD(2, 2), &data);
    }();
    (void)started;
}
int last_error() {
    return WSAGetLastError();
}
void close_socket(Handle handle) {
    closesocket(handle);
}
void never_block(Handle handle) {
    u_long on = 1;
    ioctlsocket(handle, FIONBIO, &on);
}
#else
using Handle = int;
using Size = std::size_t;
constexpr std::array must_wait{EAGAIN, EWOULDBLOCK, EINPROGRESS, ENOTCONN, EINTR, ENOBUFS};

void start_sockets() {}
int last_error() {
    return errno;
}
void close_socket(Handle handle) {
    close(handle);
}
void never_block(Handle handle) {
    fcntl(handle, F_SETFL, O_NONBLOCK);
    fcntl(handle, F_SETFD, FD_CLOEXEC);
}
#endif

#ifdef MSG_NOSIGNAL
constexpr int send_flags = MSG_NOSIGNAL;
#else
constexpr int send_flags = 0;
#endif

void set_option(Handle handle, int level, int name, int value) {
    setsockopt(handle, level, name, reinterpret_cast<const char*>(&value), sizeof value);
}

bool is_wait(int error) {
    return std::find(must_wait.begin(), must_wait.end(), error) != must_wait.end();
}

/// Why a read failed. Where a connection was refused, Windows says only that there is none yet.
int read_error([[maybe_unused]] Handle handle) {
    const int error = last_error();
#ifdef _WIN32
    int cause = 0, size = sizeof cause;
    if (error == WSAENOTCONN) {
        getsockopt(handle, SOL_SOCKET, SO_ERROR, reinterpret_cast<char*>(&cause), &size);
    }
    if (cause != 0) return cause;
#endif
    return error;
}

Result<std::size_t> outcome(int error) {
    if (is_wait(error)) return std::size_t{0};
    return Error{"", std::system_category().message(error)};
}

}  // namespace

Result<std::vector<SocketAddress>> resolve(const Endpoint& endpoint) {
    start_sockets();
    addrinfo hints{};
    hints.ai_socktype = endpoint.scheme == Scheme::udp ? SOCK_DGRAM : SOCK_STREAM;
    addrinfo* list = nullptr;
    if (const int error =
            getaddrinfo(endpoint.host.c_str(), endpoint.port.c_str(), &hints, &list)) {
        return Error{endpoint.host, gai_strerror(error)};
    }
    std::vector<SocketAddress> found;
    for (const addrinfo* item = list; item != nullptr; item = item->ai_next) {
        const auto* bytes = reinterpret_cast<const std::uint8_t*>(item->ai_addr);
        found.push_back({item->ai_family, {bytes, bytes + item->ai_addrlen}});
    }
    freeaddrinfo(list);
    return found;
}

Socket::Socket(const SocketAddress& address, bool is_stream) : is_stream_(is_stream) {
    const Handle handle = socket(address.family, is_stream ? SOCK_STREAM : SOCK_DGRAM, 0);
    handle_ = static_cast<std::intptr_t>(handle);
    if (handle_ == -1) {
        failure_ = last_error();
        return;
    }
    never_block(handle);
#ifdef SO_NOSIGPIPE
    set_option(handle, SOL_SOCKET, SO_NOSIGPIPE, 1);
#endif
    if (is_stream) {
        set_option(handle, IPPROTO_TCP, TCP_NODELAY, 1);
    } else {
        // Snapshots must outlast a slow frame.
        set_option(handle, SOL_SOCKET, SO_RCVBUF, 1 << 20);
    }
    if (connect(handle, reinterpret_cast<const sockaddr*>(address.bytes.data()),
                static_cast<socklen_t>(address.bytes.size())) != 0 &&
        !is_wait(last_error())) {
        failure_ = last_error();
    }
}

Socket::~Socket() {
    if (handle_ != -1) close_socket(static_cast<Handle>(handle_));
}

Result<std::size_t> Socket::read(std::span<std::uint8_t> buffer) {
    if (failure_ != 0) return outcome(failure_);
    const auto size = recv(static_cast<Handle>(handle_), reinterpret_cast<char*>(buffer.data()),
                           static_cast<Size>(buffer.size()), 0);
    if (size < 0) return outcome(read_error(static_cast<Handle>(handle_)));
    if (size == 0 && is_stream_) return Error{"", "the server closed the connection"};
    return static_cast<std::size_t>(size);
}

Result<std::size_t> Socket::write(ByteView bytes) {
    if (failure_ != 0) return outcome(failure_);
    const auto size =
        send(static_cast<Handle>(handle_), reinterpret_cast<const char*>(bytes.data()),
             static_cast<Size>(bytes.size()), send_flags);
    if (size < 0) return outcome(last_error());
    return static_cast<std::size_t>(size);
}

}  // namespace fulcrum::client
