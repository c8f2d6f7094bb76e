#include "replication/session/session.hpp"

#include <algorithm>

#include <fulcrum/base/prefetch.hpp>
#include <fulcrum/protocol/udp/udp_link.hpp>
#include <fulcrum/wire/events.hpp>
#include <fulcrum/wire/message.hpp>
#include <fulcrum/wire/packed_inputs.hpp>

namespace fulcrum::replication {

Session::Session(const Ledger& ledger, std::shared_ptr<const Mechanics> mechanics,
                 std::shared_ptr<protocol::Link> link, PlayerId player)
    : ledger_(ledger),
      mechanics_(std::move(mechanics)),
      link_(std::move(link)),
      link_size_(link_->transport() == protocol::Transport::datagram ? sizeof(protocol::UdpLink)
                                                                     : 0),
      interest_(ledger, player),
      updates_(ledger, mechanics_.get(), *link_),
      snapshots_(ledger, mechanics_.get(), *link_, interest_) {
    const std::optional<PlayerDef>& def = ledger.room().scene().player;
    if (def && !def->spawn_points.empty()) focus_ = def->spawn_points.front();
}

void Session::prefetch_for_receiving() const {
    prefetch(link_.get(), link_size_);
    snapshots_.prefetch_acknowledgements();
}

void Session::prefetch_for_sending(const Player& seat) const {
    prefetch(link_.get(), link_size_);
    prefetch(std::span(seat.bodies).first(std::min<std::size_t>(seat.bodies.size(), 1)));
    interest_.prefetch();
    snapshots_.prefetch_states();
}

void Session::measure_delay(Room& room) {
    const LinkStats link = link_->stats();
    const std::chrono::duration<float> interval(static_cast<float>(ledger_.interval() * stride_) /
                                                ledger_.tick_rate());
    room.set_delay(player(), link.round_trip + 4 * link.jitter +
                                 std::chrono::duration_cast<Duration>(interval));
}

void Session::receive(Room& room, Workspace& work) {
    measure_delay(room);
    while (room.player(player()) != nullptr) {
        const std::optional<protocol::Message> message = link_->receive();
        if (!message) return;
        if (!message->reliable && wire::is_packed_inputs(message->bytes)) {
            receive_packed(message->bytes, room, work);
            continue;
        }
        const wire::Content content = wire::open_from_client(*message, work.bytes);
        const auto* inputs = content.as<fb::Inputs>();
        if (inputs && inputs->packed()) {
            receive_packed({inputs->packed()->data(), inputs->packed()->size()}, room, work);
        } else if (inputs && wire::read(*inputs, room.tick(), work.inputs)) {
            snapshots_.acknowledge({inputs->ack(), inputs->ack_bits()});
            room.receive(player(), work.inputs);
        } else if (!content || inputs) {
            room.count(Refusal::malformed);
        } else if (const auto* request = content.as<fb::Watch>()) {
            watch(*request, room);
        } else if (const auto* custom = content.as<fb::Custom>()) {
            room.receive(player(), wire::read(*custom));
        } else if (const auto* numbered = content.as<fb::NumberedCustom>()) {
            room.receive(player(), wire::read(*numbered->message()), numbered->number());
        } else if (content.as<fb::Leave>()) {
            room.leave(player());
            return link_->close(CloseCode::left, "the player has left the room");
        } else {
            room.count(Refusal::not_permitted);
        }
    }
}

void Session::receive_packed(ByteView inputs, Room& room, Workspace& work) {
    wire::SnapshotAcks acks;
    if (!wire::unpack_inputs(inputs, room.tick(), work.inputs, acks)) {
        return room.count(Refusal::malformed);
    }
    snapshots_.acknowledge(acks);
    room.receive(player(), work.inputs);
}

void Session::watch(const fb::Watch& request, Room& room) {
    if (request.focus()) {
        // The role decides, and not whether it has a body: a player could otherwise look anywhere.
        const protocol::Admission& admission = *link_->admission();
        const DVec3 focus = wire::read(request.focus());
        if (!is_finite(focus)) {
            room.count(Refusal::not_finite);
        } else if (admission.role == Role::player && !admission.guest) {
            room.count(Refusal::not_permitted);
        } else {
            focus_ = focus;
        }
    }
    const DebugRequest before = debug_;
    debug_ = {request.debug_stats(), request.debug_bodies(), request.debug_contacts(),
              request.debug_joints(), wire::read(request.inspect())};
    if (debug_.bodies <= before.bodies && debug_.contacts <= before.contacts &&
        debug_.joints <= before.joints) {
        debug_.detail = before.detail;
    }
    if (debug_.any() && !may_debug(*link_->admission())) {
        room.count(Refusal::not_permitted);
        debug_ = {};
    }
}

double Session::radius(const Player& seat) const {
    const std::optional<float>& own = seat.interest.radius;
    return own ? double{*own} : ledger_.radius();
}

DVec3 Session::find_focus(const Player& seat) {
    // What comes and goes round a hidden body would give its place away.
    if (ledger_.room().visibility(seat.spectated, seat) != Visibility::hidden) {
        return focus_ = ledger_[seat.spectated.index].position;
    }
    if (!seat.bodies.empty()) focus_ = ledger_[seat.bodies.front().index].position;
    if (const auto* point = std::get_if<DVec3>(&seat.interest.focus)) return *point;
    const auto* followed = std::get_if<BodyId>(&seat.interest.focus);
    const bool follows =
        followed && ledger_.room().visibility(*followed, seat) != Visibility::hidden;
    return follows ? ledger_[followed->index].position : focus_;
}

void Session::send(const Player& seat, const Round& round, Workspace& work) {
    const DVec3 focus = find_focus(seat);
    // A body cannot be predicted without the ground under it.
    std::optional<DVec3> surrounded;
    if (mechanics_ && !seat.bodies.empty()) {
        const DVec3& own = ledger_[seat.bodies.front().index].position;
        if (own != focus) surrounded = own;
    }
    interest_.update(seat, focus, radius(seat), surrounded);
    updates_.send(interest_, round.most_spawns, round.is_shed, work.builder);
    if (seat.last_message > confirmed_message_) confirm_messages(work.builder);
    snapshots_.note_changes();
    stride_ = round.shedding.stride;
    work.counts.shed += round.is_shed ? 1 : 0;
    if (round.is_shed) return;
    snapshots_.send(round.now, round.shedding, work);
    if (debug_.any()) send_debug_data(work.builder, round.step_time);
}

void Session::send_last_messages(Workspace& work) {
    updates_.send_last_messages(player(), work.builder);
    confirm_messages(work.builder);
}

void Session::confirm_messages(wire::Builder& builder) {
    const std::uint64_t handled = ledger_.room().last_handled_message(player());
    if (handled <= confirmed_message_) return;
    confirmed_message_ = handled;
    builder.Clear();
    link_->send_reliable(protocol::Stream::events,
                         wire::finish(builder, fb::CreateMessageReceipt(builder, handled)));
}

void Session::send_debug_data(wire::Builder& builder, Duration step_time) {
    const float periods =
        static_cast<float>(ledger_.tick() - debug_sent_at_) * debug_rate / ledger_.tick_rate();
    if (periods < 1) return;
    // It is stale by the time that it would get through a queue, so it never joins one, and its
    // size follows what the link takes. A datagram link's backlog has what is on its way too.
    const bool is_stream = link_->transport() == protocol::Transport::stream;
    if (link_->backlog(protocol::Stream::bulk) >= (is_stream ? 1 : min_paced_backlog)) {
        debug_.detail = std::max(debug_.detail / debug_detail_step, least_debug_detail);
        return;
    }
    debug_sent_at_ = ledger_.tick();
    builder.Clear();
    link_->send_reliable(
        protocol::Stream::bulk,
        wire::finish(builder, write_debug_data(builder, debug_, ledger_, interest_, step_time)));
    debug_.detail = std::min(debug_.detail * debug_detail_step, 1.0f);
}

}  // namespace fulcrum::replication
