#include "room/storage/command_tables.hpp"
#include "room/storage/limits.hpp"

namespace fulcrum::storage {
namespace {

Entry read_entry(TableReader& r, const stored::Entry& in, PoseCoder& coder) {
    if (const auto* step = in.what_as_Step()) {
        return RecordedStep{step->hash(), or_refuse(coder.read(r.numbers(step->poses()))),
                            coder.steps()};
    }
    if (const auto* who = in.what_as_Joined()) {
        require(who->player() != no_player, "player", "must have an id");
        return PlayerJoined{who->player(), r.text(who->name()), known<Role>(who->role(), "role")};
    }
    if (const auto* who = in.what_as_Left()) return PlayerLeft{who->player()};
    if (const auto* message = in.what_as_Announced()) {
        return CustomMessage{r.text(message->name()), r.text(message->data())};
    }
    return read_command(r, in);
}

}  // namespace

Result<Recording> Recording::open(ByteView file) {
    KnownShapes shapes;
    Result<Checkpoint> opening = decode_first_part(file, FileKind::recording, shapes);
    if (!opening) return opening.error();
    return Recording(std::move(opening).value(), file);
}

Recording::Recording(Checkpoint opening, ByteView rest)
    : opening_(std::move(opening)), rest_(rest), tick_(opening_.tick()) {}

const Entry* Recording::next() {
    while (next_ == entries_.size()) {
        if (ending_) return nullptr;
        entries_.clear();
        next_ = 0;
        try {
            read_stretch();
        } catch (const InputError& refusal) {
            ending_ = {Ending::Kind::damaged, refusal.error().message()};
        }
    }
    const Entry& entry = entries_[next_++];
    if (std::holds_alternative<RecordedStep>(entry)) ++tick_;
    return &entry;
}

void Recording::read_stretch() {
    const Unpacked part = unpack(rest_);
    require(part.fault != Unpacked::Fault::damaged, "", "is damaged");
    if (part.fault == Unpacked::Fault::cut_short) {
        ending_ = {Ending::Kind::cut_off};
        return;
    }
    TableReader r(part.contents, shapes_);
    const auto& in = r.root<stored::Stretch>(stored::StretchIdentifier());
    require(in.tick() == tick_, "", "does not start where the last one ended");
    shape_bytes_ += r.take_shapes(in.shapes());
    require(in.forget_shapes() || (shapes_.size() <= max_remembered_shapes &&
                                   shape_bytes_ <= max_remembered_shape_bytes),
            "", "leaves too many shapes to remember");
    PoseCoder coder({in.steps_per_metre(), in.rotation_steps()});
    entries_ = r.list(in.entries(), [&](const auto& entry) { return read_entry(r, entry, coder); });
    if (in.forget_shapes()) {
        shapes_.clear();
        shape_bytes_ = 0;
    }
    if (in.ending()) ending_ = {Ending::Kind::finished, r.text(in.ending())};
}

}  // namespace fulcrum::storage
