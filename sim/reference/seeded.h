#pragma once

#include <cstdint>

#include "mapper/graph/graph.h"

namespace cimsim {

/// Random values for a tensor that no operator produces, chosen to suit its use. Each depends only
/// on the seed, the tensor's name and the element's row-major position.
class SeededValues {
 public:
  SeededValues(const Graph& graph, TensorId tensor, std::uint64_t seed);

  double at(Count position) const;

  /// Values are uniform from `low` up to `high`, and then rounded down if `whole`.
  struct Spread {
    double low = -1;
    double high = 1;
    bool whole = false;
  };

 private:
  Spread spread_;
  std::uint64_t state_;
};

}  // namespace cimsim
