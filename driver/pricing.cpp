#include "driver/pricing.h"

#include <algorithm>

#include "mapper/schedule/mapped_network.h"
#include "sim/timing/ddr/replay.h"
#include "sim/timing/simulate.h"

namespace cimsim {
namespace {

// Writes are spread evenly over a kind's cells that hold no resident weights. The first kind to
// wear out ends the chip's life.
std::optional<double> lifetime_days(const MappedNetwork& network, const Tally& total, double fps) {
  std::optional<double> shortest;
  for (int kind = 0; kind < std::ssize(total.kinds); ++kind) {
    const CoreModel& core = network.share().core(kind);
    const Count writes = total.kinds[to_index(kind)].actions.macro.cell_writes / total.replicas;
    const double writes_a_day = static_cast<double>(writes) * fps /
                                static_cast<double>(network.storage().graph().batch) *
                                kSecondsInDay;
    if (!core.endurance() || writes_a_day == 0) continue;
    const Count writable_cells = (core.slots() - network.residency().reserved_on(kind).slots) *
                                 core.spec().count * total.replicas * core.macro().rows *
                                 core.macro().cols;
    const double days = *core.endurance() * static_cast<double>(writable_cells) / writes_a_day;
    shortest = std::min(shortest.value_or(days), days);
  }
  return shortest;
}

std::vector<ComponentEnergy> batch_energies(const Chip& chip, const Tally& tally) {
  std::vector<KindWork> by_kind;
  by_kind.reserve(tally.kinds.size());
  for (const KindTally& kind : tally.kinds) by_kind.push_back({kind.actions, kind.unused});
  std::vector<ComponentEnergy> parts =
      chip.energy_breakdown(tally.actions, tally.cycles / chip.arch().clock, by_kind);
  for (ComponentEnergy& part : parts)
    part.energy = part.energy / static_cast<double>(tally.replicas);
  return parts;
}

KindPrice price_kind(const CoreModel& core, const KindTally& done, Seconds time, Count replicas) {
  KindPrice sum;
  core.for_each_energy(done.actions, done.unused, time,
                       [&](const char* /*component*/, Boundary /*boundary*/, double joules) {
                         sum.energy += Joules(joules / static_cast<double>(replicas));
                       });
  core.for_each_area(
      [&sum](const char* /*component*/, double area) { sum.area += SquareMillimetres(area); });
  return sum;
}

IdleModel idle_model(const MappedNetwork& network, const Tally& total) {
  const Residency& residency = network.residency();
  std::vector<KindAtRest> kinds;
  kinds.reserve(total.kinds.size());
  for (int kind = 0; kind < std::ssize(total.kinds); ++kind) {
    kinds.push_back({total.kinds[to_index(kind)].unused, residency.reserved_on(kind).slots > 0,
                     residency.warm_size(kind) > Bits(0)});
  }
  return IdleModel(network.chip(), kinds, residency.warm_size(kSharedSram) > Bits(0));
}

// Batches arrive evenly spaced, and the chip is awake while any is under way. A batch's energy
// holds only its replica's share of that. Where the batches of a stream overlap, it holds too much.
SplitPower mean_power(const Price& batch, Count replicas, double batches_per_second,
                      const IdleModel& idle) {
  const double under_way = batch.time.value() * batches_per_second;
  const double gaps = std::max(1 - under_way, 0.0);
  const double uncounted = 1 - gaps - under_way / static_cast<double>(replicas);
  const SplitPower awake = idle.awake();
  const SplitPower between = idle.over(Seconds(gaps / batches_per_second));
  const auto power = [&](Joules energy, Watts SplitPower::* part) {
    return Watts(energy.value() * batches_per_second) + awake.*part * uncounted +
           between.*part * gaps;
  };
  return {power(batch.chip_energy, &SplitPower::die),
          power(batch.energy - batch.chip_energy, &SplitPower::ddr)};
}

void add_other_traffic(const Chip& chip, const Counters& counters, double busy_share,
                       RunPrice& run) {
  if (!chip.arch().ddr.other_traffic.any()) return;
  const OtherPrice beside = price(chip, counters.other_traffic);
  run.other_traffic = beside.over(run.total.time / static_cast<double>(counters.total.replicas));
  // A run may have met a trace's burst or its pause, so it says little about their mean power.
  if (chip.arch().ddr.other_traffic.follows_trace_times() && beside.gets_rate()) busy_share = 0;
  OtherPrice second = beside.over(Seconds(busy_share));
  second.add(other_traffic_alone(chip).over(Seconds(1 - busy_share)));
  run.other_power_at_fps = second.energy / Seconds(1);
}

}  // namespace

OtherPrice OtherPrice::over(Seconds stretch) const {
  OtherPrice scaled;
  if (time > Seconds()) scaled.add(*this, stretch / time);
  return scaled;
}

void OtherPrice::add(const OtherPrice& more, double times) {
  time += more.time * times;
  read_bytes += more.read_bytes * times;
  written_bytes += more.written_bytes * times;
  missed_bytes += more.missed_bytes * times;
  energy += more.energy * times;
  longest_wait = std::max(longest_wait, more.longest_wait);
}

bool OtherPrice::gets_rate() const {
  constexpr double kTolerance = 0.02;
  return missed_bytes <= kTolerance * (read_bytes + written_bytes + missed_bytes);
}

OtherPrice price(const Chip& chip, const OtherTally& tally) {
  Joules energy;
  for (const ComponentEnergy& part : chip.energy_breakdown({.ddr = tally.actions}, Seconds())) {
    // Their bytes do not pass through the chip's DMA.
    if (part.component != "dma") energy += part.energy;
  }
  return {tally.time, tally.read.real(), tally.written.real(), tally.missed_bytes,
          energy,     tally.longest_wait};
}

OtherPrice other_traffic_alone(const Chip& chip) {
  const DdrSpec& ddr = chip.arch().ddr;
  return ddr.other_traffic.any() ? price(chip, simulate_others_alone(ddr)) : OtherPrice{};
}

Price price(const Chip& chip, const Tally& tally) {
  Price sum{.time = tally.cycles / chip.arch().clock};
  for (const ComponentEnergy& part : batch_energies(chip, tally)) {
    if (part.boundary <= Boundary::macro) sum.macro_energy += part.energy;
    if (part.boundary <= Boundary::chip) sum.chip_energy += part.energy;
    sum.energy += part.energy;
  }
  return sum;
}

// The parts' errors are taken to go the same way, as they share a process and a design team.
EnergyBand energy_band(const Chip& chip, const Tally& total) {
  const Price all = price(chip, total);
  EnergyBand sum;
  const Chip stated = chip.as_stated();
  const Joules given = price(stated, total).chip_energy;
  sum.add(given, {});
  Joules rest_of_chip = all.chip_energy - given;
  for (int kind = 0; kind < std::ssize(total.kinds); ++kind) {
    const MacroActions& done = total.kinds[to_index(kind)].actions.macro;
    const Joules blind = (chip.core(kind).energy_of(done) - stated.core(kind).energy_of(done)) /
                         static_cast<double>(total.replicas);
    sum.add(blind, blind_band(chip.core(kind).macro()));
    rest_of_chip -= blind;
  }
  sum.add(rest_of_chip, kChipBand);
  sum.add(all.energy - all.chip_energy, kDdrBand);
  return sum;
}

RunPrice price_run(const MappedNetwork& network, const Counters& counters, const Pace& pace) {
  return price_run(network, network.chip(), counters, pace);
}

RunPrice price_run(const MappedNetwork& network, const Chip& chip, const Counters& counters,
                   const Pace& pace) {
  const Tally& total = counters.total;
  RunPrice run{.total = price(chip, total)};
  for (const Tally& group : counters.groups) run.groups.push_back(price(chip, group));
  run.components = batch_energies(chip, total);
  for (int kind = 0; kind < std::ssize(total.kinds); ++kind) {
    run.kinds.push_back(
        price_kind(chip.core(kind), total.kinds[to_index(kind)], run.total.time, total.replicas));
  }

  const double batches_per_second = pace.fps / static_cast<double>(network.storage().graph().batch);
  const double busy_share = pace.period.value() * batches_per_second;
  run.meets_fps = busy_share <= 1;
  const IdleModel idle = idle_model(network, total);
  run.idle_power = idle.asleep().total();
  run.power_at_fps =
      mean_power(run.total, total.replicas, batches_per_second / std::max(busy_share, 1.0), idle);
  const EnergyBand band = energy_band(chip, total);
  run.energy_low = band.low;
  run.energy_high = band.high;
  add_other_traffic(chip, counters, std::min(busy_share, 1.0), run);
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
