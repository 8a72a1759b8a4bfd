#include "mapper/plan/group_cost.h"

#include <algorithm>

#include "mapper/plan/group_traffic.h"

namespace cimsim {
namespace {

DdrCost cost_per_byte(const GroupSchedule& schedule, int id, bool write) {
  const GroupGraph& group = schedule.group();
  const Value& value = group.values[id];
  const DdrPace& ddr = schedule.book().ddr();
  if (value.is_matrix) return ddr.streaming();
  const Region region = sample_region(value, schedule.nest().largest(id));
  return ddr.per_byte(group.storage->run_shape(value.tensor, region), write);
}

double positive(double amount) { return std::max(amount, 0.0); }

}  // namespace

Bytes GroupEstimator::traffic(const GroupSchedule& schedule) {
  const GroupGraph& group = schedule.group();
  Bytes total;
  for (int id = 0; id < group.values.count(); ++id) {
    const Value& value = group.values[id];
    if (value.stored) total += stored_bytes(schedule.nest(), id);
    if (value.producer == kNone && schedule.buffer(id).exists) {
      total += loaded_bytes(schedule.nest(), id);
    }
  }
  for (int index = 0; index < group.stages.count(); ++index) {
    const StageSchedule& how = schedule.stage(index);
    if (how.bypasses_sram) {
      total += bypassing_bytes(schedule.nest(), group.stages[index], how.placement.held);
    }
  }
  return total;
}

void GroupEstimator::add_transfers(const GroupSchedule& schedule) {
  const GroupGraph& group = schedule.group();
  const LoopNest& nest = schedule.nest();
  const DdrPace& ddr = schedule.book().ddr();
  for (int id = 0; id < group.values.count(); ++id) {
    const Value& value = group.values[id];
    const LoopNest::Extent& extent = nest.extent(id);
    const bool loaded = value.producer == kNone && schedule.buffer(id).exists;
    if ((!loaded && !value.stored) || extent.total_made == 0) continue;
    const double bytes = (loaded ? loaded_bytes(nest, id) : stored_bytes(nest, id)).real();
    const DdrCost cost = cost_per_byte(schedule, id, !loaded) * bytes;
    totals_.energy += cost.energy + (loaded ? ddr.sram_write() : ddr.sram_read()) * bytes;
    const auto instances = static_cast<double>(extent.instances);
    Transfers& side = loaded ? totals_.loads : totals_.stores;
    side.time += cost.time;
    side.edge += cost.time / instances;
    side.waits = std::max(side.waits, instances);
    if (extent.depth < nest.innermost()) {
      hoisted_loads_.emplace_back(cost.time / instances, instances - 1);
    }
  }
}

GroupEstimator::StageTotals GroupEstimator::sum_stage(const GroupSchedule& schedule, int index,
                                                      Footprint& footprint) {
  const Stage& stage = schedule.group().stages[index];
  const StageSchedule& how = schedule.stage(index);
  const LoopNest& nest = schedule.nest();
  const Count whole = stage.op->reduction_extent;
  const Count step = nest.splits_reduction() ? nest.loops().back()->tile() : whole;
  const Count steps = ceil_div(whole, step);

  StageTotals totals;
  Bits sums;
  nest.tile_classes(stage.result, false, classes_);
  for (const LoopNest::TileClass& tile : classes_) {
    const auto add = [&](Count size, bool starts, bool finishes, Count count) {
      const StageCost& cost =
          schedule.book().cost(stage, how, tile.extents, {size, step, {starts, finishes}});
      const auto times = static_cast<double>(tile.tiles) * static_cast<double>(count);
      totals.time += cost.time * times;
      totals.runs += times;
      totals_.energy += cost.energy * times;
      sums = std::max(sums, cost.sram_sums);
      if (cost.time > totals.largest.time) totals.largest = cost;
    };
    if (steps > 1) add(step, true, false, 1);
    if (steps > 2) add(step, false, false, steps - 2);
    add(whole - (steps - 1) * step, steps == 1, true, 1);
  }
  footprint.add_sums(index, sums);

  if (how.home == WeightHome::macros) {
    const StageCost& cost =
        schedule.book().cost(stage, how, schedule.held_extents(stage), {whole, whole, {}});
    const Shape held = schedule.held_extents(stage);
    double once =
        column_bytes(matrix_rows(stage, {0, whole}), stage.operands[stage.stationary].bits).real();
    for (int axis = 0; axis < held.rank(); ++axis) {
      if (stage.matrix_axes[axis]) once *= static_cast<double>(held[axis]);
    }
    const double writes = bypassing_bytes(nest, stage, true).real() / once;
    totals.write_time = cost.write_time * writes;
    totals.largest.write_time = cost.write_time;
    totals_.energy += cost.write_energy * writes;
  }
  return totals;
}

void GroupEstimator::add_stage(const GroupSchedule& schedule, int index, Footprint& footprint) {
  const Stage& stage = schedule.group().stages[index];
  const StageSchedule& how = schedule.stage(index);
  const StageTotals own = sum_stage(schedule, index, footprint);
  totals_.compute += own.time;
  totals_.slowest_stage = std::max(totals_.slowest_stage, own.time);
  totals_.fill += own.time / std::max(own.runs, 1.0);

  DdrCost pace;
  double fetch = 0;
  if (how.bypasses_sram) {
    pace = cost_per_byte(schedule, stage.operands[stage.stationary].value, false);
    const DdrCost cost = pace * bypassing_bytes(schedule.nest(), stage, how.placement.held).real();
    totals_.energy += cost.energy;
    fetch = cost.time;
  }
  if (how.home == WeightHome::macros) {
    totals_.held_ddr += fetch;
    totals_.held_weights += std::max(fetch, own.write_time);
    if (how.bypasses_sram && own.write_time > 0) {
      totals_.opening += std::max(fetch, own.write_time) * own.largest.write_time / own.write_time;
    }
    fetch = 0;
  } else if (how.bypasses_sram) {
    if (totals_.streamed_ddr == 0) {
      const Bytes ahead = own.largest.first_weights + own.largest.weights_ahead;
      totals_.opening += std::min(fetch / own.runs, ahead.real() * pace.time);
    }
    totals_.streamed_ddr += fetch;
    totals_.last_job = own.largest.last_job;
  }
  const double stall = positive(fetch - own.time);
  totals_.weight_stalls += stall;
  totals_.avoidable_stalls +=
      std::min(stall, own.largest.weights_ahead.real() * pace.time * own.runs);
  totals_.weight_slack += positive(own.time - fetch);
}

double GroupEstimator::elapsed(const GroupSchedule& schedule) const {
  const Totals& t = totals_;
  const double latency = schedule.book().ddr().latency();
  const auto tiles = static_cast<double>(schedule.nest().tile_count());
  const double transfers = t.loads.time + t.stores.time;

  const double compute =
      schedule.pipelined() ? t.slowest_stage + t.fill - t.slowest_stage / tiles : t.compute;
  const double stalls = t.weight_stalls - std::min(t.avoidable_stalls, t.weight_slack);
  const double streamed_opening = positive(t.opening - t.held_weights);
  const double cores =
      t.held_weights + compute + std::max(stalls + (stalls > 0 ? t.last_job : 0), streamed_opening);
  if (!schedule.double_buffered() || tiles == 1) {
    return cores + transfers + latency * (t.loads.waits + t.stores.waits);
  }

  const double step = (compute + stalls) / tiles;
  double late_loads = 0;  // an outer loop's transfers have only one step to hide in
  for (const auto& [time, count] : hoisted_loads_) late_loads += positive(time - step) * count;
  const double edges = t.loads.edge + t.stores.edge + 2 * latency;
  // The first tile's computation overlaps no store, and the last one's no load.
  const double alone = positive(compute - t.streamed_ddr) / tiles;
  const double ddr = transfers + t.streamed_ddr + t.held_weights + 2 * latency +
                     positive(alone - t.loads.time / tiles) +
                     positive(alone - t.stores.time / tiles) +
                     (schedule.pipelined() ? positive(t.fill - compute / tiles) : 0);
  const double round_trips = t.held_weights + std::max(t.loads.time + latency * t.loads.waits,
                                                       t.stores.time + latency * t.stores.waits);
  return std::max({cores + edges + late_loads, ddr, round_trips});
}

GroupCost GroupEstimator::estimate(const GroupSchedule& schedule, Footprint& footprint) {
  totals_ = {};
  hoisted_loads_.clear();
  add_transfers(schedule);
  for (int index = 0; index < schedule.group().stages.count(); ++index) {
    add_stage(schedule, index, footprint);
  }
  const CostBook& book = schedule.book();
  const double time = elapsed(schedule) + book.arch().launch_overhead.real();
  const double ddr_busy =
      totals_.loads.time + totals_.stores.time + totals_.streamed_ddr + totals_.held_ddr;
  return {traffic(schedule), time, totals_.energy + book.ddr().upkeep() * time, totals_.opening,
          positive(time - ddr_busy)};
}

}  // namespace cimsim
