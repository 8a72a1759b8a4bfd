#include "mapper/plan/stage_cost.h"

#include <algorithm>
#include <array>

#include "arch/noc_layout.h"

namespace cimsim {
namespace {

/// The NoC and the SRAM's banks as each of some busy cores sees them.
class Supply {
 public:
  Supply(const Arch& arch, Count cores, Count multicast) {
    const NocLayout noc(arch);
    const auto pace = [&](Count lane_users, Count bank_users) {
      return std::max(static_cast<double>(lane_users) / arch.noc.width.real(),
                      static_cast<double>(bank_users) / (arch.sram.width * arch.sram.banks).real());
    };
    lane_pace_ = pace(ceil_div(cores, noc.lanes()), 0);
    both_ways_pace_ = pace(noc.is_bus() ? cores : 0, cores);
    weight_pace_ = pace(ceil_div(cores, std::max(noc.lanes(), multicast)), 0);
    weight_bank_pace_ = pace(0, ceil_div(cores, multicast));
    hops_ = static_cast<double>(1 + noc.hops(cores - 1)) / 2;
    bus_ = noc.is_bus();
  }

  double time(double to_core, double from_core, double weights, bool weights_from_sram) const {
    const double shared_weight_pace =
        std::max(weights_from_sram ? weight_bank_pace_ : 0, bus_ ? weight_pace_ : 0);
    return std::max({to_core * lane_pace_ + weights * weight_pace_, from_core * lane_pace_,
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
  double lane_pace_;  // cycles for a byte
  double both_ways_pace_;
  double weight_pace_;
  double weight_bank_pace_;
  double hops_;
  bool bus_;
};

// The jobs of a panel of this many strips: the first, those between, and the last.
template <class Visit>
void for_each_job(const MatrixTile& tile, const Placement& placement, SumRole role, Count strips,
                  Count columns, const Visit& visit) {
  const Count job_rows = placement.job_blocks * tile.chip().arch().macro.rows;
  const Count jobs = ceil_div(tile.rows(), job_rows);
  const auto add = [&](Count rows, bool first, bool last, Count count) {
    const SumRole part{role.starts && first, role.finishes && last && placement.row_cores == 1,
                       placement.sums_in_sram};
    visit(MacroJob{strips, columns, rows, tile.copies(placement, strips, rows), part}, count);
  };
  if (jobs > 1) add(job_rows, true, false, 1);
  if (jobs > 2) add(job_rows, false, false, jobs - 2);
  add(tile.rows() - (jobs - 1) * job_rows, jobs == 1, true, 1);
}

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
  const Supply supply(arch, cores, 1);
  return {.time = supply.time(work) + command_latency(arch),
          .energy = supply.energy(tile.chip(), actions, work) * static_cast<double>(cores)};
}

}  // namespace

double command_latency(const Arch& arch) {
  return (arch.noc.hop_latency * NocLayout(arch).hops(arch.core.count - 1)).real();
}

StageCost macro_time(const MatrixTile& tile, const Placement& placement, StageSetting setting) {
  const Arch& arch = tile.chip().arch();
  const Shape parts = split_evenly(tile.positions(), placement.vector_cores);
  const VectorShare share = tile.share(largest_part(tile.positions(), parts));
  const Count panels = tile.panels(placement);
  const Count panel_cores = std::min(panels, placement.panel_cores);
  const Count rounds = ceil_div(panels, panel_cores);
  const Supply supply(arch, panel_cores * placement.row_cores * elements(parts), elements(parts));
  const Count strips = std::min(placement.job_strips, tile.strips());
  const double latency = command_latency(arch);

  StageCost cost;
  std::array<double, 3> bytes{};
  double compute = 0;
  const auto add = [&](const MacroJob& job, Count count) {
    const CoreWork work = tile.multiply_work(job, share);
    const Bytes weights = tile.weight_bytes(job);
    const double write =
        latency + std::max(tile.write_time(job).real(),
                           supply.time(0, 0, weights.real(), setting.weights_from_sram));
    cost.last_job = supply.time(work) + latency;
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
    bytes[0] += work.to_core.real() * times;
    bytes[1] += work.from_core.real() * times;
    bytes[2] += weights.real() * times;
  };
  for_each_job(tile, placement, setting.role, strips, tile.strip_start(strips), add);

  cost.feed = supply.time(bytes[0], 0, placement.held ? 0 : bytes[2], false) /
              static_cast<double>(placement.row_cores);
  if (placement.held) {
    cost.time = compute + (placement.row_cores > 1 ? finishing_cost(tile, placement).time : 0);
    return cost;
  }
  const Count ring = placement.slots / ring_slots(arch, placement);
  cost.weights_ahead = cost.first_weights * std::max<Count>(ring - 1, 0);
  cost.time =
      ring < 2 ? compute + cost.write_time
               : std::max({compute, cost.write_time,
                           supply.time(bytes[0], bytes[1], bytes[2], setting.weights_from_sram)});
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
  const Supply supply(chip.arch(), placement.cores(), holders);

  const Count full_panels = tile.strips() / placement.job_strips;
  const Count full_columns = tile.strip_start(full_panels * placement.job_strips);
  const auto add_panels = [&](Count strips, Count columns, Count panels) {
    for_each_job(tile, placement, setting.role, strips, columns,
                 [&](const MacroJob& job, Count count) {
                   const auto times = static_cast<double>(count * panels * tile.matrices());
                   cost.energy += supply.energy(chip, tile.multiply_actions(job, share),
                                                tile.multiply_work(job, share)) *
                                  (times * shares);
                   Actions write{.noc_byte_hops = tile.weight_bytes(job).value() * holders};
                   write.core.macro.cell_writes = tile.write_actions(job).cell_writes * holders;
                   if (setting.weights_from_sram) write.sram_read = tile.weight_bytes(job);
                   (placement.held ? cost.write_energy : cost.energy) +=
                       chip.energy(write, Seconds(0)) * times;
                 });
  };
  if (full_panels > 0) add_panels(placement.job_strips, full_columns / full_panels, full_panels);
  if (full_columns < tile.columns()) {
    add_panels(tile.strips() % placement.job_strips, tile.columns() - full_columns, 1);
  }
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
  const Supply supply(arch, elements(placement.parts), 1);
  const double shares =
      static_cast<double>(elements(extents)) / static_cast<double>(elements(part));
  return {.time = supply.time(work) + command_latency(arch),
          .feed = supply.time(work.to_core.real(), 0, 0, false),
          .energy = supply.energy(chip, actions, work) * shares,
          .sram_sums = Bits(role.in_sram ? elements(extents) * arch.core.accumulator_bits : 0)};
}

}  // namespace cimsim
