#include "arch/cost/chip_costs.h"

#include <algorithm>
#include <cmath>
#include <span>

#include "arch/cost/core_model.h"
#include "arch/cost/macro_model.h"
#include "arch/cost/macro_work.h"
#include "arch/cost/sram_model.h"
#include "arch/cost/technology.h"

namespace cimsim {
namespace {

// Horowitz, ISSCC 2014, as quoted; the supply is an assumption. The register is Aladdin's.
constexpr Technology kLogicTechnology{Nanometres(45), Volts(0.9)};
constexpr double kMultiply8Bits = 0.2 * kPico;
constexpr double kAddPerBit = 0.1 * kPico / 32;
constexpr double kRegisterPerBit = 0.009 * kPico;

// ISAAC's router; the supply is an assumption.
constexpr Technology kRouterTechnology{Nanometres(32), Volts(0.9)};
constexpr double kRouterPerByte = 20.74 * kPico / 32;
constexpr double kRouterAreaPerByte = 0.15 / 32;
constexpr double kWirePerMillimetre = 200 * kFemto;
/// In random data, a wire rises for one bit in four.
constexpr double kWireActivity = 0.25;
/// An assumption.
constexpr double kBusTapShareOfRouter = 0.2;

/// An assumption: the word of a core's buffers.
constexpr Bytes kBufferWord{32};

/// Later costs build on earlier ones, such as leakage on area, so each is overridden as it is set.
class CostBuilder {
 public:
  explicit CostBuilder(const Arch& arch) : arch_(arch) {
    add_macro();
    add_core();
    add_sram();
    add_noc();
  }

  const Costs& costs() const { return costs_; }

 private:
  void set(Cost cost, double modelled) { costs_[cost] = arch_.overrides[cost].value_or(modelled); }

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
    return sram_costs(capacity, word, arch_.sram.device, arch_.technology);
  }

  void add_macro() {
    const MacroSpec& macro = arch_.macro;
    model_macro_energy(macro, arch_.technology, kFittedConstants, costs_);
    set_whole(Cost::macro_cycle_energy, kMacroEnergyParts, [&] {
      const Count weight_bits = std::min<Count>(8, macro.cols * macro.bits_per_cell);
      const MacroActions actions = vector_actions(macro, full_block(macro, 8, weight_bits));
      return compute_energy(actions, costs_).value() / static_cast<double>(actions.cycles);
    });
    model_macro_area(macro, arch_.technology, costs_);
    set_whole(Cost::macro_area, kMacroAreaParts, [&] {
      double area = 0;
      for (const Cost part : kMacroAreaParts) area += costs_[part];
      return area;
    });
    model_macro_writes(arch_, costs_);
    for (const Cost cost : {Cost::cell_write, Cost::macro_write_time}) set(cost, costs_[cost]);
    set(Cost::macro_cycle_time, macro_cycle_time(macro, arch_.technology).value());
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
    set(Cost::core_leakage, (buffer.leakage + sums.leakage).value() +
                                logic_leakage(costs_[Cost::vector_unit_area], arch_.technology));
  }

  /// An access pays for the way to its bank too, so its energy follows the whole capacity.
  void add_sram() {
    const SramSpec& sram = arch_.sram;
    const SramCosts whole = memory(sram.size, sram.width);
    const SramCosts bank = memory(sram.size / sram.banks, sram.width);
    set(Cost::sram_read, whole.read.value() / sram.width.real());
    set(Cost::sram_write, whole.write.value() / sram.width.real());
    set(Cost::sram_area, std::max(whole.area, bank.area * static_cast<double>(sram.banks)).value());
    set(Cost::sram_leakage, whole.leakage.value());
  }

  /// A mesh hop is a router and a wire across one core. A bus has no routers, but its wire passes
  /// every second core (the cores lie on both sides), and it has a tap for each.
  void add_noc() {
    const bool bus = arch_.noc.topology == Topology::bus;
    const auto cores = static_cast<double>(arch_.core.count);
    const double core_area = costs_[Cost::macro_area] * static_cast<double>(arch_.core.macros) +
                             costs_[Cost::input_buffer_area] + costs_[Cost::accumulator_area] +
                             costs_[Cost::vector_unit_area];
    const double length = std::sqrt(core_area) * (bus ? std::ceil(cores / 2) : 1);
    const double vdd = arch_.technology.vdd.value();
    const double wire = 8 * kWireActivity * kWirePerMillimetre * length * vdd * vdd;
    const Scaling router(kRouterTechnology, arch_.technology);
    const double share = bus ? kBusTapShareOfRouter : 1;
    set(Cost::noc_hop, wire + share * kRouterPerByte * router.energy());
    set(Cost::noc_area, share * kRouterAreaPerByte * arch_.noc.width.real() * router.area() *
                            (cores + static_cast<double>(arch_.dma.ports)));
    set(Cost::noc_leakage, logic_leakage(costs_[Cost::noc_area], arch_.technology));
  }

  const Arch& arch_;
  Costs costs_;
};

}  // namespace

Costs derive_costs(const Arch& arch) { return CostBuilder(arch).costs(); }

}  // namespace cimsim
