#include "host/net/datagram_batch.hpp"

#include <cerrno>
#include <cstring>

namespace fulcrum::host {
namespace {

/// The address that a datagram was sent to, or zeros if the socket has only one.
IpAddress dialled_address(msghdr& header) {
    IpAddress address{};
    const cmsghdr* control = CMSG_FIRSTHDR(&header);
    if (control == nullptr) return address;
    if (control->cmsg_level == IPPROTO_IP && control->cmsg_type == IP_PKTINFO) {
        return mapped_ipv4(CMSG_DATA(control) + offsetof(in_pktinfo, ipi_spec_dst));
    }
    if (control->cmsg_level == IPPROTO_IPV6 && control->cmsg_type == IPV6_PKTINFO) {
        std::memcpy(address.data(), CMSG_DATA(control) + offsetof(in6_pktinfo, ipi6_addr),
                    address.size());
    }
    return address;
}

template <class Info>
void set_control(msghdr& header, int level, int type, const Info& info) {
    header.msg_controllen = CMSG_SPACE(sizeof(info));
    auto* control = static_cast<cmsghdr*>(header.msg_control);
    *control = {.cmsg_len = CMSG_LEN(sizeof(info)), .cmsg_level = level, .cmsg_type = type};
    std::memcpy(CMSG_DATA(control), &info, sizeof(info));
}

void set_source(msghdr& header, const IpAddress& source) {
    if (source == IpAddress{}) {
        header.msg_controllen = 0;
    } else if (protocol::is_ipv4(source)) {
        in_pktinfo info{};
        std::memcpy(&info.ipi_spec_dst, &source[12], sizeof(info.ipi_spec_dst));
        set_control(header, IPPROTO_IP, IP_PKTINFO, info);
    } else {
        in6_pktinfo info{};
        std::memcpy(&info.ipi6_addr, source.data(), source.size());
        set_control(header, IPPROTO_IPV6, IPV6_PKTINFO, info);
    }
}

}  // namespace

msghdr& DatagramBatch::prepare(std::size_t index, std::size_t size) {
    Slot& slot = slots_[index];
    slot.extent = {slot.bytes.data(), size};
    return headers_[index].msg_hdr = {.msg_name = slot.address.get(),
                                      .msg_namelen = slot.address.size,
                                      .msg_iov = &slot.extent,
                                      .msg_iovlen = 1,
                                      .msg_control = slot.control.data(),
                                      .msg_controllen = slot.control.size()};
}

std::size_t DatagramBatch::receive(const Socket& socket) {
    for (std::size_t i = 0; i < capacity; ++i) prepare(i, protocol::max_datagram_size);
    const int count = recvmmsg(socket.descriptor(), headers_.data(), capacity, 0, nullptr);
    return count < 0 ? 0 : static_cast<std::size_t>(count);
}

protocol::Transmit DatagramBatch::received(std::size_t index) {
    msghdr& header = headers_[index].msg_hdr;
    const Endpoint sender = endpoint_of(slots_[index].address.get());
    const std::size_t size = (header.msg_flags & MSG_TRUNC) != 0 ? 0 : headers_[index].msg_len;
    return {.path = {sender.address, dialled_address(header), sender.port, sender.scope},
            .bytes = std::span(slots_[index].bytes).first(size)};
}

void DatagramBatch::collect(const Socket& socket, protocol::DatagramLink& link, Instant now) {
    while (const auto transmit = link.poll_transmit(now, slots_[queued_].bytes)) {
        commit(socket, transmit->bytes.size(), transmit->path);
    }
}

void DatagramBatch::add(const Socket& socket, ByteView datagram, const protocol::Path& path) {
    std::ranges::copy(datagram, slots_[queued_].bytes.begin());
    commit(socket, datagram.size(), path);
}

void DatagramBatch::commit(const Socket& socket, std::size_t size, const protocol::Path& path) {
    descriptor_ = socket.descriptor();
    slots_[queued_].address = SocketAddress({path.remote, path.port, path.scope}, socket.is_ipv6());
    set_source(prepare(queued_, size), path.local);
    if (++queued_ == capacity) send();
}

void DatagramBatch::send() {
    for (std::size_t done = 0; done < queued_;) {
        const int sent =
            sendmmsg(descriptor_, &headers_[done], static_cast<unsigned>(queued_ - done), 0);
        // The call stops at a datagram that fails. One unreachable client must not cost the rest.
        done += sent > 0 ? static_cast<std::size_t>(sent) : errno == EINTR ? 0 : 1;
    }
    queued_ = 0;
}

}  // namespace fulcrum::host
