#include "mapper/rewrite/transform_costs.h"

#include <bit>

namespace cimsim {
namespace {

/// The bits by which a sum can outgrow its terms, if their factors add up to `gain`.
Count growth(Count gain) {
  return static_cast<Count>(std::bit_width(static_cast<std::uint64_t>(gain - 1)));
}

/// Of one axis of a Winograd transform, with its matrices scaled to whole numbers.
struct WinogradAxis {
  Count input_operations;
  Count output_operations;
  /// The largest sum of magnitudes in a row of each matrix.
  Count input_gain;
  Count weight_gain;
  Count output_gain;
};

constexpr WinogradAxis kTwoOutputs{4, 4, 2, 3, 3};
constexpr WinogradAxis kFourOutputs{12, 10, 10, 7, 19};

// The input transform passes over all rows and all columns of a patch. The output transform passes
// over its columns, and then over the rows that are left.
TransformCosts winograd_costs(const ConvTransform& transform) {
  const WinogradAxis& axis = transform.method == ConvMethod::winograd ? kTwoOutputs : kFourOutputs;
  const Count inputs = transform.patch()[0];
  const Count outputs = transform.tile[0];
  const Count input_growth = growth(axis.input_gain * axis.input_gain);
  return {ceil_div(2 * axis.input_operations, inputs),
          ceil_div((inputs + outputs) * axis.output_operations, outputs * outputs), input_growth,
          growth(axis.weight_gain * axis.weight_gain),
          input_growth + growth(axis.output_gain * axis.output_gain)};
}

// n complex points take n/2 × log2 n butterflies of six multiply-adds, and real ones half of that.
// Before the inverse, two additions join the four real products of each point.
TransformCosts fft_costs(const ConvTransform& transform) {
  const Count inputs = elements(transform.patch());
  const Count numbers = elements(transform.points()) * transform.parts();
  const Count operations = 3 * inputs * growth(inputs) / 2;
  return {ceil_div(operations, numbers), ceil_div(operations + numbers, elements(transform.tile)),
          growth(inputs), growth(elements(transform.kernel)), growth(inputs)};
}

}  // namespace

TransformCosts costs_of(const ConvTransform& transform) {
  return transform.is_fft() ? fft_costs(transform) : winograd_costs(transform);
}

}  // namespace cimsim
