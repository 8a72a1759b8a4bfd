#include "mapper/estimate/group_cost.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mapper/estimate/pipeline_step.h"
#include "mapper/tiling/group_traffic.h"

namespace cimsim {
namespace {

// How often something at this depth happens.
double occurrences(const LoopNest& nest, int depth) {
  double count = 1;
  for (int outer = 0; outer <= depth; ++outer)
    count *= static_cast<double>(nest.visited_tiles(outer));
  return count;
}

}  // namespace

GroupEstimator::GroupEstimator(StageTotals& totals, const DdrPace& ddr)
    : totals_(&totals), schedule_(&totals.schedule()), ddr_(&ddr) {}

const DdrCost& GroupEstimator::cost_per_byte(int value) {
  const GroupGraph& group = schedule_->group();
  const GroupValue& subject = group.values[value];
  const DdrPace& ddr = *ddr_;
  std::optional<DdrCost>& pace = paces_[value];
  if (pace) return *pace;
  if (subject.is_matrix) return pace.emplace(ddr.sequential());
  const Region region = sample_region(subject, schedule_->nest().largest(value));
  return pace.emplace(
      ddr.per_byte(group.storage->run_shape(subject.tensor, region), subject.stored));
}

void GroupEstimator::add_transfers() {
  const GroupSchedule& schedule = *schedule_;
  const GroupGraph& group = schedule.group();
  const LoopNest& nest = schedule.nest();
  const DdrPace& ddr = *ddr_;
  for (int id = 0; id < group.values.count(); ++id) {
    const GroupValue& value = group.values[id];
    const LoopNest::Extent& extent = nest.extent(id);
    const bool loaded = value.producer == kNone && schedule.buffer(id).exists;
    if ((!loaded && !value.stored) || extent.total_made == 0) continue;
    const Bytes bytes = loaded ? loaded_bytes(nest, id) : stored_bytes(nest, id);
    DdrCost cost = cost_per_byte(id) * bytes.real();
    const double in_banks = ddr.bank_pace() * bytes.real();
    cost.time = std::max(cost.time, in_banks);
    bank_time_ += in_banks;
    cost_.ddr_bytes += bytes;
    cost_.transfers += static_cast<double>(extent.instances);
    (loaded ? loaded_ : written_) += bytes;
    cost_.energy += cost.energy + (loaded ? ddr.sram_write() : ddr.sram_read()) * bytes.real();
    ddr_time_ += cost.time;
    TileTimes::Transfers& transfers = times_.at(extent.depth);
    (loaded ? transfers.loads : transfers.stores) += cost.time / occurrences(nest, extent.depth);
  }
}

void GroupEstimator::add_stage(int index) {
  const GroupSchedule& schedule = *schedule_;
  const Stage& stage = schedule.group().stages[index];
  const StageSchedule& how = schedule.stage(index);
  const LoopNest& nest = schedule.nest();
  const StageTotal& sum = totals_->of(index);
  const StageCost& own = sum.longest;
  for (const StageTotal::Class& alike : sum.classes) cost_.energy += alike.energy * alike.tiles;
  TileTimes::StageTimes& times = times_.stages.emplace_back();
  times.depth = nest.stage_depth(stage);
  times.core_kind = stage.core_kind;
  times.compute = sum.time / occurrences(nest, times.depth);
  times.feed = sum.feed / occurrences(nest, times.depth);
  noc_time_ += sum.feed;
  cost_.busiest_stage = std::max(cost_.busiest_stage, sum.time);
  bank_time_ += ddr_->bank_pace() * (sum.traffic.to_cores + sum.traffic.from_cores);
  times.held = how.home == WeightHome::macros;
  if (how.home == WeightHome::resident || (!times.held && !how.bypasses_sram)) return;

  const Bytes bytes = bypassing_bytes(nest, stage, times.held);
  times.matrix_depth = times.held ? nest.matrix_depth(stage) : times.depth;
  const double writes = occurrences(nest, times.matrix_depth);
  if (times.held) {
    const Shape extents = schedule.held_extents(stage);
    const Count whole = stage.op->reduction_extent;
    const StageCost& cost = schedule.costs().cost(stage, how, extents, {whole, whole, {}});
    const double full_writes = bytes / matrix_bytes(stage, extents, {0, whole});
    times.write = cost.write_time * full_writes / writes;
    times.write_feed = cost.write_feed * full_writes / writes;
    times.cores = {how.placement.first_core, how.placement.first_core + how.placement.cores()};
    times.makes_matrix = schedule.group().values[stage.operands[stage.stationary].value].origin !=
                         GroupValue::Origin::outside;
    cost_.energy += cost.write_energy * full_writes;
  }
  if (!how.bypasses_sram) return;

  DdrCost pace = cost_per_byte(stage.operands[stage.stationary].value);
  pace.time = std::max(pace.time, own.fetch_pace);
  cost_.ddr_bytes += bytes;
  cost_.energy += pace.energy * bytes.real();
  ddr_time_ += pace.time * bytes.real();
  cost_.transfers += writes;
  times.fetch = pace.time * bytes.real() / writes;
  if (times.held) return;
  times.last_job = std::min(own.last_job, times.compute);
  times.first_fetch = std::min(pace.time * own.first_weights.real(), times.fetch);
  times.early_fetch = pace.time * own.weights_ahead.real();
  // With no set to write ahead into, the cores also wait for what DDR takes beyond the writes.
  const double jobs = times.fetch / times.first_fetch;
  const double latency = ddr_->latency(bytes, std::max<Count>(std::llround(jobs * writes), 1));
  if (own.weights_ahead == Bytes(0)) {
    // The first request is under way beside that for the input, if the tile has to wait for it.
    const double waits = index == 0 && !schedule.double_buffered() ? jobs - 1 : jobs;
    times.compute +=
        std::max(times.fetch - times.first_fetch - own.first_write * jobs, 0.0) + waits * latency;
    return;
  }
  // A job keeps its slots from its request to its end, so few sets cannot hide a long latency.
  const double sets = 1 + own.weights_ahead / own.first_weights;
  times.compute = std::max(
      times.compute, (times.compute + times.fetch + std::max(jobs - sets, 0.0) * latency) / sets);
}

// Writes go among reads as long as there are any, if transfers overlap. The stores of the last two
// tiles come after the last load.
void GroupEstimator::add_turnarounds() {
  const GroupSchedule& schedule = *schedule_;
  if (!schedule.double_buffered() || written_ == Bytes(0)) return;
  const Bytes among_reads = std::min(written_, cost_.ddr_bytes - written_);
  const auto tiles = static_cast<double>(schedule.nest().tile_count());
  const double time = ddr_->turnaround() * among_reads.real() * std::max(tiles - 2, 0.0) / tiles;
  ddr_time_ += time;
  times_.at(schedule.nest().innermost()).stores += time / tiles;
}

GroupCost GroupEstimator::estimate(const PrefetchSlack& before) {
  const GroupSchedule& schedule = *schedule_;
  const LoopNest& nest = schedule.nest();
  cost_ = {};
  ddr_time_ = noc_time_ = bank_time_ = 0;
  loaded_ = written_ = Bytes(0);
  times_.transfers = {};
  times_.stages.clear();
  times_.store_latency = ddr_->store_latency();
  times_.refresh_pause = ddr_->refresh_pause();
  times_.refresh_period = ddr_->refresh_period();
  times_.double_buffered = schedule.double_buffered();
  times_.pipelined = schedule.pipelined() && !schedule.by_kind();
  times_.by_kind = schedule.by_kind();
  if (std::exchange(loops_version_, nest.version()) != nest.version()) {
    paces_.assign(nest.group().values.size(), std::nullopt);
  }
  times_.tile_counts.clear();
  for (int depth = 0; depth <= nest.innermost(); ++depth)
    times_.tile_counts.push_back(nest.visited_tiles(depth));
  add_transfers();
  for (int index = 0; index < schedule.group().stages.count(); ++index) add_stage(index);
  add_turnarounds();
  const double tile_loads = loaded_.real() / static_cast<double>(nest.tile_count());
  times_.latency = std::max(
      ddr_->latency(cost_.ddr_bytes, nest.tile_count()) - ddr_->hidden_latency(tile_loads), 0.0);
  times_.least_step = schedule.pipelined() ? pipeline_step(*totals_) : 0;
  times_.write_lead = before.duration;
  const Overlap result = overlap(times_, before.spare_ddr);
  // Weights that came early held up the group before, as far as it was using the NoC.
  cost_.time = std::max(result.time, bank_time_) + result.early_writes * before.noc_load +
               schedule.costs().arch().launch_overhead.real();
  cost_.energy += ddr_->upkeep() * cost_.time;
  cost_.ddr_time = ddr_time_;
  cost_.slack.duration = cost_.time;
  cost_.slack.noc_load = std::min(noc_time_ / cost_.time, 1.0);
  cost_.slack.spare_ddr =
      schedule.rotates_weights() ? result.quiet_end : std::max(result.time - ddr_time_, 0.0);
  return cost_;
}

}  // namespace cimsim
