#include "mapper/search/planner.h"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "common/text.h"
#include "mapper/group/group_builder.h"
#include "mapper/placement/warm_tensors.h"
#include "mapper/search/kind_choices.h"
#include "mapper/search/warm_choices.h"

namespace cimsim {
namespace {

class Planner {
 public:
  Planner(const Dataflow& flow, const Chip& chip, SearchSpace space, Objective objective)
      : flow_(flow),
        chip_(chip),
        share_(chip.share(space.assignment.replicas)),
        space_(std::move(space)),
        objective_(objective) {}

  EstimatedPlan plan() {
    const std::vector<std::vector<int>> kinds = kind_choices(flow_, share_, space_, objective_);
    try_filling(kinds, Filling::all);
    // Weights that stay in SRAM macros crowd out the copies that make other layers fast.
    if (space_.assignment.warm) try_filling(kinds, Filling::non_volatile);
    // The layers that a mapping file leaves open may have taken slots or cores that its groups
    // need.
    if (!best_) try_filling(kinds, Filling::none);
    if (!best_) throw InputError(refusal_);
    follow_kernels(best_->plan);
    return std::move(*best_);
  }

 private:
  void keep_better(std::optional<EstimatedPlan>& best, std::optional<EstimatedPlan> other) const {
    if (other && (!best || other->score(objective_) < best->score(objective_)))
      best = std::move(other);
  }

  void try_filling(const std::vector<std::vector<int>>& choices, Filling filling) {
    std::optional<EstimatedPlan> found;
    for (const std::vector<int>& kinds : choices) {
      try {
        keep_better(found, search(assigned(kinds, filling)));
      } catch (const InputError& error) {
        refusal_ = error.what();
      }
    }
    if (found && space_.assignment.warm && !space_.fixed.warm_operators) {
      const MappedNetwork cold(flow_.storage(), chip_, found->plan);
      Assignment assignment = found->plan.assignment;
      for (const Residency& residency : warm_choices(cold, space_.room)) {
        assignment.residency = residency;
        keep_better(found, search(assignment));
      }
    }
    keep_better(best_, std::move(found));
  }

  Assignment assigned(const std::vector<int>& kinds, Filling filling) const {
    Assignment assignment{space_.assignment.replicas, space_.assignment.warm, kinds};
    std::optional<Residency> residency =
        plan_residency(flow_, share_, assignment, space_.fixed.residency, filling);
    if (!residency) {
      throw InputError(
          space_.fixed.resident_place,
          "the weights that this file calls resident do not fit in the macros, beside one free "
          "slot in each core for the others; let some come from ddr");
    }
    assignment.residency = std::move(*residency);
    if (space_.fixed.warm_operators) add_given_warm_tensors(assignment);
    return assignment;
  }

  void add_given_warm_tensors(Assignment& assignment) const {
    const std::string& place = space_.fixed.warm_place;
    for (const auto& [op, local] : *space_.fixed.warm_operators) {
      if (local && !can_stay_local(flow_, share_, assignment, op)) {
        throw InputError(
            place, fmt::format("{} cannot keep its weights in local SRAM: that takes a conv or "
                               "matmul with weights of its own, on a kind with local SRAM and one "
                               "core for each replica",
                               excerpt(flow_.graph().op(op).name)));
      }
      keep_warm(flow_, op, local ? assignment.kind_of(op) : kSharedSram, assignment.residency);
    }
    check_warm_sizes(share_, assignment.residency, place);
  }

  /// Nothing if it has been searched before.
  std::optional<EstimatedPlan> search(const Assignment& assignment) {
    if (std::ranges::find(searched_, assignment) != searched_.end()) return std::nullopt;
    space_.assignment = searched_.emplace_back(assignment);
    return best_groups(flow_, share_, space_, objective_);
  }

  // A kernel's operators all run where its main one does, and a view runs nowhere.
  void follow_kernels(Plan& plan) const {
    if (plan.assignment.core_kinds.empty()) return;
    std::vector<int> kinds(plan.assignment.core_kinds.size());
    for (const GroupPlan& group : plan.groups) {
      for (const Stage& stage : build_group(flow_, plan.assignment, group.ops).stages) {
        kinds[to_index(stage.kernel->main)] = stage.core_kind;
        for (const OpId op : stage.kernel->folded) kinds[to_index(op)] = stage.core_kind;
        for (const OpId op : stage.kernel->inlined) kinds[to_index(op)] = stage.core_kind;
      }
    }
    plan.assignment.core_kinds = std::move(kinds);
  }

  const Dataflow& flow_;
  const Chip& chip_;
  Chip share_;
  SearchSpace space_;
  Objective objective_;
  std::vector<Assignment> searched_;
  std::optional<EstimatedPlan> best_;
  std::string refusal_;
};

}  // namespace

EstimatedPlan best_plan(const Dataflow& flow, const Chip& chip, SearchSpace space,
                        Objective objective) {
  return Planner(flow, chip, std::move(space), objective).plan();
}

}  // namespace cimsim
