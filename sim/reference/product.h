#pragma once

#include <vector>

#include "common/units.h"

namespace cimsim {

/// The position of padding, which is zero. It stays negative whatever offsets are added.
inline constexpr Count kPadding = -(Count{1} << 56);

/// A matrix product whose operands lie scattered in arrays, as a conv's windows do:
///   sums[vector_sums[v] + column_sums[c]] +=
///       data[row.vectors[v] + row.data] × weights[column_weights[c] + row.weight]
/// for every vector v, column c and row.
struct ScatteredProduct {
  struct Row {
    const Count* vectors;
    Count data;
    Count weight;
  };

  std::vector<Row> rows;
  std::vector<Count> vector_sums;
  std::vector<Count> column_sums;
  std::vector<Count> column_weights;

  void add(const double* data, const double* weights, double* sums) const;
};

}  // namespace cimsim
