#include "host/api/call.hpp"

#include <algorithm>
#include <charconv>

#include <fulcrum/base/text.hpp>
#include <fulcrum/scene/definitions.hpp>

namespace fulcrum::host::api {
namespace {

/// Empty if `text` is a name. Otherwise the one of `all` that it gives, or an id that names
/// nothing.
template <class Id>
std::optional<Id> find_by_id(std::string_view text, const std::vector<Id>& all) {
    const std::size_t dot = text.find('.');
    const bool is_exact = dot != std::string_view::npos;
    const auto index = whole_number(text.substr(0, dot));
    const auto generation = whole_number(is_exact ? text.substr(dot + 1) : "0");
    if (!index || !generation) return {};
    const auto found = std::ranges::find(all, *index, &Id::index);
    return found == all.end() || (is_exact && found->generation != *generation) ? Id{} : *found;
}

BodyId find_body(const Room& room, std::string_view text) {
    return find_by_id(text, room.world().bodies()).value_or(room.find_body(text));
}

}  // namespace

Call::Call(HttpRequest request, Responder responder, FileReader reader)
    : respond(std::move(responder)),
      files(std::move(reader)),
      request_(std::move(request)),
      document_(
          json::parse_json(request_.body.empty() ? "{}" : std::move(request_.body), "request")) {
    if (json().kind() != json::Kind::object) json().refuse_kind("an object");
}

std::string Call::json_without(std::initializer_list<std::string_view> keys) const {
    JsonObject rest;
    for (const Value member : json().members()) {
        if (std::ranges::count(keys, member.key()) == 0)
            rest.add(member.key(), Json{member.dump()});
    }
    return rest.json().text;
}

const std::string& Call::parameter(const std::string& name) const {
    return request_.parameters.at(name);
}

std::optional<std::string> Call::query(std::string_view name) const {
    const auto found = request_.query.find(name);
    return found == request_.query.end() ? std::nullopt : std::optional(found->second);
}

void answer_failures(const Responder& respond, const std::function<void()>& work) {
    try {
        work();
    } catch (const Failure& failure) {
        respond(HttpResponse::error(failure.status, failure.what()));
    } catch (const InputError& refusal) {
        respond(HttpResponse::error(400, refusal.error().message()));
    } catch (const std::exception&) {
        respond(HttpResponse::error(500, "the server failed; its log has the cause"));
        throw;
    }
}

HttpResponse reply(const JsonObject& object, int status) {
    return {
        .status = status, .content_type = "application/json", .body = object.json().text + '\n'};
}

std::optional<std::uint32_t> whole_number(std::string_view text) {
    std::uint32_t number = 0;
    const auto [end, fault] = std::from_chars(text.begin(), text.end(), number);
    return fault == std::errc{} && end == text.end() ? std::optional(number) : std::nullopt;
}

BodyId body_at(const Room& room, const Call& call) {
    const std::string& text = call.parameter("body");
    const BodyId id = find_body(room, text);
    if (id == BodyId{}) throw Failure(404, "there is no body " + in_quotes(text));
    return id;
}

JointId joint_at(const Room& room, const Call& call) {
    const std::string& text = call.parameter("joint");
    const JointId id = find_by_id(text, room.world().joints()).value_or(room.find_joint(text));
    if (id == JointId{}) throw Failure(404, "there is no joint " + in_quotes(text));
    return id;
}

BodyId body_in(const Room& room, Value reference) {
    const BodyId id = find_body(room, reference.is_number()
                                          ? std::to_string(json::whole<std::uint32_t>()(reference))
                                          : json::as_text(reference));
    if (id == BodyId{}) reference.refuse("there is no body " + reference.dump());
    return id;
}

void read_controller(Value value, std::optional<ControllerDef>& controller) {
    if (value.kind() != json::Kind::null) controller = or_refuse(parse_controller(value.dump()));
}

Transaction::~Transaction() {
    for (; !undo_.empty(); undo_.pop_back()) (void)room_.apply(undo_.back());
}

void Transaction::apply(const Command& command, Command undo) {
    or_refuse(room_.apply(command));
    on_failure(std::move(undo));
}

}  // namespace fulcrum::host::api
