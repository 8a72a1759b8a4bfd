#pragma once

#include <string>
#include <vector>

#include "mapper/graph/region.h"

namespace cimsim::onnx_import {

/// An ONNX shape. Unlike a `Shape` it may have no axes, or an axis of extent 0.
using Dims = std::vector<Count>;
/// Axis numbers, counted from the front.
using Axes = std::vector<Count>;

/// Throws InputError for a negative extent or too many elements.
Count element_count(const Dims& dims);
/// The elements of the axes from `begin` up to `end`.
Count element_count(const Dims& dims, Count begin, Count end);
/// "1x3x224x224", or "a scalar".
std::string describe(const Dims& dims);
Shape to_shape(const Dims& dims);

/// An axis that may count from the end, checked against the rank.
Count resolve_axis(Count axis, Count rank);
/// The same for several axes, which must differ.
Axes resolve_axes(const Axes& axes, Count rank);
Axes axis_range(Count begin, Count end);
bool contains(const Axes& axes, Count axis);

Dims broadcast(const Dims& a, const Dims& b);
/// With axes of extent 1 in front.
Dims raised_to_rank(Dims dims, Count rank);
Dims without_unit_axes(Dims dims);
/// 1 on every axis but one.
Dims along_axis(Count rank, Count axis, Count extent);
Dims row_major_strides(const Dims& dims);
Dims joined(Dims front, const Dims& back);
Dims part(const Dims& dims, Count begin, Count end);
Dims permuted(const Dims& dims, const Axes& permutation);
Axes inverse(const Axes& permutation);

/// A real as the nearest count towards zero. Exporters write "to the end" as the largest integer.
Count saturate(double value);

}  // namespace cimsim::onnx_import
