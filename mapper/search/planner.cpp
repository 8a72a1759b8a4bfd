#include "mapper/search/planner.h"

#include <algorithm>
#include <utility>

#include "mapper/group/group_builder.h"
#include "mapper/placement/chip_share.h"
#include "mapper/search/assignment_filling.h"
#include "mapper/search/kind_choices.h"
#include "mapper/search/sram_passes.h"
#include "mapper/search/use_search.h"
#include "mapper/search/warm_choices.h"

namespace cimsim {
namespace {

// While all wait for DDR, choices of kinds look alike. Those within this factor of the best score
// may still win once their tensors stay warm.
constexpr double kCloseWhenCold = 2;
// Of the assignments that lost on a sample of the groups. A sample can be a half off.
constexpr std::size_t kMostRivals = 3;
constexpr double kCloseRival = 1.6;
// Other tiles do not win back so much.
constexpr double kClearLoss = 1.15;

bool uses_same_cores(const Assignment& a, const Assignment& b, int kinds) {
  for (int kind = 0; kind < kinds; ++kind) {
    if (a.use_of(kind).cores != b.use_of(kind).cores) return false;
  }
  return a.core_kinds == b.core_kinds;
}

// Uses that differ only in words give the same plans.
bool has_same_effect(const Assignment& a, const Assignment& b, int kinds) {
  return uses_same_cores(a, b, kinds) && a.residency == b.residency;
}

/// The best plan so far for one choice of kinds.
struct Candidate {
  EstimatedPlan found;
  bool searched_whole = true;  ///< else its assignment has met only a sample of the space
};

class Planner {
 public:
  Planner(const Dataflow& flow, const Chip& chip, SearchSpace space, const Criterion& criterion)
      : flow_(flow),
        chip_(chip),
        space_(std::move(space)),
        criterion_(criterion),
        searches_(flow, chip, space_.caches) {
    const Chip share = chip.share(space_.assignment.replicas);
    for (int kind = 0; kind < share.cores().count(); ++kind) {
      if (space_.assignment.warm || share.core(kind).macro().is_non_volatile())
        space_.assignment.set_use(kind, {.resident_cores = space_.resident_cores});
    }
    for (const auto& [kind, given] : space_.fixed.uses) {
      const bool all = given.cores == share.core(kind).spec().count;
      space_.assignment.set_use(
          kind, {all ? std::nullopt : given.cores,
                 given.resident_cores.value_or(ResidentCores::own), given.writable_slots});
    }
  }

  std::vector<EstimatedPlan> plans() {
    const std::vector<std::vector<int>> kinds =
        kind_choices(flow_, share_in_use(chip_, space_.assignment), space_, criterion_.objective);
    try_filling(kinds, Filling::all);
    // Weights that stay in SRAM macros crowd out the copies that make other layers fast.
    if (space_.assignment.warm) try_filling(kinds, Filling::non_volatile);
    if (!best_ && !space_.fixed.slots_place.empty()) {
      throw InputError(space_.fixed.slots_place,
                       "with these writable_slots, " + searches_.refusal());
    }
    // The layers that a mapping file leaves open may have taken slots or cores that its groups
    // need.
    if (!best_) try_filling(kinds, Filling::none);
    if (!best_) throw InputError(searches_.refusal());
    const std::vector<Assignment> rivals = close_rivals();
    best_ = with_sram_used(searches_, space_, criterion_, std::move(*best_));
    for (const Assignment& rival : rivals) try_rival(rival);
    std::vector<EstimatedPlan> ranked = searches_.found();
    std::ranges::stable_sort(ranked, {}, [&](const auto& each) { return each.score(criterion_); });
    ranked.insert(ranked.begin(), std::move(*best_));
    for (EstimatedPlan& each : ranked) follow_kernels(each.plan);
    return ranked;
  }

 private:
  void try_filling(const std::vector<std::vector<int>>& choices, Filling filling) {
    std::vector<Candidate> candidates;
    for (const std::vector<int>& kinds : choices) {
      Assignment assignment = space_.assignment;
      assignment.core_kinds = kinds;
      std::optional<EstimatedPlan> usual = fill_and_search(assignment, filling, space_, criterion_);
      if (!usual) continue;
      Candidate& candidate = candidates.emplace_back(Candidate{std::move(*usual)});
      if (space_.varies_uses) try_uses(candidate, filling);
    }
    if (candidates.empty()) return;
    const auto score = [&](const Candidate& each) { return each.found.score(criterion_); };
    std::ranges::stable_sort(candidates, {}, score);
    const bool warms = space_.assignment.warm && !space_.fixed.warm_operators;
    const double limit = score(candidates.front()).value * kCloseWhenCold;
    for (Candidate& candidate : candidates) {
      const bool leads = &candidate == &candidates.front();
      if (leads) search_whole(candidate);
      if (warms && (leads || score(candidate).value <= limit)) try_warm_tensors(candidate);
    }
    Candidate& winner = *std::ranges::min_element(candidates, {}, score);
    search_whole(winner);
    if (!best_ || score(winner) < best_->score(criterion_)) best_ = std::move(winner.found);
  }

  void take_if_better(Candidate& candidate, std::optional<EstimatedPlan> other, bool whole) const {
    if (other && other->score(criterion_) < candidate.found.score(criterion_))
      candidate = {std::move(*other), whole};
  }

  void search_whole(Candidate& candidate) {
    if (std::exchange(candidate.searched_whole, true)) return;
    take_if_better(candidate, searches_.search(candidate.found.plan.assignment, space_, criterion_),
                   true);
  }

  // The known plan's groups and tiles on fewer cores, if they show that it is no use to search
  // more.
  std::optional<EstimatedPlan> clear_loser(const Assignment& assignment, const EstimatedPlan& known,
                                           const Criterion& criterion) {
    SearchSpace space = with_groups_of(space_, known.plan);
    space.assignment = assignment;
    space.on_chip = known.plan.on_chip;
    for (std::size_t index = 0; index < space.groups.size(); ++index)
      space.limits[space.groups[index]].tile = known.plan.groups[index].schedule.tile;
    std::optional<EstimatedPlan> found =
        best_groups_that_fit(flow_, *searches_.new_memory(assignment), space, criterion);
    if (found && found->score(criterion_).value > known.score(criterion_).value * kClearLoss)
      return found;
    return std::nullopt;
  }

  void try_uses(Candidate& candidate, Filling filling) {
    const SearchSpace sample = sample_of(flow_, space_, candidate.found.plan);
    const bool is_narrow = space_.breadth == Breadth::narrow;
    const Criterion quick = is_narrow ? quick_criterion(criterion_, candidate.found) : criterion_;
    const bool screens = is_narrow && !keeps_weights();
    const UseTrial trial = [&](const Assignment& other) {
      if (screens) {
        if (auto loser = clear_loser(other, candidate.found, quick)) return loser;
      }
      return fill_and_search(other, filling, sample, quick);
    };
    const Chip share = chip_.share(space_.assignment.replicas);
    take_if_better(candidate, best_uses(flow_, share, space_, criterion_, candidate.found, trial),
                   !is_narrow);
  }

  void try_warm_tensors(Candidate& candidate) {
    const bool whole = space_.breadth == Breadth::whole;
    const SearchSpace space = sample_of(flow_, space_, candidate.found.plan);
    const Criterion criterion = whole ? criterion_ : quick_criterion(criterion_, candidate.found);
    Assignment assignment = candidate.found.plan.assignment;
    const MappedNetwork cold(flow_.storage(), chip_, candidate.found.plan);
    for (const Residency& residency : warm_choices(cold, space_.room)) {
      assignment.residency = residency;
      if (is_new(assignment))
        take_if_better(candidate, searches_.search(assignment, space, criterion), whole);
    }
  }

  // Where weights can be resident, trials on a sample of the groups say little about which cores
  // end up best. These are the best assignments on other kinds or numbers, and the best of the
  // rest, if they come close.
  std::vector<Assignment> close_rivals() const {
    if (space_.breadth == Breadth::whole || !keeps_weights()) return {};
    std::vector<const EstimatedPlan*> ranked;
    ranked.reserve(searches_.found().size());
    for (const EstimatedPlan& each : searches_.found()) ranked.push_back(&each);
    std::ranges::stable_sort(ranked, {}, [&](const auto* each) { return each->score(criterion_); });
    std::vector<Assignment> taken{best_->plan.assignment};
    for (const auto is_alike : {uses_same_cores, has_same_effect}) {
      const std::size_t most = taken.size() + kMostRivals;
      for (const EstimatedPlan* each : ranked) {
        if (taken.size() == most ||
            each->score(criterion_).value > best_->score(criterion_).value * kCloseRival)
          break;
        if (std::ranges::none_of(taken, [&](const Assignment& other) {
              return is_alike(other, each->plan.assignment, chip_.cores().count());
            })) {
          taken.push_back(each->plan.assignment);
        }
      }
    }
    return {taken.begin() + 1, taken.end()};
  }

  void try_rival(const Assignment& rival) {
    std::optional<EstimatedPlan> other = searches_.search(rival, space_, criterion_);
    if (!other) return;
    other = with_sram_used(searches_, space_, criterion_, std::move(*other));
    if (searches_.whole_score(*other, criterion_) < searches_.whole_score(*best_, criterion_))
      best_ = std::move(other);
  }

  bool keeps_weights() const {
    return space_.assignment.warm || std::ranges::any_of(chip_.cores(), [](const CoreModel& kind) {
             return kind.macro().is_non_volatile();
           });
  }

  /// Nothing if there is no plan, or if the like has been searched before.
  std::optional<EstimatedPlan> fill_and_search(Assignment assignment, Filling filling,
                                               const SearchSpace& space,
                                               const Criterion& criterion) {
    try {
      fill_assignment(flow_, chip_, space_.fixed, filling, assignment);
    } catch (const InputError& error) {
      searches_.refuse(error.what());
      return std::nullopt;
    }
    return is_new(assignment) ? searches_.search(assignment, space, criterion) : std::nullopt;
  }

  bool is_new(const Assignment& assignment) {
    const bool known = std::ranges::any_of(searched_, [&](const Assignment& other) {
      return has_same_effect(assignment, other, chip_.cores().count());
    });
    if (!known) searched_.push_back(assignment);
    return !known;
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
  SearchSpace space_;
  Criterion criterion_;
  PlanSearches searches_;
  std::vector<Assignment> searched_;

  std::optional<EstimatedPlan> best_;
};

}  // namespace

std::vector<EstimatedPlan> best_plans(const Dataflow& flow, const Chip& chip, SearchSpace space,
                                      const Criterion& criterion) {
  return Planner(flow, chip, std::move(space), criterion).plans();
}

}  // namespace cimsim
