#include "arch/cost/chip_costs.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "arch/cost/core_model.h"
#include "arch/cost/die_model.h"
#include "arch/cost/mac_array_model.h"
#include "arch/cost/macro_model.h"
#include "arch/cost/macro_work.h"
#include "arch/cost/selector_model.h"
#include "arch/cost/sram_model.h"
#include "arch/cost/technology.h"
#include "arch/spec/core_kinds.h"

namespace cimsim {
namespace {

// ISAAC's router; the supply is an assumption.
constexpr Technology kRouterTechnology{Nanometres(32), Volts(0.9)};
constexpr double kRouterPerByte = 20.74 * kPico / 32;
constexpr double kRouterAreaPerByte = 0.15 / 32;

/// In random data, a wire rises for one bit in four.
constexpr double kWireActivity = 0.25;
/// An assumption.
constexpr double kBusTapShareOfRouter = 0.2;

/// An assumption: the word of a core's buffers.
constexpr Bytes kBufferWord{32};

/// Later costs build on earlier ones, such as leakage on area, so each is overridden as it is set.
class CostBuilder {
 public:
  /// `arch` has one kind of core. What depends on all kinds is left to `with_shared_parts`.
  explicit CostBuilder(Arch arch) : arch_(std::move(arch)) {
    add_macro();
    add_core();
    add_sram();
  }

  double core_area() const {
    return costs_[Cost::macro_area] * static_cast<double>(arch_.core.macros) +
           costs_[Cost::input_buffer_area] + costs_[Cost::accumulator_area] +
           costs_[Cost::vector_unit_area] + costs_[Cost::local_sram_area] +
           costs_[Cost::core_control_area];
  }

  const Costs& with_shared_parts(double cores, double mean_core_area) {
    add_noc(cores, mean_core_area);
    add_control();
    add_die(cores * mean_core_area);
    return costs_;
  }

 private:
  void set(Cost cost, double modelled) { costs_[cost] = arch_.overrides[cost].value_or(modelled); }
  double leakage_of(double logic_area) const {
    return logic_leakage(logic_area, arch_.technology).value();
  }

  /// A mesh hop is a router and a wire. A bus has no routers, but a tap for each core.
  void add_noc(double cores, double mean_core_area) {
    const bool bus = arch_.noc.topology == Topology::bus;
    const double length = hop_length(arch_.noc.topology, cores, mean_core_area);
    const double vdd = arch_.technology.vdd.value();
    const double wire = 8 * kWireActivity * kWirePerMillimetre * length * vdd * vdd;
    const Scaling router(kRouterTechnology, arch_.technology);
    const double share = bus ? kBusTapShareOfRouter : 1;
    set(Cost::noc_hop, wire + share * kRouterPerByte * router.energy());
    set(Cost::noc_area, share * kRouterAreaPerByte * arch_.noc.width.real() * router.area() *
                            (cores + static_cast<double>(arch_.dma.ports)));
    set(Cost::noc_leakage, leakage_of(costs_[Cost::noc_area]));
  }

  void add_control() {
    const Controller sequencer = controller(arch_);
    const SramCosts buffer = memory(arch_.dma.chunk * arch_.dma.queue_depth, kBufferWord);
    set(Cost::sequencer, sequencer.cycle_energy);
    set(Cost::sequencer_area, sequencer.area);
    set(Cost::dma_byte, (buffer.read + buffer.write).value() / kBufferWord.real());
    set(Cost::dma_area, dma_register_area(arch_) + buffer.area.value());
    set(Cost::ddr_queue_area, ddr_queue_area(arch_));
    set(Cost::control_leakage,
        (sequencer.leakage + buffer.leakage).value() +
            leakage_of(dma_register_area(arch_) + costs_[Cost::ddr_queue_area]));
    set(Cost::ddr_phy_bit, arch_.ddr.is_port() ? 0 : ddr_phy_energy(arch_.technology));
    set(Cost::ddr_phy_standby,
        kPhyStandbyShare * costs_[Cost::ddr_phy_bit] * 8 * arch_.ddr.peak_bytes_per_second());
  }

  void add_die(double cores_area) {
    const double shared = costs_[Cost::sram_area] + costs_[Cost::noc_area] +
                          costs_[Cost::sequencer_area] + costs_[Cost::dma_area] +
                          costs_[Cost::ddr_queue_area];
    // A queue's registers are clocked only as they are written, and a PHY has a clock of its own.
    set(Cost::clock_tree,
        clock_energy(shared, costs_[Cost::noc_area] + controller(arch_).logic_area,
                     arch_.technology));

    const double vdd = arch_.technology.vdd.value();
    set(Cost::wake, kSupplyFaradsPerSquareMillimetre * vdd * vdd);
    set(Cost::wake_time, kWakeTime.value());
    if (arch_.power.gating)
      set(Cost::power_switch_area, kPowerSwitchShare * (cores_area + costs_[Cost::sram_area]));

    const double parts = cores_area + shared + costs_[Cost::power_switch_area] +
                         priced(arch_.ddr.channels, arch_.ddr.interface_area.value());
    set(Cost::floorplan_area, kFloorplanOverhead * parts);
    set(Cost::fixed_area, 0);
    set(Cost::fixed_power, 0);
    set(Cost::pad_area, pad_ring_area(parts + costs_[Cost::floorplan_area]));
  }

  /// A figure for the whole macro is shared out in the model's proportions.
  template <class Total>
  void set_whole(Cost whole, std::span<const Cost> parts, Total total) {
    for (const Cost part : parts) set(part, costs_[part]);
    const double modelled = total();
    set(whole, modelled);
    if (!arch_.overrides[whole]) return;
    for (const Cost part : parts) costs_[part] *= costs_[whole] / modelled;
  }

  SramCosts memory(Bytes capacity, Bytes word) const {
    return memory_costs(arch_, capacity, 1, word);
  }

  void add_macro() {
    const MacroSpec& macro = arch_.macro;
    if (macro.is_mac_array()) {
      model_mac_array_energy(macro, arch_.technology, costs_);
      model_mac_array_area(macro, arch_.technology, costs_);
    } else {
      model_macro_energy(macro, arch_.technology, kFittedConstants, costs_);
      model_macro_area(macro, arch_.technology, costs_);
      model_macro_writes(arch_, costs_);
    }
    add_selectors(macro, arch_.technology, costs_);
    set_whole(Cost::macro_cycle_energy, kMacroEnergyParts, [&] {
      const Count weight_bits = std::min<Count>(8, macro.cols * macro.bits_per_cell);
      const MacroActions actions = vector_actions(macro, full_block(macro, 8, weight_bits));
      return compute_energy(actions, costs_).value() / static_cast<double>(actions.cycles);
    });
    set_whole(Cost::macro_area, kMacroAreaParts, [&] {
      double area = 0;
      for (const Cost part : kMacroAreaParts) area += costs_[part];
      return area;
    });
    for (const Cost cost : {Cost::cell_write, Cost::macro_write_time}) set(cost, costs_[cost]);
    set(Cost::macro_cycle_time, macro_cycle_time(macro, arch_.technology).value());
    if (macro.is_analog()) set(Cost::macro_adc_time, costs_[Cost::macro_cycle_time]);
    set(Cost::macro_leakage, macro_leakage(arch_, costs_).value());
  }

  void add_core() {
    const CoreSpec& core = arch_.core;
    const double logic = Scaling(kLogicTechnology, arch_.technology).energy();
    const auto bits = static_cast<double>(core.accumulator_bits);
    const SramCosts buffer = memory(core.input_buffer, kBufferWord);
    const SramCosts sums = memory(core.accumulator, kBufferWord);
    set(Cost::input_buffer_read, buffer.read.value() / kBufferWord.real());
    set(Cost::input_buffer_write, buffer.write.value() / kBufferWord.real());
    set(Cost::accumulation, bits * logic * (kAddPerBit + kRegisterPerBit));
    set(Cost::accumulator_access,
        bits * (sums.read + sums.write).value() / 2 / to_bits(kBufferWord).real());
    set(Cost::vector_operation, logic * (kMultiply8Bits + bits * (kAddPerBit + kRegisterPerBit)));

    // An assumption: a lane multiplies a partial sum by 8 bits, adds, and has two registers.
    const double lane = kSquareMicrometre * bits * (9 * kFullAdderArea + 2 * kFlipFlopArea) *
                        Scaling(kReferenceTechnology, arch_.technology).area();
    set(Cost::vector_unit_area, lane * static_cast<double>(core.vector_lanes));
    set(Cost::input_buffer_area, buffer.area.value());
    set(Cost::accumulator_area, sums.area.value());

    const LocalSramSpec& own = core.local_sram;
    const SramCosts local = memory_costs(arch_, own.size, own.banks, own.width);
    set(Cost::local_sram_read, local.read.value() / own.width.real());
    set(Cost::local_sram_write, local.write.value() / own.width.real());
    // A figure at the top level is not meant for kinds that have none.
    if (own.size > Bytes(0)) set(Cost::local_sram_area, local.area.value());

    const Controller control = controller(arch_);
    set(Cost::core_control, control.cycle_energy);
    set(Cost::core_control_area, control.area);
    set(Cost::core_leakage,
        (buffer.leakage + sums.leakage + local.leakage + control.leakage).value() +
            leakage_of(costs_[Cost::vector_unit_area]));
    // A macro's own registers are in its energy.
    set(Cost::core_clock,
        clock_energy(core_area(), costs_[Cost::vector_unit_area] + control.logic_area,
                     arch_.technology));
  }

  void add_sram() {
    const SramSpec& sram = arch_.sram;
    const SramCosts whole = memory_costs(arch_, sram.size, sram.banks, sram.width);
    set(Cost::sram_read, whole.read.value() / sram.width.real());
    set(Cost::sram_write, whole.write.value() / sram.width.real());
    set(Cost::sram_area, whole.area.value());
    set(Cost::sram_leakage, whole.leakage.value());
  }

  Arch arch_;
  Costs costs_;
};

}  // namespace

double hop_length(Topology topology, double cores, double mean_core_area) {
  return std::sqrt(mean_core_area) * (topology == Topology::bus ? std::ceil(cores / 2) : 1);
}

std::vector<Costs> derive_costs(const Arch& arch) {
  const CoreKinds kinds(arch);
  const auto cores = static_cast<double>(kinds.cores());
  std::vector<CostBuilder> builders;
  double mean_core_area = 0;
  for (int kind = 0; kind < kinds.count(); ++kind) {
    mean_core_area += builders.emplace_back(with_only(arch, kinds[kind])).core_area() *
                      (static_cast<double>(kinds[kind].core.count) / cores);
  }
  std::vector<Costs> costs;
  costs.reserve(builders.size());
  for (CostBuilder& builder : builders)
    costs.push_back(builder.with_shared_parts(cores, mean_core_area));
  return costs;
}

}  // namespace cimsim
