#pragma once

#include <optional>
#include <vector>

#include "common/strided_runs.h"
#include "mapper/graph/graph.h"
#include "mapper/graph/run_shape.h"

namespace cimsim {

/// A position of an index written in mixed radix, and how many elements apart its values lie.
struct Digit {
  Count extent = 1;
  Count stride = 1;
};

/// Index i of an axis is the number start + i × step in `digits`, the least significant first.
/// An axis has several digits where it merges axes that do not adjoin in memory.
struct AxisAddressing {
  std::vector<Digit> digits;
  Count start = 0;
  Count step = 1;
};

/// Where the elements of a tensor lie.
struct Addressing {
  Count bits = 8;
  Count address = 0;  ///< of the block of DDR that holds it
  Count offset = 0;   ///< in elements from there
  std::vector<AxisAddressing> axes;
  PerAxis<int> order;  ///< slowest first

  /// For rows that are looked up: offsets count rows that lie `row_length` + 1 apart, so that no
  /// run joins two of them, and each stands for a row of the table at `address`.
  Count table_rows = 0;
  Count row_length = 0;
};

/// Axes of a reshape's input and result that hold the same elements. Extents of 1 are left out.
struct AxisRun {
  std::vector<int> from;
  std::vector<int> to;
};

std::vector<AxisRun> matching_runs(const Shape& from, const Shape& to);

/// Packed in this order of axes, slowest first.
Addressing packed(const Shape& shape, const PerAxis<int>& order);
Addressing sliced(const Addressing& source, const Region& region);
/// Where a transpose, slice or reshape finds its result, if digits can express that.
std::optional<Addressing> viewed(const Addressing& source, const Shape& from, const Shape& to,
                                 const View& view);

/// Evenly spaced elements: an offset plus one value of each digit.
struct Lattice {
  Count offset = 0;
  std::vector<Digit> digits;  ///< the least significant first
};

/// Lattices that together hold a range of the axis, in the order of its indices.
std::vector<Lattice> lattices(const AxisAddressing& axis, const Range& range);

/// Joins neighbouring digits where the higher continues the lower, and drops those of extent 1.
std::vector<Digit> coalesced(const std::vector<Digit>& digits);

/// An addressing, prepared for the questions that are asked about its regions.
class RunFinder {
 public:
  explicit RunFinder(Addressing addressing);

  const Addressing& addressing() const { return addressing_; }
  Bytes bytes(const Region& region) const;
  RunShape shape(const Region& region) const;
  void append(const Region& region, std::vector<StridedRuns>& runs) const;

 private:
  struct SortedDigit {
    Digit digit;
    int axis = 0;
    Count place_value = 1;  ///< the product of the axis's less significant extents
    Count step = 1;         ///< the axis's
  };

  /// The usual run's length and the distance to the next, both in elements.
  Digit usual_run(const Region& region, bool with_rest) const;

  Addressing addressing_;
  std::vector<SortedDigit> digits_;  ///< by rising stride
};

}  // namespace cimsim
