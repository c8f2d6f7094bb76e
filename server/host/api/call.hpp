// What the operations of /v1 are written in. They fail by throwing: a `Failure`, or for a bad
// request the JSON readers' `Refusal`.
#pragma once

#include <fulcrum/base/input_error.hpp>
#include <fulcrum/json/fields.hpp>
#include <fulcrum/scene/load.hpp>

#include "host/http/router.hpp"
#include "host/rooms/hosted_room.hpp"

namespace fulcrum::host::api {

using json::Fields;
using json::Value;

struct Failure : std::runtime_error {
    Failure(int code, const std::string& cause) : std::runtime_error(cause), status(code) {}
    int status;
};

/// A request, with its body parsed. No body counts as {}.
class Call {
public:
    Call(HttpRequest request, Responder responder, FileReader reader);

    /// Lasts as long as the call.
    [[nodiscard]] Value json() const { return {document_, 0}; }
    /// The body, less those of its members.
    [[nodiscard]] std::string json_without(std::initializer_list<std::string_view> keys) const;
    /// A {name} of the route.
    [[nodiscard]] const std::string& parameter(const std::string& name) const;
    [[nodiscard]] std::optional<std::string> query(std::string_view name) const;

    const Responder respond;
    const FileReader files;  ///< Reads the games folder, and nothing else.

private:
    HttpRequest request_;
    json::Document document_;
};

/// What must be on the disk before a request is answered, on a server that stores its rooms.
enum class Awaits : std::uint8_t {
    by_method,  ///< Nothing for a GET, and otherwise the room.
    nothing,
    results,  ///< The room's events, and its own and its players' properties.
    room,
};

/// An open room, on its own task.
struct Visit {
    HostedRoom& hosted;
    RoomServer& server;
    Room& room;
    Awaits awaits;
};

/// Runs between two ticks. Gives nothing if it has arranged to answer later.
using Work = std::function<std::optional<HttpResponse>(const Visit&)>;

struct Operation {
    const char* method;
    const char* path;  ///< After "/v1/rooms/{room}".
    /// Does all that needs no room, such as building a hull, on a thread where no tick waits for
    /// it. The call outlives the work.
    Work (*prepare)(const Call&);
    Awaits awaits = Awaits::by_method;
};

std::span<const Operation> room_operations();
std::span<const Operation> rules_operations();
std::span<const Operation> player_operations();
std::span<const Operation> body_operations();
/// One for each command whose `model::Binding` has a path.
std::span<const Operation> command_operations();
std::span<const Operation> joint_operations();
std::span<const Operation> assembly_operations();
std::span<const Operation> force_and_query_operations();
std::span<const Operation> storage_operations();

inline constexpr const char* no_data_folder = "the server stores nothing; start it with --data";
/// What this request awaits, which its `wait` may waive.
[[nodiscard]] Awaits awaited_by(const Call& call, const Operation& operation);
/// For the room's task.
void answer_once_stored(HostedRoom& hosted, Awaits awaits, const Responder& respond,
                        HttpResponse response);
/// Calls `done` once the disk has a new room's first checkpoint and the start of its recording, or
/// has refused one of them.
void await_opening(HostedRoom& opened,
                   std::function<void(const Status& saved, const Status& recorded)> done);
/// Answers once the disk has the room's last events, and none of its checkpoints.
void answer_deletion(const HostedRoom& closed, const Responder& respond);

/// Runs `work`, and answers for it if it fails. Any other exception gives 500, and goes on up.
void answer_failures(const Responder& respond, const std::function<void()>& work);
[[nodiscard]] HttpResponse reply(const JsonObject& object, int status = 200);
[[nodiscard]] inline HttpResponse no_content() {
    return {.status = 204};
}
[[nodiscard]] JsonObject describe(const HostedRoom& room, Awaits awaits = Awaits::nothing);
[[nodiscard]] JsonObject describe(const RulesHealth& rules);
/// Says whether the body is in a seat, who is in its own, and whether it has become a ragdoll.
void add_seating(JsonObject& object, const Room& room, BodyId body);

/// Empty unless `text` is all digits.
[[nodiscard]] std::optional<std::uint32_t> whole_number(std::string_view text);
// In a path, each is given by its id, by "id.generation" or by its name. None is a 404.
[[nodiscard]] BodyId body_at(const Room& room, const Call& call);
[[nodiscard]] JointId joint_at(const Room& room, const Call& call);
/// The same in JSON, where none is a bad request.
[[nodiscard]] BodyId body_in(const Room& room, Value reference);

/// Null stands for none.
void read_controller(Value value, std::optional<ControllerDef>& controller);

/// Commands that stand or fall together: unless they are kept, they are undone.
class Transaction {
public:
    explicit Transaction(Room& room) : room_(room) {}
    ~Transaction();
    Transaction(const Transaction&) = delete;
    Transaction& operator=(const Transaction&) = delete;

    void apply(const Command& command, Command undo);
    [[nodiscard]] const Room& room() const { return room_; }
    void on_failure(Command undo) { undo_.push_back(std::move(undo)); }
    void keep() { undo_.clear(); }

private:
    Room& room_;
    std::vector<Command> undo_;
};

}  // namespace fulcrum::host::api
