#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "mapper/graph/graph.h"
#include "sim/reference/block.h"

namespace cimsim::functional {

/// What a store holds in place of a value. Marks are NaNs that arithmetic never makes.
enum class Mark : std::uint64_t {
  absent = 0x7FFC'0000'0000'0000,  ///< the store has no such element
  unwritten,                       ///< it has room for it, but no value yet
  overwritten,                     ///< a result has taken its place
  undeclared,                      ///< it is not among the command's operands
  no_sum,                          ///< a partial sum to which nothing has been added
};

inline double marked(Mark mark) { return std::bit_cast<double>(mark); }
inline bool has_mark(double value, Mark mark) { return std::bit_cast<Mark>(value) == mark; }
/// No command may read it.
inline bool is_missing(double value) {
  return std::bit_cast<Mark>(value) >= Mark::absent && std::bit_cast<Mark>(value) < Mark::no_sum;
}

/// Throws the VerificationError for reading the missing `value` at `index` of a block.
[[noreturn]] void fail_missing(const Block& block, const Index& index, double value);
/// Throws it for the block's first missing element, if there is one.
void require_present(const Block& block);

bool contains(const Box& outer, const Box& inner);
Box bounding_box(const Region& region);
std::string to_string(const Box& box);

/// For each axis, the terms of some elements' positions in two blocks.
using PairedOffsets = std::vector<std::vector<std::pair<Count, Count>>>;

/// Of the elements of `region` that blocks of both regions hold. Empty if there are none.
PairedOffsets paired_offsets(const Region& a, const Region& b, const Region& region);

template <class A, class B, class Visit>
void visit_offsets(const PairedOffsets& axes, std::size_t axis, A* a, B* b, Visit& visit) {
  for (const auto& [in_a, in_b] : axes[axis]) {
    if (axis + 1 == axes.size()) {
      visit(a[in_a], b[in_b]);
    } else {
      visit_offsets(axes, axis + 1, a + in_a, b + in_b, visit);
    }
  }
}

/// Calls `visit(element of a, element of b)` for each element of `region` that both blocks hold.
template <class BlockA, class BlockB, class Visit>
void for_each_shared(BlockA& a, BlockB& b, const Region& region, Visit visit) {
  const PairedOffsets axes = paired_offsets(a.region(), b.region(), region);
  if (!axes.empty()) visit_offsets(axes, 0, a.values().data(), b.values().data(), visit);
}

void copy_shared(Block& target, const Block& source, const Region& region);

/// Any elements of one tensor; the others are `Mark::absent`.
class SparseTensor {
 public:
  explicit SparseTensor(const Tensor& tensor) : tensor_(&tensor) {}

  Block read(const Region& region) const;
  double at(const Index& index) const;
  void write(const Block& values);
  /// Holds at least the elements that were written.
  const std::optional<Block>& block() const { return block_; }

 private:
  void cover(const Box& box);

  const Tensor* tensor_;
  std::optional<Block> block_;
};

/// An element of a tensor.
struct Element {
  TensorId tensor = kNone;
  Index index;
};

/// The element that one of a view's result shows.
Element element_behind(const Graph& graph, const Element& shown);

}  // namespace cimsim::functional
