#pragma once

#include <map>
#include <vector>

#include <fulcrum/base/bytes.hpp>
#include <fulcrum/room/room.hpp>

namespace fulcrum::replication {

/// What each character's and car's controller says of its body, coded once for all clients. It is
/// looked at `wire::status_rate` times a second, and each look that finds a change is an edition.
class StatusBoard {
public:
    struct Posting {
        BodyId body{};
        std::uint64_t edition = 0;  ///< That in which it last changed.
        Bytes record;
    };

    /// Call it for a body that is new, or that may have another controller.
    void describe(const Room& room, BodyId body);
    void update(const Room& room);

    [[nodiscard]] std::uint64_t edition() const { return edition_; }
    /// Null if the body has none.
    [[nodiscard]] const Posting* find(BodyId body) const;
    template <class Visit>
    void for_each_since(std::uint64_t edition, const Visit& visit) const {
        if (edition + 1 == edition_) {
            for (const Posting& posting : newest_) visit(posting);
        } else if (edition != edition_) {
            for (const auto& [body, posting] : postings_) {
                if (posting.edition > edition) visit(posting);
            }
        }
    }

private:
    std::map<BodyId, Posting> postings_;
    std::vector<Posting> newest_;  ///< Those of this edition.
    std::uint64_t edition_ = 0;
    std::uint64_t looked_at_ = 0;  ///< The room's tick.
    Bytes scratch_;
};

}  // namespace fulcrum::replication
