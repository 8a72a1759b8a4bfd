#include "app/explain/replan.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "app/report/figures.h"
#include "common/text.h"
#include "mapper/plan/cut_search.h"
#include "mapper/plan/fusion_policy.h"
#include "mapper/plan/planned_group.h"

namespace cimsim {
namespace {

Bits room_of(const RunResult& result) {
  const Bytes size = result.inputs.chip->arch().sram.size;
  return to_bits(
      Bytes(static_cast<Count>(size.real() * result.inputs.options.planning.sram_share)));
}

ScheduleLimits pinned(const Schedule& schedule) {
  return {.tile = schedule.tile,
          .reduction_tile = schedule.reduction_tile,
          .channels_outermost = schedule.channels_outermost,
          .keep_halos = schedule.keep_halos,
          .double_buffered = schedule.double_buffered,
          .pipelined = schedule.pipelined,
          .weights = {schedule.weights.begin(), schedule.weights.end()}};
}

/// A search in which only the groups from `first` to `last` are open.
class Replanner {
 public:
  Replanner(const RunResult& result, std::size_t first, std::size_t last)
      : result_(result), flow_(*result.storage, *result.inputs.chip) {
    for (std::size_t index = 0; index < result.plan.groups.size(); ++index) {
      const GroupPlan& group = result.plan.groups[index];
      const int begin = space_.order.count();
      space_.order.insert(space_.order.end(), group.ops.begin(), group.ops.end());
      const Stretch stretch{begin, space_.order.count()};
      if (index == first) open_.begin = stretch.begin;
      if (index == last) open_.end = stretch.end;
      if (index >= first && index <= last) continue;
      require(stretch);
      space_.limits[stretch] = pinned(group.schedule);
    }
    space_.on_chip = result.plan.on_chip;
    space_.room = room_of(result);
  }

  const Dataflow& flow() const { return flow_; }
  SearchSpace& space() { return space_; }
  Stretch open() const { return open_; }
  int position(OpId op) const {
    return static_cast<int>(std::ranges::find(space_.order, op) - space_.order.begin());
  }
  /// Where the open operators can be parted without losing an inlining, and their two ends.
  List<int> bounds() const {
    List<int> bounds = unit_bounds(flow_, space_.order);
    std::erase_if(bounds, [this](int at) { return at <= open_.begin || at >= open_.end; });
    bounds.insert(bounds.begin(), open_.begin);
    bounds.push_back(open_.end);
    return bounds;
  }

  /// A group that is taken even if it overflows, unless others cover its operators.
  void require(Stretch group) {
    if (group.begin == group.end) return;
    space_.groups.push_back(group);
    space_.last_resort.push_back(group);
  }

  Plan best_plan() {
    std::ranges::sort(space_.last_resort);
    // Near this run, energy x delay changes as energy + (its energy per cycle) x cycles does.
    const Joules cycle_price =
        run_energy(result_) / std::max(result_.counters.total.cycles.real(), 1.0);
    Plan found = CutSearch(flow_, *result_.inputs.chip, space_)
                     .best_plan({result_.inputs.options.planning.objective, cycle_price})
                     .plan;
    Plan plan = result_.plan;
    plan.groups = std::move(found.groups);
    plan.on_chip = std::move(found.on_chip);
    return plan;
  }

 private:
  const RunResult& result_;
  Dataflow flow_;
  SearchSpace space_;
  Stretch open_;
};

Plan as_one_group(const RunResult& result, std::size_t first, std::size_t last) {
  Replanner replanner(result, first, last);
  replanner.require(replanner.open());
  return replanner.best_plan();
}

bool fits(PlannedGroup& planned, const Schedule& schedule, Bits room) {
  GroupSchedule& derived = *planned.schedule;
  derived.set_loops(schedule);
  return derived.nest().obstacle() == kNone && derived.recomputed_kept_value() == kNone &&
         price_schedule(derived, schedule).footprint + planned.bystanders <= room;
}

Schedule with_side(Schedule schedule, const GroupGraph& group, Count side) {
  for (int axis = 0; axis < schedule.tile.rank(); ++axis) {
    if (axis == group.channel_loop || group.needs_whole[axis] != kNone) continue;
    schedule.tile[axis] = std::min(schedule.tile[axis], side);
  }
  return schedule;
}

/// What the operators read, views looked through, apart from constants.
std::set<TensorId> data_read(const Storage& storage, const std::vector<OpId>& ops) {
  std::set<TensorId> data;
  for (const OpId op : ops) {
    for (const TensorId input : storage.graph().op(op).inputs) {
      if (storage.graph().tensor(input).is_constant()) continue;
      data.insert(storage.roots(input).begin(), storage.roots(input).end());
    }
  }
  return data;
}

}  // namespace

Plan with_best_schedule(const RunResult& result, std::size_t group) {
  return as_one_group(result, group, group);
}

Plan with_next_joined(const RunResult& result, std::size_t group) {
  return as_one_group(result, group, group + 1);
}

std::optional<Plan> with_largest_tile(const RunResult& result, std::size_t group) {
  PlanReader reader(*result.storage, *result.inputs.chip, result.plan);
  for (std::size_t before = 0; before < group; ++before) reader.next();
  PlannedGroup planned = reader.next();
  if (!planned.schedule) return std::nullopt;
  const Schedule& given = result.plan.groups[group].schedule;
  const Bits room = room_of(result);
  Count fitting = 0;
  Count too_large = *std::ranges::max_element(given.tile);
  while (too_large - fitting > 1) {
    const Count side = fitting + (too_large - fitting) / 2;
    (fits(planned, with_side(given, *planned.group, side), room) ? fitting : too_large) = side;
  }
  if (fitting == 0) return std::nullopt;
  Plan plan = result.plan;
  plan.groups[group].schedule = with_side(given, *planned.group, fitting);
  return plan;
}

std::optional<Plan> with_cuts(const RunResult& result, std::size_t group) {
  Replanner replanner(result, group, group);
  const List<int> bounds = replanner.bounds();
  const int units = bounds.count() - 1;
  if (units < 2) return std::nullopt;
  for (int first = 0; first < units; ++first) {
    replanner.require({bounds[first], bounds[first + 1]});
    const int longest = std::min({units - first, units - 1, kMostUnitsInGroup});
    for (int length = 2; length <= longest; ++length) {
      replanner.space().groups.push_back({bounds[first], bounds[first + length]});
    }
  }
  return replanner.best_plan();
}

Plan with_span_fused(const RunResult& result, OpId from, OpId to, const std::string& place) {
  const std::size_t one = group_of(result.plan, from);
  const std::size_t other = group_of(result.plan, to);
  Replanner replanner(result, std::min(one, other), std::max(one, other));
  const Stretch span{std::min(replanner.position(from), replanner.position(to)),
                     std::max(replanner.position(from), replanner.position(to)) + 1};
  const Dataflow& flow = replanner.flow();
  SearchSpace& space = replanner.space();
  if (const OpId copy = fusion_stopper(flow, ops_of(space.order, span)); copy != kNone) {
    throw InputError(place, fmt::format("cannot be fused, because {} is a copy that tiles do not "
                                        "survive; end the span before it, or start after it",
                                        excerpt(flow.graph().op(copy).name)));
  }
  replanner.require({replanner.open().begin, span.begin});
  replanner.require(span);
  replanner.require({span.end, replanner.open().end});
  const auto is_open = [&](OpId op) {
    return replanner.position(op) >= replanner.open().begin &&
           replanner.position(op) < replanner.open().end;
  };
  std::erase_if(*space.on_chip, [&](TensorId tensor) {
    return is_open(flow.graph().tensor(tensor).producer) ||
           std::ranges::any_of(flow.readers(tensor), is_open);
  });
  space.tiling = result.inputs.options.planning.chosen_tiling();
  return replanner.best_plan();
}

Seam seam_after(const RunResult& result, std::size_t group) {
  const Replanner replanner(result, group, group + 1);
  const Dataflow& flow = replanner.flow();
  const std::vector<OpId>& own = result.plan.groups[group].ops;
  const std::vector<OpId>& next = result.plan.groups[group + 1].ops;
  std::vector<OpId> both = own;
  both.insert(both.end(), next.begin(), next.end());
  Seam seam{.copy = fusion_stopper(flow, both),
            .too_long = replanner.bounds().count() - 1 > kMostUnitsInGroup};
  if (seam.copy != kNone) return seam;

  const auto is_outside = [&](OpId op) { return std::ranges::find(both, op) == both.end(); };
  const std::set<TensorId> read_here = data_read(*result.storage, own);
  for (const TensorId tensor : data_read(*result.storage, next)) {
    const OpId producer = flow.graph().tensor(tensor).producer;
    const bool made_here = std::ranges::find(own, producer) != own.end();
    seam.shares_data = seam.shares_data || made_here || read_here.contains(tensor);
    if (made_here &&
        (flow.delivery(tensor) || std::ranges::any_of(flow.readers(tensor), is_outside))) {
      seam.needed_elsewhere = producer;
    }
  }
  const GroupGraph joined = build_group(flow, both);
  for (const OpId op : joined.needs_whole) {
    if (op != kNone) seam.needs_whole_axis = op;
  }
  return seam;
}

std::size_t group_of(const Plan& plan, OpId op) {
  const auto holds = [op](const GroupPlan& group) {
    return std::ranges::find(group.ops, op) != group.ops.end();
  };
  return static_cast<std::size_t>(std::ranges::find_if(plan.groups, holds) - plan.groups.begin());
}

}  // namespace cimsim
