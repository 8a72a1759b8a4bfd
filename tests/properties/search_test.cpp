#include <algorithm>
#include <limits>
#include <utility>

#include "arch/file/hardware_file.h"
#include "driver/planning.h"
#include "mapper/group/group_builder.h"
#include "mapper/import/workload.h"
#include "mapper/schedule/mapped_network.h"
#include "mapper/search/objective_search.h"
#include "mapper/search/search_space.h"
#include "tests/properties/random_chip.h"
#include "tests/properties/random_graph.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

constexpr Count kUsualSearches = 40;
constexpr int kMostOperators = 7;

/// The costs of some plans, without those that another beats in both energy and time.
struct Front {
  std::vector<std::pair<double, double>> energies_and_times;
  double least_bytes = std::numeric_limits<double>::infinity();

  void add(double energy, double time, double bytes) {
    energies_and_times.emplace_back(energy, time);
    least_bytes = std::min(least_bytes, bytes);
  }

  void add_sums(const Front& first, const Front& second) {
    for (const auto& [energy, time] : first.energies_and_times) {
      for (const auto& [more_energy, more_time] : second.energies_and_times) {
        add(energy + more_energy, time + more_time, first.least_bytes + second.least_bytes);
      }
    }
    prune();
  }

  void prune() {
    std::ranges::sort(energies_and_times);
    double fastest = std::numeric_limits<double>::infinity();
    std::erase_if(energies_and_times, [&](const auto& point) {
      return point.second >= std::exchange(fastest, std::min(fastest, point.second));
    });
  }

  double least(Objective objective) const {
    if (objective == Objective::ddr) return least_bytes;
    double best = std::numeric_limits<double>::infinity();
    for (const auto& [energy, time] : energies_and_times) {
      best = std::min(best, (objective == Objective::latency ? 1 : energy) *
                                (objective == Objective::energy ? 1 : time));
    }
    return best;
  }
};

Front overhead_of(const Chip& chip) {
  const double time = chip.run_overhead().real();
  return {{{DdrPace(chip).upkeep().value() * time, time}}, 0};
}

/// Prices every plan of the space, with no bound, no reuse between groups and no price of time.
class BruteForce {
 public:
  BruteForce(const Storage& storage, const Chip& chip, SearchSpace space)
      : flow_(storage), space_(std::move(space)), rules_(flow_, space_), costs_(chip), ddr_(chip) {}

  Front plans_from(int cut, const std::vector<TensorId>& waiting) {
    if (cut == space_.order.count()) return overhead_of(costs_.chip());
    if (const auto known = rests_.find({cut, waiting}); known != rests_.end()) return known->second;
    Front front;
    for (const OpRange group : space_.groups) {
      if (group.begin != cut) continue;
      for (const std::vector<TensorId>& kept : rules_.choices(group, waiting)) {
        std::vector<TensorId> on_chip = waiting;
        on_chip.insert(on_chip.end(), kept.begin(), kept.end());
        std::vector<TensorId> staying;
        std::vector<TensorId> dying;
        std::ranges::partition_copy(
            on_chip, std::back_inserter(staying), std::back_inserter(dying),
            [&](TensorId tensor) { return rules_.is_read_from(tensor, group.end); });
        GroupOutline outline(flow_, space_.assignment);
        outline.set(ops_of(space_.order, group), {on_chip, dying});
        front.add_sums(
            schedules(build_group(outline), space_.room - outline.bystander_size(on_chip)),
            plans_from(group.end, staying));
      }
    }
    return rests_[{cut, waiting}] = front;
  }

 private:
  Front schedules(const GroupGraph& group, Bits room) {
    if (group.stages.empty()) return {{{0, 0}}, 0};
    Front front;
    GroupSchedule scheduled(costs_, group);
    const auto price = [&](const Schedule& schedule) {
      // This starts afresh for each, unlike the search, which remembers its sums.
      const EstimatedSchedule estimated = estimate_schedule(scheduled, ddr_, schedule);
      const GroupCost& cost = estimated.cost;
      if (estimated.footprint <= room)
        front.add(cost.energy.value(), cost.time, cost.ddr_bytes.real());
    };
    const ScheduleLimits none;
    ScheduleSpace(scheduled, none)
        .for_each({[] { return ScheduleSpace::Verdict::explore; },
                   [](const Schedule&) { return true; }, price});
    front.prune();
    return front;
  }

  Dataflow flow_;
  SearchSpace space_;
  KeepRules rules_;
  CostCache costs_;
  DdrPace ddr_;
  std::map<std::pair<int, std::vector<TensorId>>, Front> rests_;
};

struct Priced {
  Front front;
  bool fits = true;
};

Priced price_plan(const Storage& storage, const Chip& chip, Plan plan) {
  const MappedNetwork network(storage, chip, std::move(plan));
  const DdrPace ddr(chip);
  Priced estimated{overhead_of(chip)};
  for (const MappedGroup& group : network.groups()) {
    if (!group.schedule) continue;
    StageTotals totals(*group.schedule);
    const GroupCost cost = GroupEstimator(totals, ddr).estimate();
    estimated.front.energies_and_times[0].first += cost.energy.value();
    estimated.front.energies_and_times[0].second += cost.time;
    estimated.front.least_bytes += cost.ddr_bytes.real();
    estimated.fits = estimated.fits && !group.overflows(chip.arch().sram.size);
  }
  return estimated;
}

Priced price(const Storage& storage, const Chip& chip, const PlanOptions& options) {
  return price_plan(storage, chip, make_plan(storage, chip, options));
}

/// Calls `check` with small random networks and chips on which some plan fits.
template <class Check>
void for_small_cases(const Check& check) {
  const std::vector<std::uint64_t> seeds = case_seeds(kUsualSearches);
  std::size_t checked = 0;
  for (const std::uint64_t seed : seeds) {
    Dice dice(seed);
    Graph graph = random_graph(dice);
    while (graph.op_count() > kMostOperators) graph = random_graph(dice);
    const std::string hardware = random_chip(dice);
    INFO("seed " << seed << "\n" << workload_yaml(graph) << hardware);
    const Chip chip(parse_arch(hardware));
    const Storage storage(graph, chip.parameter_bits());
    try {
      if (!price(storage, chip, {.objective = Objective::ddr}).fits) continue;
    } catch (const UnmappableError&) {
      continue;
    }
    check(storage, chip, hardware);
    ++checked;
  }
  CHECK(2 * checked >= seeds.size());
}

TEST_CASE("under one assignment, auto finds the best plan of its space for each objective") {
  for_small_cases([](const Storage& storage, const Chip& chip, const std::string&) {
    const Dataflow flow(storage);
    SearchSpace space = fusion_space(flow, chip, {});
    const PlanOptions options{.objective = Objective::ddr,
                              .warm = storage.graph().op_count() % 2 == 0};
    space.assignment = make_plan(storage, chip, options).assignment;
    const Front all = BruteForce(storage, chip, space).plans_from(0, {});
    for (const Objective objective :
         {Objective::edp, Objective::energy, Objective::latency, Objective::ddr}) {
      INFO(kObjectiveNames[static_cast<std::size_t>(objective)]);
      SearchMemory memory(chip);
      const Front found =
          price_plan(storage, chip, best_groups(flow, memory, space, {objective}).plan).front;
      CHECK_THAT(found.least(objective), WithinRel(all.least(objective), 1e-8));
    }
  });
}

TEST_CASE("auto moves no more than any mode that fits, nor with more SRAM") {
  for_small_cases([](const Storage& storage, const Chip& chip, const std::string& hardware) {
    const double least = price(storage, chip, {.objective = Objective::ddr}).front.least_bytes;
    for (const Fusion fusion : {Fusion::none, Fusion::pairs, Fusion::pattern, Fusion::naive}) {
      INFO(kFusionNames[static_cast<std::size_t>(fusion)]);
      const Priced other = price(storage, chip, {.fusion = fusion, .objective = Objective::ddr});
      if (other.fits) CHECK(least <= other.front.least_bytes);
    }
    const Count larger = chip.arch().sram.size.value() * 3 / 2;
    const Chip roomy(parse_arch(hardware, {"sram.size=" + std::to_string(larger) + "B"}));
    CHECK(price(storage, roomy, {.objective = Objective::ddr}).front.least_bytes <= least);
  });
}

}  // namespace
}  // namespace cimsim
