#include "arch/cost/selector_model.h"

#include <cmath>

#include "arch/cost/macro_model.h"
#include "arch/cost/macro_work.h"

namespace cimsim {

void add_selectors(const MacroSpec& macro, const Technology& technology, Costs& costs) {
  // An assumption: a choice between two bits takes two gates.
  constexpr double kGatesPerChoice = 2;
  const auto [kept, among] = macro.structured_sparsity;
  if (kept == among) return;
  // The kept weights are in order, so each can come from only so many places.
  const auto places = static_cast<double>(among - kept + 1);
  const double index_bits = std::ceil(std::log2(places));
  const auto input_bits =
      static_cast<double>(macro.is_mac_array() ? kMultiplierBits : macro.input_bits_per_cycle);
  const double gates = (places - 1) * kGatesPerChoice * input_bits;
  const auto served_bits =
      static_cast<double>(macro.is_mac_array() ? kMultiplierBits : kBitsPerSelector);
  const double per_cell = static_cast<double>(macro.bits_per_cell) / served_bits;

  const Scaling scaling(kReferenceTechnology, technology);
  costs[Cost::cell_operation] += per_cell * gates * kFemto * kFittedConstants.array_gate *
                                 scaling.energy(kFittedConstants.exponents()) *
                                 macro.input_activity * macro.factors.cells;
  costs[Cost::cell_write] *= 1 + index_bits / served_bits;

  const double index_area = static_cast<double>(macro.rows * macro.weight_sets) * index_bits *
                            (macro.is_mac_array() ? kFlipFlopArea : kSramCell);
  const double gate_area = static_cast<double>(macro.rows_active) * gates * kGateArea;
  costs[Cost::cells_area] += per_cell * static_cast<double>(macro.cols) * (index_area + gate_area) *
                             kSquareMicrometre * scaling.area() * macro.factors.area;
  costs[Cost::drivers_area] *= static_cast<double>(among) / static_cast<double>(kept);
}

}  // namespace cimsim
