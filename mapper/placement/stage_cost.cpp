#include "mapper/placement/stage_cost.h"

#include <algorithm>

#include "mapper/placement/interconnect.h"
#include "mapper/placement/macro_jobs.h"

namespace cimsim {
namespace {

Interconnect interconnect_of(const MatrixTile& tile, const Placement& placement, Count cores,
                             Count multicast) {
  return {tile.chip(), tile.stage().core_kind, tile.locality(), cores,
          multicast,   placement.first_core};
}

double latency_of(const MatrixTile& tile) {
  return command_latency(tile.chip(), tile.stage().core_kind);
}

CoreTraffic traffic_of(const CoreWork& work) {
  return {work.to_core.real(), work.from_core.real()};
}

// The DMA's queue holds the chunks of one write after the other. Those of one write all take the
// same spokes, so other spokes work beside them only as far as the queue reaches into later writes.
double fetch_pace(const Chip& chip, Bytes write, Count teams, Count multicast) {
  const Arch& arch = chip.arch();
  const double writes_in_queue =
      1 + static_cast<double>(arch.dma.queue_depth - 1) * std::min(arch.dma.chunk / write, 1.0);
  const auto replicas = static_cast<double>(chip.replicas());
  const auto apart = static_cast<double>(std::max<Count>(chip.noc().spokes() / multicast, 1));
  const double side_by_side =
      std::min(std::min(writes_in_queue, apart) / replicas, static_cast<double>(teams));
  return 1 / (arch.noc.width.real() * side_by_side);
}

MacroJobs jobs_of(const MatrixTile& tile, const Placement& placement, SumRole role) {
  role.in_sram = placement.sums_in_sram;
  return {tile, placement, role};
}

// Of the vector commands that finish the sums of cores that share a matrix's rows.
StageCost finishing_cost(const MatrixTile& tile, const Placement& placement) {
  const CoreSpec& core = tile.core().spec();
  const Stage& stage = tile.stage();
  const VectorShare all = tile.share(tile.positions());
  const Count cores = placement.cores();
  const Count outputs = ceil_div(all.outputs * tile.columns() * tile.matrices(), cores);
  const CoreActions actions{.vector_operations = outputs * stage.finishing_operations};
  CoreWork work{
      .busy = Cycles(ceil_div(std::max(actions.vector_operations, outputs), core.vector_lanes))};
  const OperandBits each_matrix = all.finishing(tile.columns());
  const OperandBits operands{each_matrix.shared * tile.matrices() / cores,
                             each_matrix.local * tile.matrices() / cores};
  add_sum_traffic(core, stage, tile.locality(), outputs, operands, {false, true, true}, work);
  const Interconnect interconnect = interconnect_of(tile, placement, cores, 1);
  return {.time = interconnect.time(work) + latency_of(tile),
          .energy = interconnect.energy(actions, work) * static_cast<double>(cores),
          .traffic = traffic_of(work) * static_cast<double>(cores)};
}

// Of the copies that bring each core's input into its local SRAM. Its jobs wait for them.
StageCost copy_cost(const MatrixTile& tile, const Placement& placement, Bytes each) {
  const int kind = tile.stage().core_kind;
  const Count cores =
      MacroJobs(tile, placement, {}).teams(0) * tile.split(placement.vector_cores).cores;
  const Interconnect interconnect(tile.chip(), kind, {.result_kind = kind}, cores, 1,
                                  placement.first_core);
  const CoreWork work{.to_core = each, .local_written = each};
  return {.time = interconnect.time(work) + latency_of(tile),
          .feed = interconnect.time(each.real(), 0, 0, false),
          .energy = interconnect.energy({}, work) * static_cast<double>(cores),
          .traffic = traffic_of(work) * static_cast<double>(cores)};
}

// Of writing one job's weights into all the cores that hold copies of it.
Joules write_energy(const MatrixTile& tile, const MacroJob& job, Count holders, double hops,
                    bool from_sram) {
  const Bytes bytes = tile.weight_bytes(job);
  Actions write;
  write.core.macro.cell_writes = tile.write_actions(job).cell_writes * holders;
  if (tile.locality().has(tile.stage().stationary)) {
    write.core.local_sram_read = bytes;
  } else {
    write.noc_byte_hops = static_cast<Count>(bytes.real() * hops);
    if (from_sram) write.sram_read = bytes;
  }
  return tile.chip().energy(write, Seconds(0), tile.stage().core_kind);
}

StageCost jobs_cost(const MatrixTile& tile, const Placement& placement, StageSetting setting) {
  StageCost cost = macro_time(tile, placement, setting);
  const VectorSplit& split = tile.split(placement.vector_cores);
  const VectorShare& share = split.largest;
  const double shares =
      static_cast<double>(elements(tile.positions())) / static_cast<double>(share.outputs);
  const Count holders = placement.held ? placement.vector_cores : split.cores;
  const Interconnect interconnect = interconnect_of(tile, placement, placement.cores(), holders);

  jobs_of(tile, placement, setting.role).for_each_alike([&](const MacroJob& job, Count count) {
    const auto times = static_cast<double>(count);
    const CoreWork work = tile.multiply_work(job, share);
    cost.energy += interconnect.energy(tile.multiply_actions(job, share), work) * (times * shares);
    cost.traffic += traffic_of(work) * (times * shares);
    if (cost.fetch_pace == 0) {
      cost.fetch_pace = fetch_pace(tile.chip(), tile.weight_bytes(job),
                                   placement.panel_cores * placement.row_cores, holders);
    }
    (placement.held ? cost.write_energy : cost.energy) +=
        write_energy(tile, job, holders, interconnect.weight_hops(), setting.weights_from_sram) *
        times;
  });
  if (placement.row_cores > 1) {
    const StageCost finishing = finishing_cost(tile, placement);
    cost.energy += finishing.energy;
    cost.traffic += finishing.traffic;
  }
  if (placement.sums_in_sram) {
    cost.sram_sums = Bits(elements(tile.positions()) * tile.columns() * tile.matrices() *
                          tile.core().spec().accumulator_bits);
  }
  return cost;
}

}  // namespace

StageCost macro_time(const MatrixTile& tile, const Placement& placement, StageSetting setting) {
  const VectorSplit& split = tile.split(placement.vector_cores);
  const VectorShare& share = split.largest;
  const MacroJobs jobs = jobs_of(tile, placement, setting.role);
  const Count panel_cores = jobs.teams(0);
  const Count rounds = jobs.rounds();
  const Interconnect interconnect = interconnect_of(
      tile, placement, panel_cores * placement.row_cores * split.cores, split.cores);
  const double latency = latency_of(tile);
  const bool local_weights = tile.locality().has(tile.stage().stationary);

  StageCost cost{.cores = panel_cores * placement.row_cores * split.cores};
  double to_core = 0;  // bytes, for one core
  double from_core = 0;
  double weight_bytes = 0;
  double compute = 0;
  const auto add = [&](const MacroJob& job, Count count) {
    const CoreWork work = tile.multiply_work(job, share);
    const Bytes weights = tile.weight_bytes(job);
    const double supply = local_weights
                              ? interconnect.local_time(weights, {})
                              : interconnect.time(0, 0, weights.real(), setting.weights_from_sram);
    const double write = latency + std::max(tile.write_time(job).real(), supply);
    cost.last_job = interconnect.time(work) + latency;
    if (cost.job_weights == Bytes(0)) {
      cost.job_columns = job.columns;
      cost.job_rows = job.rows;
      cost.job_weights = weights;
      cost.first_write = write;
    }
    const auto times = static_cast<double>(count * rounds);
    // Cores that share the rows work side by side, so that the slowest job counts.
    const bool side_by_side = placement.row_cores > 1;
    compute = side_by_side ? std::max(compute, cost.last_job * static_cast<double>(rounds))
                           : compute + cost.last_job * times;
    cost.jobs += times / static_cast<double>(placement.row_cores);
    cost.write_time += write * times / static_cast<double>(placement.row_cores);
    cost.write_feed += supply * times / static_cast<double>(placement.row_cores);
    to_core += work.to_core.real() * times;
    from_core += work.from_core.real() * times;
    if (!local_weights) weight_bytes += weights.real() * times;
  };
  // The first panel is the widest, so its core sets the pace of every round.
  jobs.for_each_of(jobs.panel(0), add);

  cost.feed = interconnect.time(to_core, 0, placement.held ? 0 : weight_bytes, false) /
              static_cast<double>(placement.row_cores);
  if (placement.held) {
    cost.sets = cost.jobs;
    cost.time = compute + (placement.row_cores > 1 ? finishing_cost(tile, placement).time : 0);
    return cost;
  }
  // With room for two jobs or more, the next one is written while this one computes.
  const Count ring = placement.slots / ring_slots(tile.core().spec(), placement);
  cost.sets = static_cast<double>(std::max<Count>(ring, 1));
  cost.time = ring < 2 ? compute + cost.write_time
                       : std::max({compute, cost.write_time,
                                   interconnect.time(to_core, from_core, weight_bytes,
                                                     setting.weights_from_sram)});
  cost.write_time = 0;
  return cost;
}

StageCost macro_cost(const MatrixTile& tile, const Placement& placement, StageSetting setting) {
  const Bytes copied = input_copy(tile, placement);
  if (copied == Bytes(0)) return jobs_cost(tile, placement, setting);
  StageCost cost = jobs_cost(tile.with_local_input(), placement, setting);
  const StageCost copies = copy_cost(tile, placement, copied);
  cost.time += copies.time;
  cost.feed += copies.feed;
  cost.energy += copies.energy;
  cost.traffic += copies.traffic;
  return cost;
}

VectorPlacement place_on_vector_units(const Chip& chip, const Stage& stage, const Shape& extents,
                                      Count cores, bool splits_reduction) {
  const CoreSpec& core = chip.core(stage.core_kind).spec();
  Shape divisible = divisible_extents(stage, extents);
  if (filters_whole_channels(core, stage, extents))
    std::fill(divisible.begin() + 2, divisible.end(), 1);
  VectorPlacement placement{.parts = split_evenly(divisible, cores)};
  const Bits sums(elements(largest_part(extents, placement.parts)) * core.accumulator_bits);
  placement.sums_in_sram =
      splits_reduction && (stage.follows_running_row || sums > to_bits(core.accumulator));
  return placement;
}

StageCost vector_cost(const Chip& chip, const Stage& stage, const Shape& extents, Count reduction,
                      const VectorPlacement& placement, SumRole role, const Locality& locality) {
  const CoreSpec& core = chip.core(stage.core_kind).spec();
  const Shape part = largest_part(extents, placement.parts);
  role.in_sram = placement.sums_in_sram;
  CoreActions actions;
  const CoreWork work = vector_work(core, stage, locality, part, reduction, role, actions);
  const Interconnect interconnect(chip, stage.core_kind, locality, elements(placement.parts), 1);
  const double shares =
      static_cast<double>(elements(extents)) / static_cast<double>(elements(part));
  Count sums = role.in_sram ? elements(extents) : 0;
  if (role.running && !stage.is_contraction())
    sums = elements(divisible_extents(stage, extents)) * kRowStatistics;
  return {.time = interconnect.time(work) + command_latency(chip, stage.core_kind),
          .feed = interconnect.time(work.to_core.real(), 0, 0, false),
          .energy = interconnect.energy(actions, work) * shares,
          .cores = elements(placement.parts),
          .traffic = traffic_of(work) * shares,
          .sram_sums = Bits(sums * core.accumulator_bits)};
}

}  // namespace cimsim
