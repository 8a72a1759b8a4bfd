#include "mapper/placement/stage_cost.h"

#include <algorithm>

#include "arch/spec/noc_layout.h"
#include "mapper/placement/macro_jobs.h"

namespace cimsim {
namespace {

/// The NoC and the SRAM's banks as one core sees them, while `cores` cores are busy and each write
/// of weights reaches `multicast` of them. A pace is the cycles that one byte takes.
class Interconnect {
 public:
  Interconnect(const Arch& arch, Count cores, Count multicast) {
    const NocLayout noc(arch);
    const auto pace = [&](Count spoke_users, Count bank_users) {
      return std::max(static_cast<double>(spoke_users) / arch.noc.width.real(),
                      static_cast<double>(bank_users) / (arch.sram.width * arch.sram.banks).real());
    };
    spoke_pace_ = pace(ceil_div(cores, noc.spokes()), 0);
    both_ways_pace_ = pace(noc.is_bus() ? cores : 0, cores);
    weight_pace_ = pace(ceil_div(cores, std::max(noc.spokes(), multicast)), 0);
    weight_bank_pace_ = pace(0, ceil_div(cores, multicast));
    hops_ = static_cast<double>(1 + noc.hops(cores - 1)) / 2;
    bus_ = noc.is_bus();
  }

  double time(double to_core, double from_core, double weights, bool weights_from_sram) const {
    const double shared_weight_pace =
        std::max(weights_from_sram ? weight_bank_pace_ : 0, bus_ ? weight_pace_ : 0);
    return std::max({to_core * spoke_pace_ + weights * weight_pace_, from_core * spoke_pace_,
                     (to_core + from_core) * both_ways_pace_ + weights * shared_weight_pace});
  }
  double time(const CoreWork& work) const {
    return std::max(work.busy.real(), time(work.to_core.real(), work.from_core.real(), 0, false));
  }
  /// The energy of a command with its traffic.
  Joules energy(const Chip& chip, const CoreActions& core, const CoreWork& work) const {
    const double byte_hops = (work.to_core + work.from_core).real() * hops_;
    return chip.energy({.core = core,
                        .sram_read = work.to_core,
                        .sram_written = work.from_core,
                        .noc_byte_hops = static_cast<Count>(byte_hops)},
                       Seconds(0));
  }

 private:
  double spoke_pace_;
  double both_ways_pace_;
  double weight_pace_;
  double weight_bank_pace_;
  double hops_;
  bool bus_;
};

MacroJobs jobs_of(const MatrixTile& tile, const Placement& placement, SumRole role) {
  role.in_sram = placement.sums_in_sram;
  return {tile, placement, role};
}

// Of the vector commands that finish the sums of cores that share a matrix's rows.
StageCost finishing_cost(const MatrixTile& tile, const Placement& placement) {
  const Arch& arch = tile.chip().arch();
  const Stage& stage = tile.stage();
  const VectorShare all = tile.share(tile.positions());
  const Count cores = placement.cores();
  const Count outputs = ceil_div(all.outputs * tile.columns() * tile.matrices(), cores);
  const CoreActions actions{.vector_operations = outputs * stage.finishing_operations};
  CoreWork work{.busy = Cycles(ceil_div(std::max(actions.vector_operations, outputs),
                                        arch.core.vector_lanes))};
  const Bits operands =
      (all.finishing_fixed + all.finishing_per_column * tile.columns()) * tile.matrices() / cores;
  add_sum_traffic(arch, stage, outputs, operands, {false, true, true}, work);
  const Interconnect interconnect(arch, cores, 1);
  return {.time = interconnect.time(work) + command_latency(arch),
          .energy = interconnect.energy(tile.chip(), actions, work) * static_cast<double>(cores)};
}

}  // namespace

double command_latency(const Arch& arch) {
  return (arch.noc.hop_latency * NocLayout(arch).hops(arch.core.count - 1)).real();
}

StageCost macro_time(const MatrixTile& tile, const Placement& placement, StageSetting setting) {
  const Arch& arch = tile.chip().arch();
  const Shape parts = split_evenly(tile.positions(), placement.vector_cores);
  const VectorShare share = tile.share(largest_part(tile.positions(), parts));
  const MacroJobs jobs = jobs_of(tile, placement, setting.role);
  const Count panel_cores = jobs.teams(0);
  const Count rounds = jobs.rounds();
  const Interconnect interconnect(arch, panel_cores * placement.row_cores * elements(parts),
                                  elements(parts));
  const double latency = command_latency(arch);

  StageCost cost;
  double to_core = 0;  // bytes, for one core
  double from_core = 0;
  double weight_bytes = 0;
  double compute = 0;
  const auto add = [&](const MacroJob& job, Count count) {
    const CoreWork work = tile.multiply_work(job, share);
    const Bytes weights = tile.weight_bytes(job);
    const double write =
        latency + std::max(tile.write_time(job).real(),
                           interconnect.time(0, 0, weights.real(), setting.weights_from_sram));
    cost.last_job = interconnect.time(work) + latency;
    if (cost.first_weights == Bytes(0)) {
      cost.first_weights = weights * panel_cores;
      cost.first_write = write;
    }
    const auto times = static_cast<double>(count * rounds);
    // Cores that share the rows work side by side, so that the slowest job counts.
    const bool side_by_side = placement.row_cores > 1;
    compute = side_by_side ? std::max(compute, cost.last_job * static_cast<double>(rounds))
                           : compute + cost.last_job * times;
    cost.write_time += write * times / static_cast<double>(placement.row_cores);
    to_core += work.to_core.real() * times;
    from_core += work.from_core.real() * times;
    weight_bytes += weights.real() * times;
  };
  // The first panel is the widest, so its core sets the pace of every round.
  jobs.for_each_of(jobs.panel(0), add);

  cost.feed = interconnect.time(to_core, 0, placement.held ? 0 : weight_bytes, false) /
              static_cast<double>(placement.row_cores);
  if (placement.held) {
    cost.time = compute + (placement.row_cores > 1 ? finishing_cost(tile, placement).time : 0);
    return cost;
  }
  // With room for two jobs or more, the next one is written while this one computes.
  const Count ring = placement.slots / ring_slots(arch, placement);
  cost.weights_ahead = cost.first_weights * std::max<Count>(ring - 1, 0);
  cost.time = ring < 2 ? compute + cost.write_time
                       : std::max({compute, cost.write_time,
                                   interconnect.time(to_core, from_core, weight_bytes,
                                                     setting.weights_from_sram)});
  cost.write_time = 0;
  return cost;
}

StageCost macro_cost(const MatrixTile& tile, const Placement& placement, StageSetting setting) {
  const Chip& chip = tile.chip();
  StageCost cost = macro_time(tile, placement, setting);
  const Shape parts = split_evenly(tile.positions(), placement.vector_cores);
  const VectorShare share = tile.share(largest_part(tile.positions(), parts));
  const double shares =
      static_cast<double>(elements(tile.positions())) / static_cast<double>(share.outputs);
  const Count holders = placement.held ? placement.vector_cores : elements(parts);
  const Interconnect interconnect(chip.arch(), placement.cores(), holders);

  jobs_of(tile, placement, setting.role).for_each_alike([&](const MacroJob& job, Count count) {
    const auto times = static_cast<double>(count);
    cost.energy += interconnect.energy(chip, tile.multiply_actions(job, share),
                                       tile.multiply_work(job, share)) *
                   (times * shares);
    Actions write{.noc_byte_hops = tile.weight_bytes(job).value() * holders};
    write.core.macro.cell_writes = tile.write_actions(job).cell_writes * holders;
    if (setting.weights_from_sram) write.sram_read = tile.weight_bytes(job);
    (placement.held ? cost.write_energy : cost.energy) += chip.energy(write, Seconds(0)) * times;
  });
  if (placement.row_cores > 1) cost.energy += finishing_cost(tile, placement).energy;
  if (placement.sums_in_sram) {
    cost.sram_sums = Bits(elements(tile.positions()) * tile.columns() * tile.matrices() *
                          chip.arch().core.accumulator_bits);
  }
  return cost;
}

VectorPlacement place_on_vector_units(const Arch& arch, const Stage& stage, const Shape& extents,
                                      Count cores, bool splits_reduction) {
  VectorPlacement placement{.parts = split_evenly(divisible_extents(stage, extents), cores)};
  const Bits sums(elements(largest_part(extents, placement.parts)) * arch.core.accumulator_bits);
  placement.sums_in_sram = splits_reduction && sums > to_bits(arch.core.accumulator);
  return placement;
}

StageCost vector_cost(const Chip& chip, const Stage& stage, const Shape& extents, Count reduction,
                      const VectorPlacement& placement, SumRole role) {
  const Arch& arch = chip.arch();
  const Shape part = largest_part(extents, placement.parts);
  role.in_sram = placement.sums_in_sram;
  CoreActions actions;
  const CoreWork work = vector_work(arch, stage, part, reduction, role, actions);
  const Interconnect interconnect(arch, elements(placement.parts), 1);
  const double shares =
      static_cast<double>(elements(extents)) / static_cast<double>(elements(part));
  return {.time = interconnect.time(work) + command_latency(arch),
          .feed = interconnect.time(work.to_core.real(), 0, 0, false),
          .energy = interconnect.energy(chip, actions, work) * shares,
          .sram_sums = Bits(role.in_sram ? elements(extents) * arch.core.accumulator_bits : 0)};
}

}  // namespace cimsim
