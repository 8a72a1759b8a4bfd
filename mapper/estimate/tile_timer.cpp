#include "mapper/estimate/tile_timer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "mapper/estimate/pipeline_step.h"
#include "mapper/placement/interconnect.h"
#include "mapper/tiling/group_traffic.h"

namespace cimsim {
namespace {

// How large the last tile of a value is, against the mean.
double last_tile_size(const LoopNest& nest, int value) {
  double share = 1;
  for (const TiledLoop* loop : nest.loops()) {
    if (!nest.group().values[value].follows(loop->loop())) continue;
    const Interval last = loop->interval(loop->tiles() - 1);
    share *= static_cast<double>(last.size() * loop->tiles()) / static_cast<double>(last.end);
  }
  return share;
}

// Of the tiles, those in which something is made of a value.
double busy_share(const LoopNest& nest, int value) {
  double share = 1;
  for (const TiledLoop* loop : nest.loops()) {
    if (!nest.group().values[value].follows(loop->loop())) continue;
    share *=
        static_cast<double>(loop->totals(value).busy_tiles) / static_cast<double>(loop->tiles());
  }
  return share;
}

// The last stage that has a part in a value, which may be a view.
int producer_of(const GroupGraph& group, int value) {
  int stage = group.values[value].producer;
  if (group.values[value].origin != GroupValue::Origin::view) return stage;
  for (const Link& link : group.values[value].sources)
    stage = std::max(stage, producer_of(group, link.value));
  return stage;
}

// Of one job's weights, if they are part of a tensor that is not laid out for the macros.
RunShape job_runs(const GroupGraph& group, const Stage& stage, const StageCost& cost) {
  const Stage::Operand& operand = stage.operands[stage.stationary];
  const Contraction& contraction = *stage.op->contraction;
  Box outputs = whole(Shape(stage.shape.rank(), 1));
  if (contraction.column_axis != kNone) outputs[contraction.column_axis] = {0, cost.job_columns};
  const Interval reduction{0, ceil_div(cost.job_rows, matrix_rows(stage, {0, 1}).end)};
  return group.storage->run_shape(
      group.values[operand.value].tensor,
      to_region(needed_box(*operand.access, operand.shape, outputs, reduction)));
}

// That of each of the others, if one of `count` has this share of their sum.
double share_of_others(double share, double count) {
  return count > 1 ? std::max(1 - share, 0.0) / (count - 1) : 0;
}

}  // namespace

TileTimer::TileTimer(StageTotals& totals, const DdrPace& ddr)
    : totals_(&totals), schedule_(&totals.schedule()), ddr_(&ddr) {}

const DdrCost& TileTimer::cost_per_byte(int value) {
  const GroupGraph& group = schedule_->group();
  const GroupValue& subject = group.values[value];
  std::optional<DdrCost>& pace = paces_[value];
  if (pace) return *pace;
  if (subject.is_matrix)
    return pace.emplace(DdrCost{ddr_->least_memory_pace(), ddr_->sequential().energy});
  const LoopNest& nest = schedule_->nest();
  const RunShape runs =
      group.storage->run_shape(subject.tensor, sample_region(subject, nest.largest(value)));
  const bool is_whole = runs.runs == 1 && nest.extent(value).depth == kNone;
  return pace.emplace(is_whole ? ddr_->aligned_per_byte(runs.run, subject.stored)
                               : ddr_->memory_per_byte(runs, subject.stored));
}

// Between DDR and the shared SRAM. Returns their time in all.
TransferTime TileTimer::add_transfers(int value, Bytes bytes) {
  const auto instances = static_cast<double>(schedule_->nest().extent(value).instances);
  const DdrCost cost = cost_per_byte(value) * bytes.real();
  work_.transfers += instances;
  work_.energy += cost.energy;
  TransferTime all = ddr_->chip_time(bytes.real() / instances) * instances;
  all.memory = cost.time;
  return all;
}

void TileTimer::add_load(int value) {
  const LoopNest& nest = schedule_->nest();
  const LoopNest::Extent& extent = nest.extent(value);
  const Bytes bytes = loaded_bytes(nest, value);
  const TransferTime all = add_transfers(value, bytes);
  work_.read += bytes;
  work_.reads += all;
  work_.energy += ddr_->sram_write() * bytes.real();

  const List<int>& readers = nest.group().values[value].readers;
  const int stage = readers.empty() ? 0 : readers.front();
  const double count = times_.occurrences(extent.depth);
  List<TileTimes::Load>& loads = times_.loads;
  if (loads.empty() || loads.back().stage != stage || loads.back().depth != extent.depth) {
    loads.push_back({.stage = stage,
                     .depth = extent.depth,
                     .busy_share = 0,
                     .first_chunk = std::min(all.chip / count, ddr_->chunk_time())});
  }
  const double largest =
      static_cast<double>(extent.most_made) / static_cast<double>(extent.total_made);
  const double first = std::clamp(largest, 1 / count, 1.0);
  loads.back().first += all * first;
  loads.back().later += all * share_of_others(first, count);
  loads.back().busy_share = std::max(loads.back().busy_share, busy_share(nest, value));
}

void TileTimer::add_store(int stage) {
  const LoopNest& nest = schedule_->nest();
  const int value = nest.group().stages[stage].result;
  const Bytes bytes = stored_bytes(nest, value);
  const TransferTime all = add_transfers(value, bytes);
  work_.written += bytes;
  work_.writes += all;
  work_.energy += ddr_->sram_read() * bytes.real();

  const int depth = nest.extent(value).depth;
  const double count = times_.occurrences(depth);
  const double last = last_tile_size(nest, value) / count;
  times_.stages[stage].store = {depth, all * share_of_others(last, count), all * last};
}

void TileTimer::add_stage(int index) {
  const GroupSchedule& schedule = *schedule_;
  const Stage& stage = schedule.group().stages[index];
  const StageTotal& sum = totals_->of(index);
  for (const StageTotal::Class& alike : sum.classes) work_.energy += alike.energy * alike.tiles;
  work_.noc += sum.feed;
  work_.busiest_stage = std::max(work_.busiest_stage, sum.time);

  TileTimes::Stage& times = times_.stages.emplace_back();
  times.depth = schedule.nest().stage_depth(stage);
  times.core_kind = stage.core_kind;
  const double count = times_.occurrences(times.depth);
  times.first_compute = count > 1 ? std::min(sum.longest.time, sum.time) : sum.time;
  times.compute = count > 1 ? (sum.time - times.first_compute) / (count - 1) : sum.time;
  times.feed = sum.feed / count;
  times.banks = ddr_->bank_pace() * (sum.traffic.to_cores + sum.traffic.from_cores) / count;
  times.hops = command_latency(schedule.costs().chip(), stage.core_kind);
  if (sum.classes.empty()) return;
  const StageSchedule& how = schedule.stage(index);
  if (how.on_macros() && how.home != WeightHome::resident) add_weights(index);
  if (schedule.group().values[stage.result].stored) add_store(index);
}

void TileTimer::add_weights(int index) {
  const GroupGraph& group = schedule_->group();
  const LoopNest& nest = schedule_->nest();
  const Stage& stage = group.stages[index];
  const StageSchedule& how = schedule_->stage(index);
  const int matrix = stage.operands[stage.stationary].value;
  TileTimes::Stage& times = times_.stages[index];
  TileTimes::Weights& weights = times.weights;
  weights.held = how.home == WeightHome::macros;
  weights.depth = weights.held ? nest.matrix_depth(stage) : times.depth;
  weights.first_slot = how.placement.first_slot;
  weights.producer = producer_of(group, matrix);
  weights.are_loaded =
      !how.bypasses_sram && weights.producer == kNone && !group.values[matrix].on_chip;

  const Bytes bytes = bypassing_bytes(nest, stage, weights.held);
  const StageCost& cost =
      weights.held ? time_held_weights(index, bytes) : time_rotating_weights(index);
  weights.jobs = cost.jobs;
  weights.sets = cost.sets;
  times.last_job = std::min(totals_->of(index).longest.last_job, times.compute);
  if (how.bypasses_sram && bytes > Bytes(0)) add_fetches(index, cost, bytes);
}

// Returns the cost of writing the largest part that is held at once.
const StageCost& TileTimer::time_held_weights(int index, Bytes bytes) {
  const Stage& stage = schedule_->group().stages[index];
  const StageSchedule& how = schedule_->stage(index);
  const Shape extents = schedule_->held_extents(stage);
  const Count whole = stage.op->reduction_extent;
  const StageCost& cost = schedule_->costs().cost(stage, how, extents, {whole, whole, {}});
  const double full_writes = bytes / matrix_bytes(stage, extents, {0, whole});
  work_.energy += cost.write_energy * full_writes;

  TileTimes::Stage& times = times_.stages[index];
  TileTimes::Weights& weights = times.weights;
  const double mean_size = full_writes / times_.occurrences(weights.depth);
  weights.write = (cost.write_time / cost.jobs - times.hops) * mean_size;
  weights.feed = cost.write_feed * mean_size;
  weights.cores = {how.placement.first_core, how.placement.first_core + how.placement.cores()};
  weights.job_slots = static_cast<double>(how.placement.job_slots());
  return cost;
}

// Returns the cost of the longest tile.
const StageCost& TileTimer::time_rotating_weights(int index) {
  const StageTotal& sum = totals_->of(index);
  const StageCost& cost = sum.longest;
  TileTimes::Stage& times = times_.stages[index];
  TileTimes::Weights& weights = times.weights;
  weights.write = cost.first_write - times.hops;
  weights.cores = {0, schedule_->costs().chip().core(times.core_kind).spec().count};
  weights.job_slots =
      std::floor(static_cast<double>(schedule_->stage(index).placement.slots) / cost.sets);
  if (cost.sets > 1) return cost;
  // With no set to write ahead into, the stage's time has all the writes. The clocks see to the
  // first.
  const double first_write_share = cost.first_write / cost.time;
  times.first_compute *= 1 - first_write_share;
  times.compute *= 1 - first_write_share;
  weights.write *= sum.time / times_.occurrences(times.depth) / cost.time;
  times.feed = 0;
  return cost;
}

// Of weights that go from DDR straight to the macros.
void TileTimer::add_fetches(int index, const StageCost& cost, Bytes bytes) {
  const GroupGraph& group = schedule_->group();
  const Stage& stage = group.stages[index];
  const int matrix = stage.operands[stage.stationary].value;
  TileTimes::Weights& weights = times_.stages[index].weights;
  DdrCost pace;
  if (!group.values[matrix].is_matrix) {
    pace = ddr_->memory_per_byte(job_runs(group, stage, cost), false);
  } else if (bytes == cost.job_weights) {
    pace = ddr_->aligned_per_byte(bytes, false);
  } else {
    pace = ddr_->memory_per_byte({.runs = 1, .run = cost.job_weights}, false, true);
  }
  const TransferTime all =
      TransferTime{pace.time, std::max(ddr_->port_pace(), cost.fetch_pace)} * bytes.real();
  const double writes = times_.occurrences(weights.depth);
  work_.read += bytes;
  work_.reads += all;
  work_.transfers += writes;
  work_.energy += pace.energy * bytes.real();

  weights.fetch = all * (1 / writes);
  weights.teams = std::max(bytes / cost.job_weights / writes / weights.jobs, 1.0);
  const GroupValue& input = group.values[stage.operands[stage.moving].value];
  weights.follow_input = !weights.held && times_.double_buffered &&
                         input.origin == GroupValue::Origin::outside && !input.on_chip;
}

// Writes go among reads as long as there are any, if transfers overlap. The stores of the last two
// tiles come after the last load.
void TileTimer::add_turnarounds() {
  if (!times_.double_buffered || work_.written == Bytes(0)) return;
  const Bytes among_reads = std::min(work_.written, work_.read);
  const auto tiles = static_cast<double>(schedule_->nest().tile_count());
  const double time = ddr_->turnaround() * among_reads.real() * std::max(tiles - 2, 0.0) / tiles;
  const double stretch = 1 + time / work_.writes.memory;
  work_.writes.memory += time;
  for (TileTimes::Stage& stage : times_.stages) {
    stage.store.earlier.memory *= stretch;
    stage.store.last.memory *= stretch;
  }
}

void TileTimer::measure() {
  const GroupSchedule& schedule = *schedule_;
  const GroupGraph& group = schedule.group();
  const LoopNest& nest = schedule.nest();
  if (std::exchange(loops_version_, nest.version()) != nest.version()) {
    paces_.assign(group.values.size(), std::nullopt);
    times_.tile_counts.clear();
    for (int depth = 0; depth <= nest.innermost(); ++depth)
      times_.tile_counts.push_back(nest.visited_tiles(depth));
  }
  work_ = {};
  times_.loads.clear();
  times_.stages.clear();
  times_.launch = schedule.costs().arch().launch_overhead.real();
  times_.double_buffered = schedule.double_buffered();
  times_.pipelined = schedule.pipelined() && !schedule.by_kind();
  times_.by_kind = schedule.by_kind();
  for (int id = 0; id < group.values.count(); ++id) {
    const bool is_loaded = group.values[id].producer == kNone && schedule.buffer(id).exists;
    if (is_loaded && nest.extent(id).total_made > 0) add_load(id);
  }
  for (int index = 0; index < group.stages.count(); ++index) add_stage(index);
  add_turnarounds();
  times_.tile_memory =
      (work_.reads.memory + work_.writes.memory) / static_cast<double>(nest.tile_count());
  times_.least_step = schedule.pipelined() ? pipeline_step(*totals_) : 0;
}

}  // namespace cimsim
