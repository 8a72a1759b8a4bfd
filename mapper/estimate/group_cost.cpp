#include "mapper/estimate/group_cost.h"

#include <algorithm>
#include <cmath>

namespace cimsim {
namespace {

List<Handover::Macros> macros_left(const GroupSchedule& schedule, const TileTimes& times) {
  List<Handover::Macros> kinds(schedule.costs().chip().cores().size());
  for (int kind = 0; kind < kinds.count(); ++kind)
    kinds[kind].free_slots = schedule.free_slots(kind);
  List<double> turned(kinds.size());
  for (const TileTimes::Stage& stage : times.stages) {
    const TileTimes::Weights& weights = stage.weights;
    if (weights.jobs == 0) continue;
    Count& busy = kinds[stage.core_kind].busy_cores;
    busy = std::max(busy, weights.cores.end);
    if (!weights.held)
      turned[stage.core_kind] += weights.jobs * weights.job_slots * times.occurrences(stage.depth);
  }
  for (const int kind : schedule.kinds()) {
    Count& free = kinds[kind].free_slots;
    free -= schedule.held_slots(kind);
    // Rotating weights go round their slots, and the next group starts from the other end.
    if (turned[kind] > 0)
      free -= static_cast<Count>(std::fmod(turned[kind] - 1, static_cast<double>(free))) + 1;
  }
  return kinds;
}

// The mean over the group's commands.
double noc_slack(const TileTimes& times) {
  double slack = 0;
  double commands = 0;
  for (const TileTimes::Stage& stage : times.stages) {
    const double tiles = times.occurrences(stage.depth);
    slack += tiles * std::max(stage.compute - stage.feed, 0.0);
    commands += tiles * std::max(stage.weights.jobs, 1.0);
  }
  return slack / std::max(commands, 1.0);
}

}  // namespace

GroupEstimator::GroupEstimator(StageTotals& totals, const DdrPace& ddr)
    : schedule_(&totals.schedule()), ddr_(&ddr), timer_(totals, ddr) {}

GroupCost GroupEstimator::estimate(const Handover& before) {
  timer_.measure();
  const GroupWork& work = timer_.work();
  DdrDelays& delays = timer_.times().delays =
      ddr_->delays(work.read, work.written, static_cast<double>(schedule_->nest().tile_count()),
                   schedule_->group().storage->size());
  delays.first_load =
      std::lerp(delays.first_load, delays.load, before.open_rows) + before.early_loads;
  delays.load += before.early_loads;
  overlap_ = overlap(timer_.times(), before);
  return {.ddr_bytes = work.read + work.written,
          .time = overlap_.time,
          .energy = work.energy + ddr_->upkeep() * overlap_.time,
          .busiest_stage = work.busiest_stage,
          .transfers = work.transfers,
          .ddr_time = ddr_time()};
}

double GroupEstimator::ddr_time() const {
  const GroupWork& work = timer_.work();
  return std::max({work.reads.memory + work.writes.memory, work.reads.chip, work.writes.chip});
}

Handover GroupEstimator::handover(const Handover& before) const {
  const GroupWork& work = timer_.work();
  const TileTimes& times = timer_.times();
  const double idle = std::max(overlap_.time - ddr_time() - times.launch, 0.0);
  return {.prefetch = {.kinds = macros_left(*schedule_, times),
                       .spare_ddr = schedule_->rotates_weights() ? overlap_.quiet_end : idle,
                       .lead = overlap_.time,
                       .noc_load = work.noc < overlap_.time ? work.noc / overlap_.time : 1,
                       .noc_slack = noc_slack(times)},
          .stores = overlap_.stores,
          .open_rows = ddr_->open_rows(before.open_rows, work.read + work.written,
                                       schedule_->group().storage->size())};
}

}  // namespace cimsim
