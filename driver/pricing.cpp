#include "driver/pricing.h"

#include <algorithm>

#include "mapper/schedule/mapped_network.h"
#include "sim/timing/ddr/replay.h"

namespace cimsim {
namespace {

constexpr double kSecondsInDay = 86400;

// Writes are spread evenly over the cells that hold no resident weights.
std::optional<double> lifetime_days(const MappedNetwork& network, const Tally& total, double fps) {
  const Chip& chip = network.chip();
  const Arch& arch = chip.arch();
  const std::optional<double> endurance = chip.core().endurance();
  const double writes_a_day = static_cast<double>(total.actions.core.macro.cell_writes) * fps /
                              static_cast<double>(network.storage().graph().batch) * kSecondsInDay;
  if (!endurance || writes_a_day == 0) return std::nullopt;
  const Count writable_cells = (chip.core().slots() - network.plan().residency.slots) *
                               arch.core.count * arch.macro.rows * arch.macro.cols;
  return *endurance * static_cast<double>(writable_cells) / writes_a_day;
}

}  // namespace

Price price(const Chip& chip, const Tally& tally) {
  Price sum{.time = tally.cycles / chip.arch().clock};
  for (const ComponentEnergy& part : chip.energy_breakdown(tally.actions, sum.time)) {
    if (part.boundary <= Boundary::macro) sum.macro_energy += part.energy;
    if (part.boundary <= Boundary::chip) sum.chip_energy += part.energy;
    sum.energy += part.energy;
  }
  return sum;
}

RunPrice price_run(const MappedNetwork& network, const Counters& counters, const Pace& pace) {
  const Chip& chip = network.chip();
  RunPrice run{.total = price(chip, counters.total)};
  for (const Tally& group : counters.groups) run.groups.push_back(price(chip, group));
  run.components = chip.energy_breakdown(counters.total.actions, run.total.time);

  const double batches_per_second = pace.fps / static_cast<double>(network.storage().graph().batch);
  const double busy_share = pace.period.value() * batches_per_second;
  run.meets_fps = busy_share <= 1;
  // A batch's energy holds the idle power for its whole latency. Where the batches of a stream
  // overlap, that counts it more than once, and this share is negative.
  const double unpaid_share =
      std::max(busy_share, 1.0) - run.total.time.value() * batches_per_second;
  run.power_at_fps =
      Watts(run.total.energy.value() * batches_per_second) + chip.idle_power() * unpaid_share;
  run.lifetime_days = lifetime_days(network, counters.total, pace.fps);
  return run;
}

DdrReplayEnergy energy_of(const DdrReplay& result, const Chip& chip) {
  DdrReplayEnergy energy;
  for (const ComponentEnergy& part : chip.energy_breakdown({.ddr = result.actions}, result.time)) {
    if (part.boundary != Boundary::system) continue;
    (part.component == "ddr_io" ? energy.io : energy.core) += part.energy;
  }
  return energy;
}

}  // namespace cimsim
