// A room's checkpoints and recordings. Each answer waits for the disk, and the room does not.
#include "host/api/call.hpp"
#include "host/limits.hpp"
#include "host/storage/room_storage.hpp"

namespace fulcrum::host::api {
namespace {

constexpr int insufficient_storage = 507;

RoomStorage& storage_of(const Visit& visit) {
    if (!visit.hosted.storage()) throw Failure(409, no_data_folder);
    return *visit.hosted.storage();
}

RoomStorage& recording_storage_of(const Visit& visit) {
    RoomStorage& storage = storage_of(visit);
    storage.update_recording();
    if (!storage.is_recording()) throw Failure(404, "the room is not being recorded");
    return storage;
}

HttpResponse reply_with(const Stored& stored, int status = 200) {
    return reply(
        JsonObject().add("file", stored.file).add("tick", stored.tick).add("bytes", stored.bytes),
        status);
}

OnStored answer(const Call& call, int status) {
    return [respond = call.respond, status](const Result<Stored>& stored) {
        if (!stored)
            return respond(HttpResponse::error(insufficient_storage, stored.error().message()));
        respond(stored->file.empty() ? HttpResponse::error(404, "the room has closed")
                                     : reply_with(stored.value(), status));
    };
}

Work save(const Call& call) {
    Fields(call.json()).finish();
    return [&call](const Visit& visit) {
        RoomSaver& saver = storage_of(visit).saver();
        if (saver.unwritten() >= max_unwritten_checkpoints) {
            throw Failure(503, "the room's last checkpoints are still being written");
        }
        saver.save(answer(call, 200));
        return std::nullopt;
    };
}

Work start_recording(const Call& call) {
    Fields(call.json()).finish();
    return [&call](const Visit& visit) {
        RoomStorage& storage = storage_of(visit);
        storage.update_recording();
        if (storage.is_recording()) {
            throw Failure(409,
                          "the room is being recorded already, to " + storage.recording()->file());
        }
        storage.start_recording(answer(call, 201));
        return std::nullopt;
    };
}

Work read_recording(const Call& /*call*/) {
    return [](const Visit& visit) {
        const RecordingFile& recording = *recording_storage_of(visit).recording();
        return reply_with({recording.file(), visit.room.tick(), recording.bytes()});
    };
}

Work stop_recording(const Call& call) {
    return [&call](const Visit& visit) {
        recording_storage_of(visit).stop_recording(answer(call, 200));
        return std::nullopt;
    };
}

constexpr auto storage_routes = std::to_array<Operation>({
    {"POST", "/checkpoint", save},
    {"POST", "/recording", start_recording},
    {"GET", "/recording", read_recording},
    {"DELETE", "/recording", stop_recording},
});

}  // namespace

std::span<const Operation> storage_operations() {
    return storage_routes;
}

Awaits awaited_by(const Call& call, const Operation& operation) {
    const std::string wait = call.query("wait").value_or("true");
    if (wait != "true" && wait != "false") throw Failure(400, "wait must be true or false");
    if (wait == "false") return Awaits::nothing;
    if (operation.awaits != Awaits::by_method) return operation.awaits;
    return operation.method == std::string_view("GET") ? Awaits::nothing : Awaits::room;
}

void answer_once_stored(HostedRoom& hosted, Awaits awaits, const Responder& respond,
                        HttpResponse response) {
    RoomStorage* storage = hosted.storage();
    if (storage == nullptr || awaits == Awaits::nothing) return respond(std::move(response));
    if (awaits == Awaits::results) {
        // A room that cannot be saved must still be able to say so.
        return storage->saver().after_saving_results(
            [respond, response = std::move(response)](const Status&) { respond(response); });
    }
    storage->saver().after_saving([respond, response = std::move(response)](const Status& saved) {
        if (saved) return respond(response);
        respond(HttpResponse::error(insufficient_storage,
                                    "the room has done this, but is not saved, so a crash would "
                                    "undo it: " +
                                        saved.error().message()));
    });
}

void await_opening(HostedRoom& opened, std::function<void(const Status&, const Status&)> done) {
    RoomStorage* storage = opened.storage();
    if (storage == nullptr) return done({}, {});
    opened.visit([storage, done = std::move(done)](RoomServer* /*server*/) {
        storage->after_opening(done);
    });
}

void answer_deletion(const HostedRoom& closed, const Responder& respond) {
    if (!closed.storage()) return respond(no_content());
    closed.storage()->saver().discard([respond](const Status& removed) {
        if (removed) return respond(no_content());
        respond(HttpResponse::error(insufficient_storage,
                                    "the room has closed, but may come back at the next start: " +
                                        removed.error().message()));
    });
}

}  // namespace fulcrum::host::api
