#include "mapper/import/onnx/dims.h"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "common/arithmetic.h"
#include "mapper/graph/builder.h"

namespace cimsim::onnx_import {

Count element_count(const Dims& dims) {
  Count nonzero = 1;
  for (const Count extent : dims) {
    if (extent < 0) throw InputError(fmt::format("shape {} has a negative extent", describe(dims)));
    if (extent > kMaxTensorElements / nonzero) {
      throw InputError(fmt::format(
          "shape {} is beyond the limit of 2^48 elements; use smaller dimensions", describe(dims)));
    }
    nonzero *= std::max<Count>(extent, 1);
  }
  return contains(dims, 0) ? 0 : nonzero;
}

Count element_count(const Dims& dims, Count begin, Count end) {
  return element_count(part(dims, begin, end));
}

std::string describe(const Dims& dims) {
  constexpr std::size_t kLongest = 120;
  std::string text;
  for (const Count extent : dims) {
    if (text.size() > kLongest) return text + "x...";
    text += (text.empty() ? "" : "x") + std::to_string(extent);
  }
  return text.empty() ? "a scalar" : text;
}

Shape to_shape(const Dims& dims) {
  if (std::ssize(dims) > kMaxRank) {
    throw InputError(fmt::format("shape {} has more than {} axes", describe(dims), kMaxRank));
  }
  Shape shape;
  for (const Count extent : dims) shape.push_back(extent);
  return dims.empty() ? Shape{1} : shape;
}

Count resolve_axis(Count axis, Count rank) {
  if (axis < -rank || axis >= rank) {
    throw InputError(fmt::format("there is no axis {} in a tensor with {} axes", axis, rank));
  }
  return axis < 0 ? axis + rank : axis;
}

Axes resolve_axes(const Axes& axes, Count rank) {
  Axes resolved;
  for (const Count given : axes) {
    const Count axis = resolve_axis(given, rank);
    if (contains(resolved, axis)) throw InputError(fmt::format("axis {} is listed twice", axis));
    resolved.push_back(axis);
  }
  return resolved;
}

Axes axis_range(Count begin, Count end) {
  Axes axes;
  for (Count axis = begin; axis < end; ++axis) axes.push_back(axis);
  return axes;
}

bool contains(const Axes& axes, Count axis) { return std::ranges::find(axes, axis) != axes.end(); }

Dims broadcast(const Dims& a, const Dims& b) {
  const Count rank = std::max(std::ssize(a), std::ssize(b));
  Dims result = raised_to_rank(a, rank);
  const Dims other = raised_to_rank(b, rank);
  for (Count axis = 0; axis < rank; ++axis) {
    if (result[axis] == 1) result[axis] = other[axis];
    if (other[axis] != 1 && other[axis] != result[axis]) {
      throw InputError(fmt::format("shapes {} and {} do not broadcast", describe(a), describe(b)));
    }
  }
  return result;
}

Dims raised_to_rank(Dims dims, Count rank) {
  if (std::ssize(dims) < rank) dims.insert(dims.begin(), rank - std::ssize(dims), 1);
  return dims;
}

Dims without_unit_axes(Dims dims) {
  std::erase(dims, 1);
  return dims;
}

Dims along_axis(Count rank, Count axis, Count extent) {
  Dims dims(rank, 1);
  dims[resolve_axis(axis, rank)] = extent;
  return dims;
}

Dims row_major_strides(const Dims& dims) {
  Dims strides(dims.size(), 1);
  for (Count axis = std::ssize(dims) - 1; axis > 0; --axis) {
    strides[axis - 1] = checked_mul(strides[axis], dims[axis]);
  }
  return strides;
}

Dims joined(Dims front, const Dims& back) {
  for (const Count extent : back) front.push_back(extent);
  return front;
}

Dims part(const Dims& dims, Count begin, Count end) {
  ensure(0 <= begin && begin <= end && end <= std::ssize(dims), "a shape lacks these axes");
  return {dims.begin() + begin, dims.begin() + end};
}

Dims permuted(const Dims& dims, const Axes& permutation) {
  Dims result;
  for (const Count axis : permutation) result.push_back(dims[axis]);
  return result;
}

Axes inverse(const Axes& permutation) {
  Axes result(permutation.size());
  for (Count axis = 0; axis < std::ssize(permutation); ++axis) result[permutation[axis]] = axis;
  return result;
}

Count saturate(double value) {
  constexpr double kLimit = 0x1p60;
  return std::isnan(value) ? 0 : static_cast<Count>(std::clamp(value, -kLimit, kLimit));
}

}  // namespace cimsim::onnx_import
