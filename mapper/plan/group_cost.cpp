#include "mapper/plan/group_cost.h"

#include <algorithm>

#include "mapper/plan/group_traffic.h"

namespace cimsim {
namespace {

DdrCost cost_per_byte(const GroupSchedule& schedule, int id, bool write) {
  const GroupGraph& group = schedule.group();
  const GroupValue& value = group.values[id];
  const DdrPace& ddr = schedule.book().ddr();
  if (value.is_matrix) return ddr.streaming();
  const Region region = sample_region(value, schedule.nest().largest(id));
  return ddr.per_byte(group.storage->run_shape(value.tensor, region), write);
}

// How often something at this depth happens.
double occurrences(const LoopNest& nest, int depth) {
  double count = 1;
  for (int outer = 0; outer <= depth; ++outer)
    count *= static_cast<double>(nest.loops()[outer]->tiles());
  return count;
}

}  // namespace

void GroupEstimator::add_transfers(const GroupSchedule& schedule) {
  const GroupGraph& group = schedule.group();
  const LoopNest& nest = schedule.nest();
  const DdrPace& ddr = schedule.book().ddr();
  for (int id = 0; id < group.values.count(); ++id) {
    const GroupValue& value = group.values[id];
    const LoopNest::Extent& extent = nest.extent(id);
    const bool loaded = value.producer == kNone && schedule.buffer(id).exists;
    if ((!loaded && !value.stored) || extent.total_made == 0) continue;
    const Bytes bytes = loaded ? loaded_bytes(nest, id) : stored_bytes(nest, id);
    const DdrCost cost = cost_per_byte(schedule, id, !loaded) * bytes.real();
    cost_.ddr_bytes += bytes;
    if (!loaded) written_ += bytes;
    cost_.energy += cost.energy + (loaded ? ddr.sram_write() : ddr.sram_read()) * bytes.real();
    ddr_time_ += cost.time;
    TileTimes::Transfers& transfers = times_.at(extent.depth);
    (loaded ? transfers.loads : transfers.stores) +=
        cost.time / static_cast<double>(extent.instances);
  }
}

StageCost GroupEstimator::sum_tiles(const GroupSchedule& schedule, int index,
                                    Footprint& footprint) {
  const Stage& stage = schedule.group().stages[index];
  const StageSchedule& how = schedule.stage(index);
  const LoopNest& nest = schedule.nest();
  const Count whole = stage.op->reduction_extent;
  const Count step = nest.splits_reduction() ? nest.loops().back()->tile() : whole;
  const Count steps = ceil_div(whole, step);

  StageCost longest;
  double time = 0;
  double feed = 0;
  Bits sums;
  nest.tile_classes(stage.result, false, classes_);
  for (const LoopNest::TileClass& tile : classes_) {
    const auto add = [&](Count size, bool starts, bool finishes, Count count) {
      const StageCost& cost =
          schedule.book().cost(stage, how, tile.extents, {size, step, {starts, finishes}});
      const auto times = static_cast<double>(tile.tiles) * static_cast<double>(count);
      time += cost.time * times;
      feed += cost.feed * times;
      cost_.energy += cost.energy * times;
      sums = std::max(sums, cost.sram_sums);
      if (cost.time > longest.time) longest = cost;
    };
    if (steps > 1) add(step, true, false, 1);
    if (steps > 2) add(step, false, false, steps - 2);
    add(whole - (steps - 1) * step, steps == 1, true, 1);
  }
  footprint.add_sums(index, sums);
  longest.time = time;
  longest.feed = feed;
  return longest;
}

void GroupEstimator::add_stage(const GroupSchedule& schedule, int index, Footprint& footprint) {
  const Stage& stage = schedule.group().stages[index];
  const StageSchedule& how = schedule.stage(index);
  const LoopNest& nest = schedule.nest();
  const StageCost own = sum_tiles(schedule, index, footprint);
  TileTimes::StageTimes& times = times_.stages.emplace_back();
  times.depth = nest.stage_depth(stage);
  times.compute = own.time / occurrences(nest, times.depth);
  times.feed = own.feed / occurrences(nest, times.depth);
  lane_time_ += own.feed;
  times.held = how.home == WeightHome::macros;
  if (how.home == WeightHome::resident || (!times.held && !how.bypasses_sram)) return;

  const Bytes bytes = bypassing_bytes(nest, stage, times.held);
  times.matrix_depth = times.held ? nest.matrix_depth(stage) : times.depth;
  const double writes = occurrences(nest, times.matrix_depth);
  if (times.held) {
    const Shape extents = schedule.held_extents(stage);
    const Count whole = stage.op->reduction_extent;
    const StageCost& cost = schedule.book().cost(stage, how, extents, {whole, whole, {}});
    const double full_writes = bytes / matrix_bytes(stage, extents, {0, whole});
    times.write = cost.write_time * full_writes / writes;
    cost_.energy += cost.write_energy * full_writes;
  }
  if (!how.bypasses_sram) return;

  const DdrCost pace = cost_per_byte(schedule, stage.operands[stage.stationary].value, false);
  cost_.ddr_bytes += bytes;
  cost_.energy += pace.energy * bytes.real();
  ddr_time_ += pace.time * bytes.real();
  times.fetch = pace.time * bytes.real() / writes;
  if (times.held) return;
  times.last_job = std::min(own.last_job, times.compute);
  times.first_fetch = std::min(pace.time * own.first_weights.real(), times.fetch);
  times.early_fetch = pace.time * own.weights_ahead.real();
  // With no set to write ahead into, the cores also wait for what DDR takes beyond the writes.
  if (own.weights_ahead == Bytes(0)) {
    const double jobs = times.fetch / times.first_fetch;
    times.compute += std::max(times.fetch - times.first_fetch - own.first_write * jobs, 0.0);
  }
}

// Writes go among reads as long as there are any, if transfers overlap.
void GroupEstimator::add_turnarounds(const GroupSchedule& schedule) {
  if (!schedule.double_buffered() || written_ == Bytes(0)) return;
  const Bytes among_reads = std::min(written_, cost_.ddr_bytes - written_);
  const double time = schedule.book().ddr().turnaround() * among_reads.real();
  ddr_time_ += time;
  times_.at(schedule.nest().innermost()).stores +=
      time / static_cast<double>(schedule.nest().tile_count());
}

GroupCost GroupEstimator::estimate(const GroupSchedule& schedule, Footprint& footprint,
                                   const Wake& before) {
  const CostBook& book = schedule.book();
  cost_ = {};
  ddr_time_ = lane_time_ = 0;
  written_ = Bytes(0);
  times_.transfers = {};
  times_.stages.clear();
  times_.latency = book.ddr().latency();
  times_.refresh_pause = book.ddr().refresh_pause();
  times_.refresh_period = book.ddr().refresh_period();
  times_.double_buffered = schedule.double_buffered();
  times_.pipelined = schedule.pipelined();
  add_transfers(schedule);
  for (int index = 0; index < schedule.group().stages.count(); ++index) {
    add_stage(schedule, index, footprint);
  }
  add_turnarounds(schedule);
  const Overlap result = overlap(schedule.nest(), times_, before.spare_ddr);
  // Weights that came early held up the group before, as far as it was using the lanes.
  cost_.time =
      result.time + result.early_writes * before.lane_load + book.arch().launch_overhead.real();
  cost_.energy += book.ddr().upkeep() * cost_.time;
  cost_.wake.lane_load = std::min(lane_time_ / cost_.time, 1.0);
  cost_.wake.spare_ddr =
      schedule.streams_weights() ? result.quiet_end : std::max(result.time - ddr_time_, 0.0);
  return cost_;
}

}  // namespace cimsim
