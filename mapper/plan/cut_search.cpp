#include "mapper/plan/cut_search.h"

#include <algorithm>
#include <utility>

#include "mapper/plan/cost_floor.h"
#include "mapper/plan/fingerprint.h"
#include "mapper/plan/io_only.h"
#include "mapper/plan/planned_group.h"

namespace cimsim {
namespace {

// Bounds from interpolation meet a known score only to within rounding.
constexpr double kRounding = 1e-12;
constexpr Bits kBoundless(Count{1} << 60U);

bool reaches(Score lower_bound, const Score& score, const Aim& aim) {
  if (aim.objective == Objective::edp) lower_bound.value *= 1 + kRounding;
  return lower_bound >= score;
}

}  // namespace

CutSearch::CutSearch(const Dataflow& flow, const Chip& chip, const SearchSpace& space)
    : flow_(&flow),
      space_(&space),
      book_(chip),
      keep_rules_(flow, space),
      states_at_(space.order.size() + 1) {
  state_at(0, {});
}

const GroupGraph& CutSearch::graph_of(const Step& step) {
  const std::tuple key(step.group, step.from, step.to);
  if (std::exchange(built_step_, key) == key) return built_;
  std::vector<TensorId> on_chip = states_[step.from].waiting;
  std::vector<TensorId> dying = on_chip;
  std::erase_if(dying,
                [&](TensorId tensor) { return keep_rules_.is_read_from(tensor, step.group.end); });
  on_chip.insert(on_chip.end(), step.kept.begin(), step.kept.end());
  built_ = build_group(*flow_, ops_of(space_->order, step.group), on_chip, dying);
  return built_;
}

const ScheduleLimits& CutSearch::limits(Stretch group) const {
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

void CutSearch::add_steps(Stretch group, const Aim& aim) {
  for (const int from : states_at_[group.begin]) {
    if (states_[from].score == Score::unreachable()) continue;
    const std::vector<TensorId> before = states_[from].waiting;
    for (std::vector<TensorId>& kept : keep_rules_.choices(group, before)) {
      Step step{.group = group, .from = from, .kept = std::move(kept)};
      std::vector<TensorId> after = before;
      std::erase_if(after,
                    [&](TensorId tensor) { return !keep_rules_.is_read_from(tensor, group.end); });
      after.insert(after.end(), step.kept.begin(), step.kept.end());
      std::ranges::sort(after);
      step.to = state_at(group.end, after);
      step.last_resort = std::ranges::binary_search(space_->last_resort, group) &&
                         (space_->on_chip || (before.empty() && after.empty()));

      const GroupGraph& graph = graph_of(step);
      step.room = space_->room - bystander_size(graph, before);
      if (!graph.stages.empty()) {
        const int own_limits = space_->limits.contains(group) ? group.begin : kNone;
        step.knowledge = &knowledge_[Fingerprint(graph.fingerprint).add(own_limits).value()];
      }
      steps_.push_back(std::move(step));
      relax(steps_.count() - 1, aim);
    }
  }
}

const PricedSchedule* CutSearch::best_fitting(const Step& step, const Aim& aim, Bits room,
                                              Rival rival) {
  GroupKnowledge& knowledge = *step.knowledge;
  const PricedSchedule* best = knowledge.best_known(aim, room);
  if (best != nullptr && aim.score(best->cost) < rival.score) {
    rival = {aim.score(best->cost), best->cost};
  }
  if (reaches(knowledge.lower_bound(aim, room), rival.score, aim)) return best;

  const GroupGraph& group = graph_of(step);
  if (space_->tiling == Tiling::fit) {
    knowledge.search(book_, group, limits(step.group), aim, room, rival);
  } else {
    GroupSchedule derived(book_, group);
    const Schedule schedule = io_only_schedule(derived, limits(step.group), space_->room);
    derived.set_loops(schedule);
    const bool is_legal =
        derived.nest().obstacle() == kNone && derived.recomputed_kept_value() == kNone;
    knowledge.settle(is_legal ? std::optional(price_schedule(derived, schedule)) : std::nullopt);
  }
  return knowledge.best_known(aim, room);
}

// The best of the schedules that overflow least, found by granting more and more room.
const PricedSchedule* CutSearch::best_overflowing(const Step& step, const Aim& aim) {
  for (Bits excess = space_->room / 4 + Bits(8); excess < kBoundless; excess = excess * 2) {
    if (const auto* best = best_fitting(step, aim, step.room + excess, {})) {
      return best;
    }
  }
  // Only a mapping file can leave no schedule at all. Its own choices give the reason.
  const GroupGraph& group = graph_of(step);
  const ScheduleLimits& given = limits(step.group);
  try {
    GroupSchedule derived(book_, group);
    Schedule schedule = io_only_schedule(derived, given, kBoundless);
    adopt(derived, schedule);
  } catch (const InputError& error) {
    throw InputError(given.place, error.what());
  }
  throw InputError(given.place,
                   "the weights that this group is to hold do not fit in the macros, on cores of "
                   "their own if it is pipelined; let some come from sram or ddr");
}

void CutSearch::relax(int index, const Aim& aim) {
  const Step& step = steps_[index];
  const State& source = states_[step.from];
  if (source.score == Score::unreachable()) return;
  State& target = states_[step.to];
  Rival rival{target.score - source.score,
              {target.cost.ddr_bytes - source.cost.ddr_bytes, target.cost.time - source.cost.time,
               target.cost.energy - source.cost.energy}};
  if (rival.score.overflows < 0) return;
  if (rival.score.overflows > 0) rival = {};

  const PricedSchedule* schedule =
      step.knowledge == nullptr ? &idle_ : best_fitting(step, aim, step.room, rival);
  Score penalty;
  if (schedule == nullptr && step.last_resort && rival.score == Score::unreachable()) {
    schedule = best_overflowing(step, aim);
    penalty.overflows = 1;
  }
  if (schedule == nullptr) return;
  const GroupCost& cost = schedule->cost;
  const Score score = source.score + aim.score(cost) + penalty;
  if (score >= target.score) return;
  target.score = score;
  target.cost = {source.cost.ddr_bytes + cost.ddr_bytes, source.cost.time + cost.time,
                 source.cost.energy + cost.energy};
  target.step = index;
  target.schedule = schedule;
}

PricedPlan CutSearch::trace_back() const {
  PricedPlan priced;
  for (const State* state = &states_[states_at_.back().front()]; state->step != kNone;
       state = &states_[steps_[state->step].from]) {
    const Step& step = steps_[state->step];
    const std::span<const OpId> ops = ops_of(space_->order, step.group);
    priced.plan.groups.push_back({{ops.begin(), ops.end()}, state->schedule->schedule});
    priced.plan.on_chip.insert(priced.plan.on_chip.end(), step.kept.begin(), step.kept.end());
    priced.energy += state->schedule->cost.energy;
    priced.time += state->schedule->cost.time;
  }
  std::ranges::reverse(priced.plan.groups);
  std::ranges::sort(priced.plan.on_chip);
  return priced;
}

PricedPlan CutSearch::best_plan(const Aim& aim) {
  for (State& state : states_) state.score = Score::unreachable();
  states_[0].score = {};
  if (!steps_.empty()) {
    for (int index = 0; index < steps_.count(); ++index) relax(index, aim);
    return trace_back();
  }
  // Short groups are quick to search, and their scores then bound the long ones.
  std::vector<Stretch> groups = space_->groups;
  std::ranges::sort(groups, [](Stretch a, Stretch b) {
    return std::pair(a.end, b.begin) < std::pair(b.end, a.begin);
  });
  for (const Stretch group : groups) add_steps(group, aim);
  return trace_back();
}

GroupCost CutSearch::floor() {
  const Graph& graph = flow_->graph();
  double compute = 0;
  Joules energy;
  Bits matrices;
  for (OpId op = 0; op < graph.op_count(); ++op) {
    if (!graph.op(op).contraction) continue;
    const GroupGraph alone = build_group(*flow_, std::span(&op, 1));
    const Stage& stage = alone.stages.front();
    StageFloor least = book_.floor(stage, true);
    if (stage.can_use_vector_unit) least = least_of(least, book_.floor(stage, false));
    const auto outputs = static_cast<double>(elements(stage.shape));
    compute += least.time * outputs;
    energy += least.energy * outputs;
    const GroupValue& matrix = alone.values[stage.operands[stage.stationary].value];
    if (matrix.is_matrix && !matrix.is_resident)
      matrices += Bits(elements(matrix.shape) * matrix.bits);
  }
  const DdrCost ddr = book_.ddr().cheapest() * to_bytes(matrices).real();
  const double time = std::max({compute, ddr.time, 1.0});
  return {to_bytes(matrices), time, energy + ddr.energy + book_.ddr().upkeep() * time};
}

}  // namespace cimsim
