#include "mapper/graph/conv_transform.h"

#include <algorithm>
#include <bit>

namespace cimsim {
namespace {

Count power_of_two_from(Count least) {
  return static_cast<Count>(std::bit_ceil(static_cast<std::uint64_t>(least)));
}

// Over half of a patch must be new outputs. Larger patches save little more, and their weights
// grow.
Count fft_outputs(Count taps, Count outputs) {
  if (taps == 1) return 1;
  return power_of_two_from(std::min(2 * taps + 1, outputs + taps - 1)) - taps + 1;
}

Shape shape_named(const Operator& op, const std::string& name) {
  Shape shape;
  for (const Count extent : std::get<std::vector<Count>>(op.attributes.at(name)))
    shape.push_back(extent);
  return shape;
}

}  // namespace

ConvTransform ConvTransform::of_conv(ConvMethod method, const Shape& kernel, const Shape& outputs) {
  ConvTransform transform{method, kernel,
                          Shape(kernel.rank(), method == ConvMethod::winograd4 ? 4 : 2)};
  for (int axis = 0; transform.is_fft() && axis < kernel.rank(); ++axis)
    transform.tile[axis] = fft_outputs(kernel[axis], outputs[axis]);
  return transform;
}

ConvTransform ConvTransform::of_operator(const Operator& op) {
  return {method_of(op).value(), shape_named(op, "kernel"), shape_named(op, "tile")};
}

Attributes ConvTransform::attributes() const {
  return {{"method", method_name(method)},
          {"kernel", std::vector<Count>(kernel.begin(), kernel.end())},
          {"tile", std::vector<Count>(tile.begin(), tile.end())}};
}

Shape ConvTransform::patch() const {
  Shape inputs = tile;
  for (int axis = 0; axis < tile.rank(); ++axis) inputs[axis] += kernel[axis] - 1;
  return inputs;
}

Shape ConvTransform::points() const {
  Shape all = patch();
  if (!is_fft()) return all;
  Count& longest = *std::ranges::max_element(all);
  longest = longest / 2 + 1;
  return all;
}

std::optional<ConvMethod> method_of(const Operator& op) {
  const auto found = op.attributes.find("method");
  if (found == op.attributes.end()) return std::nullopt;
  return static_cast<ConvMethod>(
      std::ranges::find(kConvMethodNames, std::get<std::string>(found->second)) -
      kConvMethodNames.begin());
}

std::string method_name(ConvMethod method) {
  return std::string(kConvMethodNames.at(static_cast<std::size_t>(method)));
}

}  // namespace cimsim
