#include "arch/cost/idle.h"

#include <algorithm>
#include <limits>

#include "arch/cost/die_model.h"

namespace cimsim {

IdleModel::IdleModel(const Chip& chip, std::span<const KindAtRest> kinds, bool sram_holds_data) {
  const Watts always(chip.cost(Cost::noc_leakage) + chip.cost(Cost::control_leakage) +
                     chip.cost(Cost::fixed_power));
  parts_.push_back({always, always});
  const Watts clocks((chip.cost(Cost::clock_tree) + chip.cost(Cost::sequencer)) *
                     chip.arch().clock.value());
  parts_.push_back({clocks, chip.arch().power.clock_gating ? Watts() : clocks});
  add_switched(chip, Watts(chip.cost(Cost::sram_leakage)),
               SquareMillimetres(chip.cost(Cost::sram_area)), sram_holds_data);
  for (int kind = 0; kind < chip.cores().count(); ++kind) {
    add_cores(chip, chip.core(kind), kinds.empty() ? KindAtRest{} : kinds[to_index(kind)]);
  }
  if (!chip.arch().ddr.is_port()) add_ddr(chip);
}

void IdleModel::add_switched(const Chip& chip, Watts on, SquareMillimetres area, bool holds_data) {
  const bool sleeps = chip.arch().power.gating && !holds_data;
  parts_.push_back({on, sleeps ? on * kLeakageWhenOff : on,
                    Joules(chip.cost(Cost::wake) * area.value()),
                    Seconds(chip.cost(Cost::wake_time))});
}

void IdleModel::add_cores(const Chip& chip, const CoreModel& core, const KindAtRest& kind) {
  const PowerSpec& power = chip.arch().power;
  const UnusedParts off = power.gating ? kind.unused : UnusedParts{};
  const Watts never_woken(kLeakageWhenOff * (priced(off.cores, core.cost(Cost::core_leakage)) +
                                             priced(off.macros, core.cost(Cost::macro_leakage))));
  parts_.push_back({never_woken, never_woken});

  const Count macros = core.spec().count * core.spec().macros - off.macros;
  add_switched(chip, Watts(priced(macros, core.cost(Cost::macro_leakage))),
               core.macro_area() * static_cast<double>(macros),
               kind.macros_hold_weights && !core.macro().is_non_volatile());

  const auto cores = static_cast<double>(core.spec().count - off.cores);
  add_switched(chip, Watts(cores * core.cost(Cost::core_leakage)),
               (core.area() - core.macro_area() * static_cast<double>(core.spec().macros)) * cores,
               kind.local_sram_holds_data);
  // A clock that is never gated stops only with its core's supply.
  if (!power.clock_gating)
    parts_.back().awake += Watts(cores * core.cost(Cost::core_clock) * chip.arch().clock.value());
  if (!power.gating || kind.local_sram_holds_data) parts_.back().asleep = parts_.back().awake;
}

void IdleModel::add_ddr(const Chip& chip) {
  const DdrSpec& ddr = chip.arch().ddr;
  const auto channels = static_cast<double>(ddr.channels);
  const Watts refreshing =
      ddr.energy.refresh / (ddr.clock_period * static_cast<double>(ddr.timing.refi));
  const Watts standby = (ddr.energy.idle_background + refreshing) * channels;
  const Watts phy(chip.cost(Cost::ddr_phy_standby));
  const auto add = [&](Watts awake, Watts asleep, Count exit_cycles, bool is_ddr) {
    // It is as if awake while it leaves the state.
    const Seconds exit = ddr.clock_period * static_cast<double>(exit_cycles);
    parts_.push_back({awake, asleep, (awake - asleep) * exit, exit, is_ddr});
  };
  if (ddr.other_traffic.any()) {
    // Their requests keep it from sleeping, and are taken to keep a row open in each channel.
    const Watts active = (ddr.energy.active_background + refreshing) * channels;
    add(active, active, 0, true);
    add(phy, phy, 0, false);
    return;
  }
  switch (ddr.idle_state) {
    case DdrIdleState::self_refresh:
      add(standby, ddr.energy.self_refresh * channels, ddr.timing.xsr, true);
      add(phy, Watts(), ddr.timing.xsr, false);
      return;
    case DdrIdleState::power_down:
      add(standby, (ddr.energy.power_down + refreshing) * channels, ddr.timing.xp, true);
      break;
    case DdrIdleState::standby:
      add(standby, standby, 0, true);
      break;
  }
  add(phy, phy, 0, false);
}

SplitPower IdleModel::awake() const { return over(Seconds()); }

SplitPower IdleModel::asleep() const {
  return over(Seconds(std::numeric_limits<double>::infinity()));
}

SplitPower IdleModel::over(Seconds gap) const {
  SplitPower sum;
  for (const Part& part : parts_) {
    const bool can_sleep = gap > part.wake_time;
    (part.is_ddr ? sum.ddr : sum.die) +=
        can_sleep ? std::min(part.awake, part.asleep + part.wake_energy / gap) : part.awake;
  }
  return sum;
}

}  // namespace cimsim
