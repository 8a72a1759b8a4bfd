#pragma once

#include <optional>

#include "mapper/group/staged_constants.h"
#include "mapper/search/lookahead.h"
#include "mapper/search/search_memory.h"
#include "mapper/search/search_space.h"

namespace cimsim {

/// A plan with the sums of its groups' estimates, without prefetch.
struct EstimatedPlan {
  Plan plan;
  Joules energy;
  double time = 0;
  Bytes ddr_bytes;
  /// By how much its groups exceed their room, in all. The estimate does not see what that costs.
  Bits overflow;

  Score score(const Criterion& criterion) const {
    return Score{overflow.real()} + criterion.score({ddr_bytes, time, energy});
  }
};

/// Finds the best way to cut an order of operators into groups, by dynamic programming. A state is
/// a cut, with the tensors that wait on chip across it. A step from one state to another is a group
/// with its best schedule. Searches for several objectives share their work.
class CutSearch {
 public:
  CutSearch(const Dataflow& flow, SearchMemory& memory, const SearchSpace& space,
            Breadth breadth = Breadth::whole);

  /// Nothing only in a narrow search, which takes no group that overflows. A narrow search looks
  /// for schedules in its first call alone, and later chooses among those that it came upon.
  std::optional<EstimatedPlan> best_plan(const WeightedObjective& objective);
  /// No plan takes less energy or time; or, in a narrow search, none is expected to.
  GroupCost lower_bound();

 private:
  struct State {
    std::vector<TensorId> waiting;
    Score score = Score::unreachable();
    GroupCost cost;
    double gap = 0;
    int step = kNone;  ///< by which it is best reached
    const EstimatedSchedule* schedule = nullptr;
  };
  struct Step {
    OpRange group;
    int from = kNone;
    int to = kNone;
    std::vector<TensorId> kept;  ///< of its results
    Bits room;
    ScheduleCache* cache = nullptr;
    bool last_resort = false;
    std::shared_ptr<const GroupGraph> graph;  ///< too large to keep after the step is relaxed
  };

  GroupShapes::Place place_of(const Step& step) const;
  const GroupOutline& outline_of(const GroupShapes::Place& place);
  const std::shared_ptr<const GroupGraph>& graph_of(Step& step);
  const ScheduleLimits& limits(OpRange group) const;
  int state_at(int cut, const std::vector<TensorId>& waiting);
  void add_steps(OpRange group);
  void add_step(Step step);
  std::optional<Incumbent> incumbent_of(const Step& step) const;
  std::optional<ScheduleQuery> query_for(Step& step, const WeightedObjective& objective, Bits room,
                                         Incumbent incumbent);
  ScheduleAnswer answer(int index, const ScheduleQuery& query);
  const EstimatedSchedule* best_fitting(int index, const WeightedObjective& objective, Bits room,
                                        const Incumbent& incumbent);
  const EstimatedSchedule* best_overflowing(int index, const WeightedObjective& objective);
  void relax(int index, const WeightedObjective& objective);
  void relax_from(int first, const WeightedObjective& objective);
  void add_staged_loads(EstimatedPlan& estimated) const;
  std::optional<EstimatedPlan> trace_back() const;

  const Dataflow* flow_;
  const SearchSpace* space_;
  Breadth breadth_;
  bool finds_schedules_ = true;
  Count queries_ = 0;
  SearchMemory* memory_;
  DdrPace ddr_;
  KeepRules keep_rules_;
  StagedConstants staged_;
  GroupOutline outline_;  ///< of the step that was asked about last
  List<State> states_;
  List<List<int>> states_at_;  ///< for each cut
  List<Step> steps_;           ///< by the cut at which they end

  ScheduleLimits no_limits_;
  EstimatedSchedule idle_;              ///< of a group of views
  std::optional<Lookahead> lookahead_;  ///< last, as its thread reads the rest
};

}  // namespace cimsim
