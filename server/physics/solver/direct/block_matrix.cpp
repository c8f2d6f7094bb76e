#include "physics/solver/direct/block_matrix.hpp"

#include <algorithm>
#include <bit>
#include <cstring>

namespace fulcrum::physics {

// The node with the fewest neighbours goes next, and leaves them all coupled to each other. Of
// equals, one that need not wait for the last is preferred, so that the processor can work on both.
void BlockMatrix::arrange(Index nodes, std::span<const std::array<Index, 2>> couplings,
                          std::vector<Index>& places) {
    const std::size_t words = (nodes + 63) / 64;
    neighbours_.assign(nodes * words, 0);
    const auto set_of = [&](Index node) {
        return std::span(neighbours_).subspan(node * words, words);
    };
    const auto bit = [](Index node) { return std::uint64_t{1} << node % 64; };
    const auto count = [&](Index node) {
        degrees_[node] = 0;
        for (const std::uint64_t word : set_of(node)) degrees_[node] += 2 * std::popcount(word);
    };
    for (const auto [a, b] : couplings) set_of(a)[b / 64] |= bit(b), set_of(b)[a / 64] |= bit(a);
    degrees_.resize(nodes), places.resize(nodes);
    for (Index node = 0; node < nodes; ++node) count(node);

    nodes_ = nodes;
    later_nodes_.resize(nodes), first_coupling_.assign(1, nodes);
    for (Index place = 0; place < nodes; ++place) {
        const auto node = static_cast<Index>(std::ranges::min_element(degrees_) - degrees_.begin());
        for (Index i = place > 0 ? first_coupling_[place - 1] : nodes; i < later_nodes_.size(); ++i)
            --degrees_[later_nodes_[i]];
        places[node] = place, degrees_[node] = none;
        for (Index word = 0; word < words; ++word) {
            for (std::uint64_t bits = set_of(node)[word]; bits != 0; bits &= bits - 1) {
                const Index other = 64 * word + std::countr_zero(bits);
                later_nodes_.push_back(other);
                for (Index i = 0; i < words; ++i) set_of(other)[i] |= set_of(node)[i];
                for (const Index gone : {node, other}) set_of(other)[gone / 64] &= ~bit(gone);
                count(other), ++degrees_[other];
            }
        }
        first_coupling_.push_back(static_cast<Index>(later_nodes_.size()));
    }
    for (Index& later : std::span(later_nodes_).subspan(nodes)) later = places[later];
    for (Index node = 0; node < nodes; ++node) {
        std::sort(later_nodes_.begin() + first_coupling_[node],
                  later_nodes_.begin() + first_coupling_[node + 1]);
    }
    list_fills();
}

void BlockMatrix::list_fills() {
    fills_.clear();
    for (Index node = 0; node < nodes_; ++node) {
        for (Index j = first_coupling_[node]; j < first_coupling_[node + 1]; ++j) {
            for (Index i = first_coupling_[node]; i < j; ++i)
                fills_.push_back(coupling(later_nodes_[i], later_nodes_[j]));
        }
    }
}

Index BlockMatrix::coupling(Index first, Index second) const {
    Index block = first_coupling_[first];
    while (later_nodes_[block] != second) ++block;
    return block;
}

SparseBlocks BlockMatrix::sparse() {
    return {nodes_, factored_.data(), first_coupling_.data(), later_nodes_.data(), fills_.data()};
}

void BlockMatrix::set_common(std::span<const OuterProduct> products) {
    common_.resize(later_nodes_.size());
    std::memset(static_cast<void*>(common_.data()), 0, common_.size() * sizeof(Block));
    for (Block& own : std::span(common_).first(nodes_)) {
        for (std::size_t i = 0; i < 6; ++i) own.rows[i][i] = 1;
    }
    kernels->add(common_.data(), products.data(), products.size());
}

void BlockMatrix::factor(std::span<const OuterProduct> more_products) {
    factored_ = common_;
    kernels->add(factored_.data(), more_products.data(), more_products.size());
    kernels->factor(sparse());
}

void BlockMatrix::solve(std::span<Six> sides) {
    kernels->solve(sparse(), sides.data());
}

}  // namespace fulcrum::physics
