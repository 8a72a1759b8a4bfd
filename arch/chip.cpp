#include "arch/chip.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "arch/chip_costs.h"
#include "arch/macro_model.h"
#include "common/arithmetic.h"

namespace cimsim {
namespace {

/// So that a time which is a whole number of cycles on paper does not round to one more.
constexpr double kTolerance = 1 + 1e-9;

double real(Count count) { return static_cast<double>(count); }

}  // namespace

Chip::Chip(Arch arch) : arch_(std::move(arch)), costs_(derive_costs(arch_)) {
  const double cycle = costs_[Cost::macro_cycle_time] * arch_.clock.value();
  if (cycle > kTolerance) cycles_per_macro_cycle_ = cycle;
  const double write = costs_[Cost::macro_write_time] * arch_.clock.value() / kTolerance;
  cycles_per_write_ = std::max(Cycles(1), Cycles(static_cast<Count>(std::ceil(write))));
}

Count Chip::outputs_per_macro(Count weight_bits) const {
  return arch_.macro.cols / columns_per_weight(arch_.macro, weight_bits);
}

double Chip::cycles_per_vector(const BlockUse& block) const {
  return real(vector_actions(arch_.macro, block).cycles) * cycles_per_macro_cycle_;
}

MacroActions Chip::multiply_actions(const BlockUse& block, Count vectors) const {
  const MacroActions one = vector_actions(arch_.macro, block);
  return {.cycles = checked_mul(one.cycles, vectors),
          .row_drives = checked_mul(one.row_drives, vectors),
          .cell_operations = checked_mul(one.cell_operations, vectors),
          .conversions = checked_mul(one.conversions, vectors),
          .shift_adds = checked_mul(one.shift_adds, vectors),
          .cell_cycles_in_use = checked_mul(one.cell_cycles_in_use, vectors)};
}

Cycles Chip::write_time(const BlockUse& block) const {
  const Bits bits(write_actions(block).cell_writes * arch_.macro.bits_per_cell);
  return Cycles(checked_mul(transfer_time(to_bytes(bits), arch_.macro.write_width).value(),
                            cycles_per_write_.value()));
}

MacroActions Chip::write_actions(const BlockUse& block) const {
  // The zeros beside a diagonal must be written too.
  return {.cell_writes =
              block.rows * block.outputs * columns_per_weight(arch_.macro, block.weight_bits)};
}

template <class Add>
void Chip::for_each_energy(const Actions& actions, Seconds elapsed, Add add) const {
  using enum Boundary;
  const auto priced = [this](Count count, Cost each) { return real(count) * costs_[each]; };
  const double time = elapsed.value();
  const double cores = real(arch_.core.count);

  const MacroActions& m = actions.core.macro;
  add("macro_drivers", macro, priced(m.row_drives, Cost::row_drive));
  add("macro_cells", macro, priced(m.cell_operations, Cost::cell_operation));
  add("macro_adder_tree", macro, priced(m.cell_operations, Cost::adder_tree));
  add("macro_adc", macro, priced(m.conversions, Cost::adc_conversion));
  add("macro_shift_add", macro,
      priced(m.conversions, Cost::column_sum) + priced(m.shift_adds, Cost::shift_add));
  add("macro_control", macro, priced(m.cycles, Cost::macro_control));
  add("macro_write", macro, priced(m.cell_writes, Cost::cell_write));
  add("macro_leakage", macro, time * cores * priced(arch_.core.macros, Cost::macro_leakage));

  const CoreActions& core = actions.core;
  add("input_buffer", chip,
      priced(core.input_buffer_read.value(), Cost::input_buffer_read) +
          priced(core.input_buffer_written.value(), Cost::input_buffer_write));
  add("accumulator", chip,
      priced(core.accumulations, Cost::accumulation) +
          priced(core.accumulator_accesses, Cost::accumulator_access));
  add("vector_unit", chip, priced(core.vector_operations, Cost::vector_operation));
  add("core_leakage", chip, time * cores * costs_[Cost::core_leakage]);
  add("sram", chip,
      priced(actions.sram_read.value(), Cost::sram_read) +
          priced(actions.sram_written.value(), Cost::sram_write));
  add("sram_leakage", chip, time * costs_[Cost::sram_leakage]);
  add("noc", chip, priced(actions.noc_byte_hops, Cost::noc_hop));
  add("noc_leakage", chip, time * costs_[Cost::noc_leakage]);

  const DdrActions& ddr = actions.ddr;
  const DdrEnergy& each = arch_.ddr.energy;
  add("ddr_activate", system, real(ddr.activates) * each.activate.value());
  add("ddr_read", system, real(ddr.read_bursts) * each.read_burst.value());
  add("ddr_write", system, real(ddr.write_bursts) * each.write_burst.value());
  add("ddr_refresh", system, real(ddr.refreshes) * each.refresh.value());
  add("ddr_background", system,
      time * real(arch_.ddr.channels) * each.idle_background.value() +
          ((each.active_background - each.idle_background) * ddr.open_time).value());
  add("ddr_io", system,
      real(ddr.read_bursts + ddr.write_bursts) * to_bits(arch_.ddr.burst).real() *
          each.io_per_bit.value());
}

Joules Chip::energy(const Actions& actions, Seconds elapsed) const {
  double total = 0;
  for_each_energy(
      actions, elapsed,
      [&total](const char* /*name*/, Boundary /*boundary*/, double joules) { total += joules; });
  return Joules(total);
}

std::vector<ComponentEnergy> Chip::energy_breakdown(const Actions& actions, Seconds elapsed) const {
  std::vector<ComponentEnergy> components;
  for_each_energy(actions, elapsed, [&](const char* name, Boundary boundary, double joules) {
    components.push_back({name, boundary, Joules(joules)});
  });
  return components;
}

std::vector<ComponentArea> Chip::area_breakdown() const {
  const auto all = [this](Count count, Cost each) {
    return SquareMillimetres(real(count) * costs_[each]);
  };
  const Count cores = arch_.core.count;
  const Count macros = cores * arch_.core.macros;
  return {{"macro_drivers", all(macros, Cost::drivers_area)},
          {"macro_cells", all(macros, Cost::cells_area)},
          {"macro_adder_tree", all(macros, Cost::adder_tree_area)},
          {"macro_adc", all(macros, Cost::adc_area)},
          {"macro_shift_add", all(macros, Cost::shift_add_area)},
          {"macro_write", all(macros, Cost::write_area)},
          {"input_buffer", all(cores, Cost::input_buffer_area)},
          {"accumulator", all(cores, Cost::accumulator_area)},
          {"vector_unit", all(cores, Cost::vector_unit_area)},
          {"sram", all(1, Cost::sram_area)},
          {"noc", all(1, Cost::noc_area)},
          {"ddr_interface", arch_.ddr.interface_area * real(arch_.ddr.channels)}};
}

SquareMillimetres Chip::area() const {
  SquareMillimetres total;
  for (const ComponentArea& part : area_breakdown()) total += part.area;
  return total;
}

Hertz Chip::macro_clock() const { return arch_.clock / cycles_per_macro_cycle_; }

double Chip::peak_macs_per_second(Count activation_bits, Count weight_bits) const {
  const MacroSpec& macro = arch_.macro;
  const BlockUse full = full_block(macro, activation_bits, weight_bits);
  // A last row group or round of conversions that is part empty takes a whole cycle, so the best
  // block may be smaller than the macro.
  double best = 0;
  const Count fewest = macro.adc_count == 0 ? std::max<Count>(full.outputs, 1) : 1;
  for (Count outputs = fewest; outputs <= full.outputs; ++outputs) {
    const Count rows = macro.rows_active;
    const BlockUse block{rows, outputs, rows * outputs, activation_bits, weight_bits};
    best = std::max(best, real(block.weights) / cycles_per_vector(block));
  }
  return best * arch_.clock.value() * real(arch_.core.count * arch_.core.macros);
}

Count Chip::adc_bits_lost() const {
  if (!arch_.macro.is_analog()) return 0;
  return std::max<Count>(lossless_bits(arch_.macro) - arch_.macro.adc_bits, 0);
}

double Chip::macro_peak_tops_per_watt(Count activation_bits, Count weight_bits) const {
  return peak_tops_per_watt(arch_.macro, costs_, activation_bits, weight_bits);
}

Bytes Chip::array_capacity() const {
  const MacroSpec& macro = arch_.macro;
  return to_bytes(Bits(arch_.core.count * arch_.core.macros * macro.weight_sets * macro.rows *
                       macro.cols * macro.bits_per_cell));
}

Watts Chip::idle_power() const {
  const Seconds interval = arch_.ddr.clock_period * real(arch_.ddr.timing.refi);
  return energy({.ddr = {.refreshes = arch_.ddr.channels}}, interval) / interval;
}

std::optional<double> Chip::endurance() const { return cell_endurance(arch_.macro); }

}  // namespace cimsim
