#pragma once

#include <tuple>
#include <unordered_map>

#include "mapper/plan/group_search.h"
#include "mapper/plan/search_space.h"

namespace cimsim {

/// A plan with the sums of its groups' estimates, without prefetch.
struct PricedPlan {
  Plan plan;
  Joules energy;
  double time = 0;
};

/// Dynamic programming over the cuts of an order. A state is a cut and the tensors that wait on
/// chip across it; a step is a group with its best schedule. Searches for several aims share their
/// work.
class CutSearch {
 public:
  CutSearch(const Dataflow& flow, const Chip& chip, const SearchSpace& space);

  PricedPlan best_plan(const Aim& aim);
  /// No plan takes less energy or time.
  GroupCost floor();

 private:
  struct State {
    std::vector<TensorId> waiting;
    Score score = Score::unreachable();
    GroupCost cost;
    int step = kNone;  ///< by which it is best reached
    const PricedSchedule* schedule = nullptr;
  };
  struct Step {
    Stretch group;
    int from = kNone;
    int to = kNone;
    std::vector<TensorId> kept;  ///< of its results
    Bits room;
    GroupKnowledge* knowledge = nullptr;
    bool last_resort = false;
  };

  const GroupGraph& graph_of(const Step& step);
  const ScheduleLimits& limits(Stretch group) const;
  int state_at(int cut, const std::vector<TensorId>& waiting);
  void add_steps(Stretch group, const Aim& aim);
  const PricedSchedule* best_fitting(const Step& step, const Aim& aim, Bits room, Rival rival);
  const PricedSchedule* best_overflowing(const Step& step, const Aim& aim);
  void relax(int index, const Aim& aim);
  PricedPlan trace_back() const;

  const Dataflow* flow_;
  const SearchSpace* space_;
  CostBook book_;
  KeepRules keep_rules_;
  List<State> states_;
  List<List<int>> states_at_;  ///< for each cut
  List<Step> steps_;           ///< by the cut at which they end
  std::unordered_map<std::uint64_t, GroupKnowledge> knowledge_;
  /// A step's graph is too large to keep, but is often asked for several times in a row.
  std::tuple<Stretch, int, int> built_step_{{}, kNone, kNone};
  GroupGraph built_;
  ScheduleLimits no_limits_;
  PricedSchedule idle_;  ///< of a group of views
};

}  // namespace cimsim
