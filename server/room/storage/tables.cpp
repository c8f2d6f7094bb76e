#include "room/storage/tables.hpp"

#include <fulcrum/wire/inputs.hpp>
#include <fulcrum/wire/shapes.hpp>
#include <fulcrum/wire/tables.hpp>

#include "room/storage/limits.hpp"

namespace fulcrum::storage {

Offset<flatbuffers::String> TableWriter::text(std::string_view text) {
    make_room(text.size());
    return text.empty() ? 0 : out.CreateString(text.data(), text.size());
}

Offset<flatbuffers::Vector<std::uint8_t>> TableWriter::bytes(ByteView bytes) {
    make_room(bytes.size());
    return bytes.empty() ? 0 : out.CreateVector(bytes.data(), bytes.size());
}

std::string TableReader::text(const flatbuffers::String* in) {
    if (in != nullptr) spend(in->size());
    return wire::read(in);
}

Offset<fb::BodyDef> TableWriter::write(const BodyDef& def) {
    return wire::write(out, def, hash_of(def.shape));
}

BodyDef TableReader::read(const fb::BodyDef& in) {
    const auto shape = shapes_.find(in.shape());
    require(shape != shapes_.end(), "shape", "is not in the file");
    return or_refuse(wire::read(in, shape->second));
}

Offset<stored::Body> TableWriter::write(const SceneBody& body) {
    return wire::write_table<stored::Body>(*this, body);
}

SceneBody TableReader::read(const stored::Body& in) {
    return wire::read_table<SceneBody>(*this, in);
}

Offset<stored::Input> TableWriter::write(const Input& input) {
    return wire::write_table<stored::Input>(*this, input);
}

Input TableReader::read(const stored::Input* in) {
    const Input input = in ? or_refuse(wire::read_table<Input>(*in)) : Input{};
    require(is_finite(input), "input", "must be finite");
    return input;
}

Offset<stored::Push> TableWriter::write(const Push& push) {
    return wire::write_table<stored::Push>(*this, push);
}

Push TableReader::read(const stored::Push& in) {
    return or_refuse(wire::read_table<Push>(in));
}

Offset<fb::Controller> TableWriter::write(const std::optional<ControllerDef>& controller) {
    return controller ? wire::write(out, *controller) : 0;
}

ControllerDef TableReader::read(const fb::Controller& in) {
    std::optional<ControllerDef> controller = wire::read(&in);
    require(controller.has_value(), "controller", "is not valid, or is unknown to this release");
    return *std::move(controller);
}

Offset<List<fb::Property>> TableWriter::write(const Properties& properties) {
    return list(properties, [&](const auto& property) {
        return fb::CreateProperty(out, text(property.first), text(property.second));
    });
}

Properties TableReader::read(const List<fb::Property>* in) {
    Properties properties;
    wire::for_each(in, [&](const fb::Property& property) {
        require(property.key()->size() > 0, "properties", "must have keys");
        PropertyChanged{{}, text(property.key()), text(property.value())}.apply_to(properties);
    });
    return properties;
}

std::uint64_t TableWriter::hash_of(const Shape& shape) {
    const void* address = wire::address_of(shape);
    if (const auto found = large_shapes_.find(address); found != large_shapes_.end()) {
        return found->second.second;
    }
    const wire::EncodedShape encoded = wire::encode_shape(shape);
    require(encoded.bytes.size() <= wire::max_shape_size, "shape", "is too large to store");
    if (address != nullptr) large_shapes_.try_emplace(address, shape, encoded.hash);
    if (written_shapes_.insert(encoded.hash).second) {
        shape_bytes_ += encoded.bytes.size();
        new_shapes_.push_back(stored::CreateShapeBuffer(out, encoded.hash, bytes(encoded.bytes)));
    }
    return encoded.hash;
}

Offset<List<stored::ShapeBuffer>> TableWriter::new_shapes() {
    return wire::optional_list(out, std::exchange(new_shapes_, {}));
}

bool TableWriter::forget_shapes_if_many() {
    if (std::max(written_shapes_.size(), large_shapes_.size()) <= max_remembered_shapes &&
        shape_bytes_ <= max_remembered_shape_bytes) {
        return false;
    }
    written_shapes_.clear();
    large_shapes_.clear();
    shape_bytes_ = 0;
    return true;
}

std::size_t TableReader::take_shapes(const List<stored::ShapeBuffer>* shapes) {
    const std::size_t before = bytes_left_;
    wire::for_each(shapes, [&](const stored::ShapeBuffer& shape) {
        if (shapes_.contains(shape.hash())) return;
        shapes_.emplace(shape.hash(), or_refuse(wire::decode_shape(numbers(shape.bytes()))));
    });
    return before - bytes_left_;
}

void TableWriter::make_room(std::size_t size) const {
    require(out.GetSize() + size <= max_part_bytes, "", "is too large to store, at over 1 GiB");
}

Bytes TableWriter::take_buffer() {
    make_room(0);
    Bytes buffer(out.GetBufferPointer(), out.GetBufferPointer() + out.GetSize());
    out.Clear();
    return buffer;
}

void TableReader::spend(std::size_t size) {
    require(size <= bytes_left_, "", "unpacks to more than its own size");
    bytes_left_ -= size;
}

}  // namespace fulcrum::storage
