#pragma once

#include <vector>

#include "mapper/import/onnx/draft.h"

namespace cimsim::onnx_import {

/// Calls `visit` with first + Σ index × stride, for each index of `dims` in row-major order.
template <class Visit>
void for_each_offset(Count first, const Dims& dims, const Dims& strides, Visit visit) {
  Dims index(dims.size());
  Count offset = first;
  for (Count left = element_count(dims); left > 0; --left) {
    visit(offset);
    for (Count axis = std::ssize(dims) - 1; axis >= 0; --axis) {
      offset += strides[axis];
      if (++index[axis] < dims[axis]) break;
      offset -= strides[axis] * dims[axis];
      index[axis] = 0;
    }
  }
}

inline std::vector<double> strided_read(const std::vector<double>& data, Count first,
                                        const Dims& dims, const Dims& strides) {
  std::vector<double> result;
  for_each_offset(first, dims, strides, [&](Count offset) { result.push_back(data[offset]); });
  return result;
}

/// The strides with which a tensor of shape `from` is read as one of rank `rank` that repeats it.
inline Dims broadcast_strides(const Dims& from, Count rank) {
  const Dims raised = raised_to_rank(from, rank);
  Dims strides = row_major_strides(raised);
  for (Count axis = 0; axis < rank; ++axis) {
    if (raised[axis] == 1) strides[axis] = 0;
  }
  return strides;
}

inline std::vector<double> broadcast_data(const Value& value, const Dims& dims) {
  return strided_read(value.data, 0, dims, broadcast_strides(value.dims, std::ssize(dims)));
}

}  // namespace cimsim::onnx_import
