#include "mapper/estimate/plan_estimate.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "mapper/estimate/open_rows.h"
#include "mapper/estimate/unused_parts.h"
#include "mapper/group/staged_constants.h"

namespace cimsim {
namespace {

bool reads_stores(const MappedNetwork& network, const GroupGraph& group, const GroupGraph& before) {
  return std::ranges::any_of(group.values, [&](const GroupValue& value) {
    if (value.origin != GroupValue::Origin::outside || value.on_chip) return false;
    return std::ranges::any_of(network.storage().roots(value.tensor), [&](TensorId root) {
      const auto made = std::ranges::find(before.values, root, &GroupValue::tensor);
      return made != before.values.end() && made->stored;
    });
  });
}

/// The DDR time that staged constants still need, by the group that waits for them.
class Backlog {
 public:
  void add(std::size_t reader, double time) { left_[reader] += time; }

  double take_all_of(std::size_t reader) {
    const auto node = left_.extract(reader);
    return node.empty() ? 0 : node.mapped();
  }

  /// Returns the share of `idle` that they take.
  double work_off(double idle) {
    const double all = idle;
    for (auto& [reader, time] : left_) {
      const double done = std::min(time, idle);
      time -= done;
      idle -= done;
    }
    return all > 0 ? 1 - idle / all : 0;
  }

 private:
  std::map<std::size_t, double> left_;
};

std::vector<GroupEstimate> estimate_groups(const MappedNetwork& network, const DdrPace& ddr,
                                           const List<CostInPlan>& costs) {
  std::vector<GroupEstimate> estimates(costs.size());

  Backlog backlog;
  Cycles overhead = network.share().run_overhead();
  for (std::size_t index = 0; index < costs.size(); ++index) {
    const MappedGroup& group = network.groups()[index];
    if (!group.schedule) continue;
    for (const StagedLoad& load : group.staged_loads) {
      const Bytes bytes = staged_bytes(
          network.storage(), network.groups()[load.reader].graph.values[load.value].tensor);
      estimates[load.reader].ddr_bytes += bytes;
      estimates[load.reader].energy += ddr.long_load(bytes).energy;
      backlog.add(load.reader, ddr.long_load(bytes).time);
    }
    const double late = backlog.take_all_of(index);
    const CostInPlan& own = costs.at(index);
    const double wait = late + (late > 0 && own.cost.ddr_time == 0 ? ddr.latency() : 0) +
                        own.slowing * backlog.work_off(own.idle_ddr + own.slowing);
    GroupEstimate& estimate = estimates[index];
    estimate.ddr_bytes += own.cost.ddr_bytes;
    estimate.cycles = Cycles(std::llround(own.cost.time + wait)) + overhead;
    estimate.energy += own.cost.energy + ddr.upkeep() * (wait + overhead.real());
    overhead = Cycles(0);
    estimate.transfers = own.cost.transfers + static_cast<double>(group.staged_loads.size());
  }
  return estimates;
}

}  // namespace

List<CostInPlan> costs_in_plan(const MappedNetwork& network, const DdrPace& ddr) {
  List<CostInPlan> costs(network.groups().size());
  Handover handover;
  const GroupGraph* earlier = nullptr;
  CostInPlan* previous = nullptr;
  for (int index = 0; index < costs.count(); ++index) {
    const MappedGroup& group = network.groups()[to_index(index)];
    if (!group.schedule) continue;
    CostInPlan& own = costs[index];
    own.before = handover;
    if (!network.plan().prefetch) own.before.prefetch = {};
    own.before.reads_stores = earlier != nullptr && reads_stores(network, group.graph, *earlier);
    earlier = &group.graph;
    StageTotals totals(*group.schedule);
    GroupEstimator estimator(totals, ddr);
    Handover crowded = own.before;
    crowded.early_loads = ddr.early_queue();
    const double slowed = estimator.estimate(crowded).time;
    own.cost = estimator.estimate(own.before);
    own.slowing = std::max(slowed - own.cost.time, 0.0);
    own.drain = estimator.drain();
    const double idle = own.cost.time - own.cost.ddr_time;
    own.idle_ddr = std::max(idle, 0.0);
    if (previous != nullptr && idle < 0)
      previous->idle_ddr = std::max(previous->idle_ddr + idle, 0.0);
    previous = &own;
    handover = estimator.handover(own.before);
  }
  return costs;
}

std::vector<GroupEstimate> estimate_plan(const MappedNetwork& network) {
  const DdrPace steady(network.share());
  const double length =
      sum_of(estimate_groups(network, steady, costs_in_plan(network, steady))).time;
  const double intervals = std::max(length, 1.0) / steady.refresh_period();
  const DdrPace ddr(network.share(), std::floor(intervals) / intervals);
  const List<CostInPlan> costs = costs_in_plan(network, ddr);
  std::vector<GroupEstimate> estimates = estimate_groups(network, ddr, costs);
  OpenRows rows(network, ddr, sum_of(estimates));
  // The run ends only when its last write has been carried out.
  for (int index = costs.count() - 1; index >= 0; --index) {
    if (!network.groups()[to_index(index)].schedule) continue;
    const double drain = costs[index].drain + (rows.ends_in_closed_row() ? ddr.row_opening() : 0);
    estimates[to_index(index)].cycles += Cycles(std::llround(drain));
    estimates[to_index(index)].energy += ddr.upkeep() * drain;
    break;
  }
  const Joules saved = saved_by_unused_parts(network);
  for (GroupEstimate& group : estimates)
    group.energy += rows.correction(sum_of({group})) - saved * group.cycles.real();
  return estimates;
}

GroupCost sum_of(const std::vector<GroupEstimate>& estimates) {
  GroupCost sum;
  for (const GroupEstimate& group : estimates) {
    sum.ddr_bytes += group.ddr_bytes;
    sum.time += group.cycles.real();
    sum.energy += group.energy;
    sum.transfers += group.transfers;
  }
  return sum;
}

}  // namespace cimsim
