#pragma once

#include "host/rooms/lobby.hpp"
#include "host/webhook/webhook.hpp"

namespace fulcrum::host {

/// Sees to it that the backend gets the rooms' results before the server is gone. For the I/O
/// thread alone.
class ResultDelivery {
public:
    struct Def {
        std::optional<WebhookDef> webhook;
        bool has_api = false;
        /// The data folder, if there is one, goes with the process.
        bool is_ephemeral = false;
    };

    /// Make it before any room opens.
    ResultDelivery(Def def, Lobby& lobby);

    /// Null on a server that has none.
    [[nodiscard]] Webhook* webhook() { return webhook_ ? &*webhook_ : nullptr; }
    /// The last rooms are closing.
    void begin();
    /// A server that is draining should wait for the backend.
    [[nodiscard]] bool is_pending() const;
    /// The webhook has more to send.
    [[nodiscard]] bool is_sending() const { return webhook_ && is_awaited(); }
    /// Logs the results that are left.
    void report() const;

private:
    [[nodiscard]] bool is_awaited() const;

    Lobby& lobby_;
    const bool has_api_, is_ephemeral_;
    std::optional<Webhook> webhook_;
};

}  // namespace fulcrum::host
