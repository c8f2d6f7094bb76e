// The tables that checkpoints and recordings share. Both classes fail by throwing `InputError`.
#pragma once

#include <unordered_set>

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/room/command.hpp>
#include <fulcrum/room/storage/checkpoint.hpp>
#include <fulcrum/wire/definitions.hpp>

#include "room/state/state.hpp"
#include "schemas/checkpoint_generated.h"

namespace fulcrum::storage {

namespace stored = fb::stored;
using flatbuffers::Offset;

template <class Table>
using List = flatbuffers::Vector<Offset<Table>>;

inline void require(bool holds, const char* field, const char* cause) {
    if (!holds) throw InputError(field, cause);
}

template <class Enum, class Stored>
Enum known(Stored value, const char* field) {
    require(value <= Stored::MAX, field, "is unknown to this release");
    return static_cast<Enum>(value);
}

template <class T>
flatbuffers::Optional<T> nullable(const std::optional<T>& value) {
    return value ? flatbuffers::Optional<T>(*value) : flatbuffers::nullopt;
}

inline wire::Field<stored::JointRef> joint_field(JointId id) {
    return {{id.index, id.generation}, true};
}

inline JointId joint_id(const stored::JointRef* id) {
    return {id->id(), id->generation()};
}

/// Builds one part after another.
class TableWriter {
public:
    Offset<flatbuffers::String> text(std::string_view text);
    Offset<flatbuffers::Vector<std::uint8_t>> bytes(ByteView bytes);
    Offset<fb::BodyDef> write(const BodyDef& def);
    Offset<fb::JointDef> write(const JointDef& def) { return wire::write(out, def); }
    Offset<fb::Model> write(const SharedModel& model) { return wire::write(out, model); }
    static stored::JointRef write(JointId id) { return {id.index, id.generation}; }
    Offset<stored::PrefabJoint> write(const SceneJoint& joint);
    Offset<stored::Body> write(const SceneBody& body);
    Offset<stored::Input> write(const Input& input);
    Offset<stored::Push> write(const Push& push);
    Offset<fb::Controller> write(const std::optional<ControllerDef>& controller);
    Offset<List<fb::Property>> write(const Properties& properties);
    /// Those that the definitions have named for the first time since the last call.
    Offset<List<stored::ShapeBuffer>> new_shapes();
    /// Call it between parts. True if each shape will be new again.
    bool forget_shapes_if_many();

    /// The tables that `write_one` makes of `items`.
    template <class Items, class Write>
    auto list(const Items& items, const Write& write_one) {
        std::vector<decltype(write_one(*items.begin()))> tables;
        tables.reserve(items.size());
        for (const auto& item : items) tables.push_back(write_one(item));
        return wire::optional_list(out, tables);
    }

    template <class Root>
    Bytes finish(Offset<Root> root, const char* identifier) {
        out.FinishSizePrefixed(root, identifier);
        return take_buffer();
    }

    wire::Builder out;

private:
    std::uint64_t hash_of(const Shape& shape);
    void make_room(std::size_t size) const;
    Bytes take_buffer();

    /// Large shapes by their address, which holding them keeps from being used again.
    std::map<const void*, std::pair<Shape, std::uint64_t>> large_shapes_;
    std::unordered_set<std::uint64_t> written_shapes_;
    std::size_t shape_bytes_ = 0;  ///< Of those.
    std::vector<Offset<stored::ShapeBuffer>> new_shapes_;
};

/// Reads one part, which must outlive it.
class TableReader {
public:
    TableReader(const Bytes& part, KnownShapes& shapes)
        : part_(part), shapes_(shapes), bytes_left_(part.size()) {}

    template <class Root>
    const Root& root(const char* identifier) const {
        // Every table takes eight bytes with its offset, unless it is reached more than once.
        const auto max_tables = static_cast<flatbuffers::uoffset_t>(part_.size() / 8);
        flatbuffers::Verifier verifier(part_.data(), part_.size(), max_depth, max_tables);
        require(part_.size() >= min_size && verifier.VerifySizePrefixedBuffer<Root>(identifier), "",
                "is malformed");
        return *flatbuffers::GetSizePrefixedRoot<Root>(part_.data());
    }

    /// Gives the bytes of those that were new.
    std::size_t take_shapes(const List<stored::ShapeBuffer>* shapes);
    [[noreturn]] static void refuse(const Error& error) { throw InputError(error); }
    std::string text(const flatbuffers::String* in);
    BodyDef read(const fb::BodyDef& in);
    static JointDef read(const fb::JointDef& in) { return or_refuse(wire::read(in)); }
    static SharedModel read(const fb::Model& in) { return wire::read(&in); }
    static JointId read(const stored::JointRef& id) { return joint_id(&id); }
    SceneJoint read(const stored::PrefabJoint& in);
    SceneBody read(const stored::Body& in);
    static Input read(const stored::Input* in);
    static Push read(const stored::Push& in);
    static ControllerDef read(const fb::Controller& in);
    Properties read(const List<fb::Property>* in);

    /// A list of numbers, which may be absent.
    template <class T>
    std::vector<T> numbers(const flatbuffers::Vector<T>* in) {
        if (!take_list<T>(in)) return {};
        return {in->begin(), in->end()};
    }

    /// What `read_one` makes of each table or struct of a list that may be absent.
    template <class Element, class Read>
    auto list(const flatbuffers::Vector<Element>* in, const Read& read_one) {
        std::vector<decltype(read_one(*in->Get(0)))> items;
        if (!take_list<std::remove_pointer_t<Element>>(in)) return items;
        for (const auto* item : *in) items.push_back(read_one(*item));
        return items;
    }

private:
    static constexpr flatbuffers::uoffset_t max_depth = 16;
    static constexpr std::size_t min_size =
        12;  ///< The size, the root's offset and the identifier.

    /// Many tables could share one large value, so what is read is counted against the part's size.
    void spend(std::size_t size);

    /// False if it is absent or empty.
    template <class Item, class Vector>
    bool take_list(const Vector* in) {
        if (in == nullptr || in->size() == 0) return false;
        // The verifier checks the alignment of a list's length, but not of its items.
        require(reinterpret_cast<std::uintptr_t>(in->Data()) % alignof(Item) == 0, "",
                "is malformed");
        spend(in->size() * sizeof(Item));
        return true;
    }

    const Bytes& part_;
    KnownShapes& shapes_;
    std::size_t bytes_left_;
};

Offset<List<stored::Event>> write_events(TableWriter& writer, const std::vector<Event>& events);
/// Their numbers must rise, from above `after`.
std::vector<Event> read_events(TableReader& reader, const List<stored::Event>* in,
                               std::uint64_t after);
Offset<List<stored::Marker>> write_markers(TableWriter& writer, const std::vector<Marker>& markers);
std::vector<Marker> read_markers(TableReader& reader, const List<stored::Marker>* markers);
Offset<stored::Scene> write_scene(TableWriter& writer, const Scene& scene);
Scene read_scene(TableReader& reader, const stored::Scene& in);

}  // namespace fulcrum::storage
