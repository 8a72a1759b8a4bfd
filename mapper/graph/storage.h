#pragma once

#include <memory>
#include <set>
#include <vector>

#include "common/strided_runs.h"
#include "mapper/graph/graph.h"
#include "mapper/graph/run_shape.h"

namespace cimsim {

/// Where every tensor lies in DDR, and which layout operators are free views. A view's result has
/// no bytes of its own. The parts of a concat that is a view are written into its result in place.
/// The graph must outlive this.
class Storage {
 public:
  Storage(const Graph& graph, Count parameter_bits);
  ~Storage();
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  const Graph& graph() const;
  /// Of one element, as it is stored.
  Count bits(TensorId tensor) const;
  /// Of the whole tensor, with no gaps between its elements.
  Bits packed_size(TensorId tensor) const {
    return Bits(elements(graph().tensor(tensor).shape) * bits(tensor));
  }
  /// All tensors together.
  Bytes size() const;

  /// A layout operator that costs nothing. Any other operator computes or copies its result.
  bool is_view(OpId op) const;
  /// The tensors, no views themselves, whose elements make up this one: itself if it is no view.
  const std::vector<TensorId>& roots(TensorId tensor) const;
  /// The tensor's axes from the slowest in memory to the fastest.
  PerAxis<int> memory_order(TensorId tensor) const;

  /// Useful bytes of a region with these counts and steps, wherever it starts: elements × bits / 8
  /// for whole-byte elements, else with each run rounded up. Neither allocates.
  Bytes transfer_bytes(TensorId tensor, const Region& region) const;
  RunShape run_shape(TensorId tensor, const Region& region) const;
  /// The region's runs, as few as the layout allows. They add up to `transfer_bytes`.
  void append_runs(TensorId tensor, const Region& region, std::vector<StridedRuns>& runs) const;
  /// The first byte of a tensor that is no view. A weight matrix has room for each of its columns
  /// to be rounded up to a byte, and lies in the order in which macros are written.
  Count address(TensorId tensor) const;
  /// The ranges of addresses that tensors were given, rising. A concat's parts share one.
  const std::vector<Interval>& areas() const;
  /// Which of those holds this address.
  std::size_t area_at(Count address) const;

 private:
  struct Placements;
  std::unique_ptr<const Placements> placements_;
};

/// What no schedule can avoid: the input bytes that are touched, the weight matrices, the outputs.
/// The inputs and matrices that are `on_chip` already do not count.
Bytes traffic_floor(const Storage& storage, const std::set<TensorId>& on_chip = {});

}  // namespace cimsim
