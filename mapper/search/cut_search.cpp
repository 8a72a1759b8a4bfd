#include "mapper/search/cut_search.h"

#include <algorithm>
#include <utility>

#include "mapper/group/group_builder.h"
#include "mapper/search/io_only_tiling.h"

namespace cimsim {
namespace {

// Bounds from interpolation meet a known score only to within rounding.
constexpr double kRounding = 1e-12;
// A group that fits nowhere first gets a quarter more room, and a byte in case the room is none.
constexpr Count kFirstExcessParts = 4;
constexpr Bits kBoundless(Count{1} << 60U);
// Enough to keep a second thread busy during one long search.
constexpr std::size_t kMostExpected = 8;
// A second thread must fill a cache of its own, which a short search does not repay.
constexpr Count kQueriesAlone = 1500;
// Where nearly all groups repeat, the few new ones depend on each other, and it guesses wrong.
constexpr Count kMostStepsForEachQuery = 16;

bool reaches(Score lower_bound, const Score& score, const WeightedObjective& objective) {
  if (objective.kind == Objective::edp) lower_bound.value *= 1 + kRounding;
  return lower_bound >= score;
}

}  // namespace

CutSearch::CutSearch(const Dataflow& flow, SearchMemory& memory, const SearchSpace& space,
                     Breadth breadth)
    : flow_(&flow),
      space_(&space),
      breadth_(breadth),
      memory_(&memory),
      ddr_(memory.chip()),
      keep_rules_(flow, space),
      staged_(flow, space.staged, space.order),
      outline_(flow, space.assignment),
      states_at_(space.order.size() + 1) {
  state_at(0, {});
}

GroupShapes::Place CutSearch::place_of(const Step& step) const {
  GroupShapes::Place place{step.group};
  for (const TensorId tensor : states_[step.from].waiting) {
    place.on_chip.push_back(tensor);
    if (!keep_rules_.is_read_from(tensor, step.group.end)) place.dying.push_back(tensor);
  }
  place.on_chip.insert(place.on_chip.end(), step.kept.begin(), step.kept.end());
  staged_.add_present(step.group.begin, step.group.end, place.on_chip, place.dying);
  return place;
}

const GroupOutline& CutSearch::outline_of(const GroupShapes::Place& place) {
  outline_.set(ops_of(space_->order, place.ops), {place.on_chip, place.dying});
  return outline_;
}

const std::shared_ptr<const GroupGraph>& CutSearch::graph_of(Step& step) {
  if (!step.graph)
    step.graph = std::make_shared<const GroupGraph>(build_group(outline_of(place_of(step))));
  return step.graph;
}

const ScheduleLimits& CutSearch::limits(OpRange group) const {
  const auto found = space_->limits.find(group);
  return found == space_->limits.end() ? no_limits_ : found->second;
}

int CutSearch::state_at(int cut, const std::vector<TensorId>& waiting) {
  for (const int state : states_at_[cut]) {
    if (states_[state].waiting == waiting) return state;
  }
  states_.push_back({waiting});
  return states_at_[cut].emplace_back(states_.count() - 1);
}

void CutSearch::add_steps(OpRange group) {
  for (const int from : states_at_[group.begin]) {
    if (states_[from].score == Score::unreachable()) continue;
    const std::vector<TensorId> before = states_[from].waiting;
    std::vector<TensorId> staying = before;
    std::erase_if(staying,
                  [&](TensorId tensor) { return !keep_rules_.is_read_from(tensor, group.end); });
    std::vector<std::vector<TensorId>> choices = keep_rules_.choices(group, before);
    if (breadth_ == Breadth::narrow) keep_rules_.drop_timid(staying, choices);
    for (std::vector<TensorId>& kept : choices) {
      Step step{.group = group, .from = from, .kept = std::move(kept)};
      std::vector<TensorId> after = staying;
      after.insert(after.end(), step.kept.begin(), step.kept.end());
      std::ranges::sort(after);
      step.to = state_at(group.end, after);
      step.last_resort = breadth_ == Breadth::whole &&
                         std::ranges::binary_search(space_->last_resort, group) &&
                         (space_->on_chip || (before.empty() && after.empty()));
      add_step(std::move(step));
    }
  }
}

void CutSearch::add_step(Step step) {
  const GroupShapes::Place place = place_of(step);
  const GroupShapes::Found found =
      memory_->shapes().at(place, [&]() -> const GroupOutline& { return outline_of(place); });
  step.room = space_->room - found.bystanders;
  if (found.shape != kNone) {
    step.cache = &memory_->cache_for(found.shape, space_->limits.contains(step.group)
                                                      ? std::optional(step.group)
                                                      : std::nullopt);
  }
  steps_.push_back(std::move(step));
}

// Nothing if the step cannot improve on the way by which its target is reached.
std::optional<Incumbent> CutSearch::incumbent_of(const Step& step) const {
  const State& source = states_[step.from];
  if (source.score == Score::unreachable()) return std::nullopt;
  const State& target = states_[step.to];
  const Incumbent incumbent{
      target.score - source.score,
      {target.cost.ddr_bytes - source.cost.ddr_bytes, target.cost.time - source.cost.time,
       target.cost.energy - source.cost.energy},
      target.gap - source.gap};
  if (incumbent.score.overflows < 0) return std::nullopt;
  return incumbent.score.overflows > 0 ? Incumbent{} : incumbent;
}

// Nothing if the step's cache already has the answer.
std::optional<ScheduleQuery> CutSearch::query_for(Step& step, const WeightedObjective& objective,
                                                  Bits room, Incumbent incumbent) {
  if (!finds_schedules_) return std::nullopt;
  const EstimatedSchedule* best = step.cache->best_known(objective, room);
  if (best != nullptr && objective.score(best->cost) < incumbent.score) {
    incumbent = {objective.score(best->cost), best->cost, best->gap};
  }
  if (reaches(step.cache->lower_bound(objective, room), incumbent.score, objective))
    return std::nullopt;
  return ScheduleQuery{graph_of(step), &limits(step.group), objective, room, incumbent, breadth_};
}

ScheduleAnswer CutSearch::answer(int index, const ScheduleQuery& query) {
  ++queries_;
  if (!space_->second_thread || breadth_ == Breadth::whole || queries_ < kQueriesAlone ||
      queries_ * kMostStepsForEachQuery < steps_.count())
    return search_schedules(memory_->costs(), ddr_, query, memory_->tilings());
  std::vector queries{query};
  std::vector<const Step*> pending{&steps_[index]};
  for (int next = index + 1; next < steps_.count() && queries.size() < kMostExpected; ++next) {
    Step& step = steps_[next];
    const std::optional<Incumbent> incumbent = incumbent_of(step);
    if (step.cache == nullptr || !incumbent) continue;
    // Such a search before it would most likely change its query.
    const bool is_too_early = std::ranges::any_of(pending, [&](const Step* before) {
      return before->cache == step.cache ||
             (before->to == step.to && incumbent->score == Score::unreachable());
    });
    if (is_too_early) continue;
    if (auto expected = query_for(step, query.objective, step.room, *incumbent)) {
      queries.push_back(std::move(*expected));
      pending.push_back(&step);
    }
  }
  if (!lookahead_ && queries.size() == 1)
    return search_schedules(memory_->costs(), ddr_, query, memory_->tilings());
  if (!lookahead_) lookahead_.emplace(*memory_, ddr_);
  return lookahead_->answer(queries);
}

const EstimatedSchedule* CutSearch::best_fitting(int index, const WeightedObjective& objective,
                                                 Bits room, const Incumbent& incumbent) {
  Step& step = steps_[index];
  const std::optional<ScheduleQuery> query = query_for(step, objective, room, incumbent);
  if (query && space_->tiling == Tiling::fit) {
    step.cache->add(answer(index, *query));
  } else if (query) {
    GroupSchedule scheduled(memory_->costs(), *query->group);
    const Schedule only = io_only_schedule(scheduled, *query->limits, space_->room);
    step.cache->settle(scheduled.set(only) ? std::optional(estimate_schedule(scheduled, ddr_, only))
                                           : std::nullopt);
  }
  return step.cache->best_known(objective, room);
}

// The best of the schedules that overflow least, found by granting more and more room.
const EstimatedSchedule* CutSearch::best_overflowing(int index,
                                                     const WeightedObjective& objective) {
  Step& step = steps_[index];
  for (Bits excess = space_->room / kFirstExcessParts + to_bits(Bytes(1)); excess < kBoundless;
       excess = excess * 2) {
    if (const auto* best = best_fitting(index, objective, step.room + excess, {})) {
      return best;
    }
  }
  // Only a mapping file can leave no schedule at all. Its own choices give the reason.
  const GroupGraph& group = *graph_of(step);
  const ScheduleLimits& given = limits(step.group);
  try {
    GroupSchedule scheduled(memory_->costs(), group);
    scheduled.require(io_only_schedule(scheduled, given, kBoundless));
  } catch (const InputError& error) {
    throw InputError(given.place, error.what());
  }
  throw InputError(given.place, kWeightsDoNotFit);
}

void CutSearch::relax(int index, const WeightedObjective& objective) {
  const Step& step = steps_[index];
  const std::optional<Incumbent> incumbent = incumbent_of(step);
  if (!incumbent) return;
  const EstimatedSchedule* schedule =
      step.cache == nullptr ? &idle_ : best_fitting(index, objective, step.room, *incumbent);
  Score penalty;
  if (schedule == nullptr && step.last_resort && incumbent->score == Score::unreachable()) {
    schedule = best_overflowing(index, objective);
    penalty.overflows = 1;
  }
  if (schedule == nullptr) return;
  const State& source = states_[step.from];
  State& target = states_[step.to];
  const GroupCost& cost = schedule->cost;
  const Score score = source.score + objective.score(cost) + penalty;
  if (score >= target.score) return;
  target.score = score;
  target.cost = {source.cost.ddr_bytes + cost.ddr_bytes, source.cost.time + cost.time,
                 source.cost.energy + cost.energy};
  target.gap = source.gap + schedule->gap;
  target.step = index;
  target.schedule = schedule;
}

void CutSearch::relax_from(int first, const WeightedObjective& objective) {
  for (int index = first; index < steps_.count(); ++index) {
    relax(index, objective);
    steps_[index].graph.reset();
  }
}

// One that is loaded early is taken to be there in time.
void CutSearch::add_staged_loads(EstimatedPlan& estimated) const {
  for (const StagedConstants::Stay& stay : staged_.stays()) {
    const Bytes bytes = staged_bytes(flow_->storage(), stay.tensor);
    const DdrCost cost = ddr_.long_load(bytes);
    const double wait = stay.loaded == stay.first_read ? cost.time + ddr_.latency() : 0;
    estimated.ddr_bytes += bytes;
    estimated.time += wait;
    estimated.energy += cost.energy + ddr_.upkeep() * wait;
  }
  estimated.plan.staged = space_->staged;
}

std::optional<EstimatedPlan> CutSearch::trace_back() const {
  const List<int>& ends = states_at_.back();
  if (ends.empty() || states_[ends.front()].score == Score::unreachable()) return std::nullopt;
  EstimatedPlan estimated;
  add_staged_loads(estimated);
  for (const State* state = &states_[ends.front()]; state->step != kNone;
       state = &states_[steps_[state->step].from]) {
    const Step& step = steps_[state->step];
    const std::span<const OpId> ops = ops_of(space_->order, step.group);
    estimated.plan.groups.push_back({{ops.begin(), ops.end()}, state->schedule->schedule});
    estimated.plan.on_chip.insert(estimated.plan.on_chip.end(), step.kept.begin(), step.kept.end());
    estimated.energy += state->schedule->cost.energy;
    estimated.time += state->schedule->cost.time;
    estimated.ddr_bytes += state->schedule->cost.ddr_bytes;
    estimated.overflow += std::max(state->schedule->footprint - step.room, Bits(0));
  }
  estimated.time += memory_->chip().run_overhead().real();
  estimated.energy += ddr_.upkeep() * memory_->chip().run_overhead().real();
  estimated.plan.assignment = space_->assignment;
  estimated.plan.prefetch = space_->prefetch;
  std::ranges::reverse(estimated.plan.groups);
  std::ranges::sort(estimated.plan.on_chip);
  return estimated;
}

std::optional<EstimatedPlan> CutSearch::best_plan(const WeightedObjective& objective) {
  for (State& state : states_) state.score = Score::unreachable();
  states_[0].score = {};
  if (!steps_.empty()) {
    relax_from(0, objective);
    return trace_back();
  }
  // Short groups are quick to search, and their scores then bound the long ones.
  std::vector<OpRange> groups = space_->groups;
  std::ranges::sort(groups, [](OpRange a, OpRange b) {
    return std::pair(a.end, b.begin) < std::pair(b.end, a.begin);
  });
  if (breadth_ == Breadth::narrow) {
    const List<int> bounds = unit_bounds(*flow_, space_->order);
    std::erase_if(groups, [&](OpRange group) {
      return !std::ranges::binary_search(bounds, group.begin) ||
             !std::ranges::binary_search(bounds, group.end);
    });
  }
  for (auto group = groups.begin(); group != groups.end();) {
    const int first = steps_.count();
    for (const int cut = group->end; group != groups.end() && group->end == cut; ++group)
      add_steps(*group);
    relax_from(first, objective);
  }
  lookahead_.reset();
  finds_schedules_ = breadth_ == Breadth::whole;
  return trace_back();
}

GroupCost CutSearch::lower_bound() {
  const Graph& graph = flow_->graph();
  List<double> compute(memory_->chip().cores().size());  // kinds can work side by side
  Joules energy;
  Bits matrices;
  for (OpId op = 0; op < graph.op_count(); ++op) {
    if (!graph.op(op).contraction) continue;
    outline_.set(std::span(&op, 1), {});
    const GroupGraph alone = build_group(outline_);
    const Stage& stage = alone.stages.front();
    const StageId id = memory_->costs().id_of(stage);
    StageBound least = memory_->costs().lower_bound(stage, id, true);
    if (stage.can_use_vector_unit)
      least = least_of(least, memory_->costs().lower_bound(stage, id, false));
    const auto outputs = static_cast<double>(elements(stage.shape));
    compute[stage.core_kind] += least.time * outputs;
    energy += least.energy * outputs;
    const GroupValue& matrix = alone.values[stage.operands[stage.stationary].value];
    if (matrix.is_matrix && !matrix.is_resident && !matrix.on_chip &&
        !space_->staged.contains(matrix.tensor))
      matrices += Bits(elements(matrix.shape) * matrix.bits);
  }
  const DdrCost ddr = ddr_.cheapest() * to_bytes(matrices).real();
  const double time =
      std::max({std::ranges::max(compute), ddr.time, 1.0}) + memory_->chip().run_overhead().real();
  return {to_bytes(matrices), time, energy + ddr.energy + ddr_.upkeep() * time};
}

}  // namespace cimsim
