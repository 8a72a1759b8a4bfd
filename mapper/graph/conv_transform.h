#pragma once

#include "mapper/graph/graph.h"
#include "mapper/graph/rewrite_options.h"

namespace cimsim {

/// How Winograd's method or an FFT cuts a conv's image into tiles. Each tile's inputs are
/// transformed into points, each point is multiplied by a matrix of its own, and the products are
/// transformed into the tile's outputs. Shapes have the spatial axes only.
struct ConvTransform {
  ConvMethod method = ConvMethod::winograd;
  Shape kernel;
  Shape tile;  ///< outputs

  /// For a conv of these sizes, which the method must fit.
  static ConvTransform of_conv(ConvMethod method, const Shape& kernel, const Shape& outputs);
  /// That of an operator which has its `attributes`.
  static ConvTransform of_operator(const Operator& op);
  Attributes attributes() const;

  bool is_fft() const { return method == ConvMethod::fft; }
  /// The inputs of one tile.
  Shape patch() const;
  /// Half of a real signal's spectrum mirrors the other, so one axis of an FFT is cut short.
  Shape points() const;
  /// The real numbers in a point.
  Count parts() const { return is_fft() ? 2 : 1; }

  friend bool operator==(const ConvTransform&, const ConvTransform&) = default;
};

/// The types of the two operators, which no workload can name. The first gives the axes point,
/// batch, tiles, part and channel. The second reads products with the same axes, where each channel
/// has a column for each part of its weight, and may have a bias.
inline constexpr std::string_view kInputTransform = "input_transform";
inline constexpr std::string_view kOutputTransform = "output_transform";

/// The value of a conv's attribute `method`, if it has one.
std::optional<ConvMethod> method_of(const Operator& op);
std::string method_name(ConvMethod method);

}  // namespace cimsim
