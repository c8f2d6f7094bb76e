// The keys `properties` and `private_properties`, of a room, a body or a player.
#pragma once

#include <vector>

#include "host/api/call.hpp"

namespace fulcrum::host::api {

/// What a request sets, or with null removes.
class PropertyChanges {
public:
    PropertyChanges() = default;
    explicit PropertyChanges(Fields& fields);

    void apply(const PropertyHolder& holder, Transaction& changes) const;

private:
    void add(Value object, const PropertyAudience& audience);

    std::vector<PrivateProperty> wanted_;
};

/// Adds both keys to `object`.
JsonObject with_properties(JsonObject object, const Room& room, const PropertyHolder& holder);

}  // namespace fulcrum::host::api
