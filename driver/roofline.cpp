#include "driver/roofline.h"

#include <algorithm>

#include "sim/timing/ddr/replay.h"

namespace cimsim {
namespace {

double peak_left(const DdrSpec& ddr) { return ddr.peak_bytes_per_second() * ddr.share_left(); }

}  // namespace

Seconds time_at_array_peak(const Graph& graph, const Operator& op, const Chip& chip) {
  if (!op.contraction) return {};
  const auto bits = [&](int input) {
    return graph.tensor(op.inputs[static_cast<std::size_t>(input)]).bits;
  };
  const double peak =
      chip.peak_macs_per_second(bits(op.contraction->moving), bits(op.contraction->stationary));
  // `inspect` also shows networks whose weights are too wide for any macro.
  return Seconds(peak == 0 ? 0 : static_cast<double>(macs(op)) / peak);
}

std::string roofline_bound(const Graph& graph, const Operator& op, const Chip& chip, Bytes bytes) {
  const Arch& arch = chip.arch();
  const double arrays = time_at_array_peak(graph, op, chip).value();
  Count lanes = 0;
  for (const CoreModel& kind : chip.cores()) lanes += kind.spec().count * kind.spec().vector_lanes;
  const double vector_units = static_cast<double>(op.vector_operations) *
                              static_cast<double>(elements(graph.tensor(op.output).shape)) /
                              (static_cast<double>(lanes) * arch.clock.value());
  if (bytes.real() / peak_left(arch.ddr) > std::max(arrays, vector_units)) return "ddr";
  return arrays >= vector_units ? "compute" : "vector";
}

double ridge_point(const Graph& graph, const Chip& chip) {
  return 2 * chip.peak_macs_per_second(graph.activation_bits, graph.weight_bits) /
         peak_left(chip.arch().ddr);
}

double sustained_rate(const DdrSpec& ddr) {
  // Long enough to meet dozens of refreshes.
  constexpr Seconds kDuration(250e-6);
  const Bytes size =
      std::clamp(Bytes(static_cast<Count>(ddr.peak_bytes_per_second() * kDuration.value())),
                 ddr.burst, ddr.capacity());
  const DdrAccess read{.runs = {.run = size}};
  const double alone = size.real() / replay(ddr, std::span(&read, 1)).time.value();
  return alone * ddr.other_traffic.share_left(ddr.other_traffic.mean_rate().value() / alone);
}

}  // namespace cimsim
