#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <sstream>

#include "arch/file/hardware_file.h"
#include "driver/planning.h"
#include "driver/run.h"
#include "mapper/import/workload.h"
#include "tests/properties/random_chip.h"
#include "tests/properties/random_graph.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

constexpr Count kUsualTrends = 60;

/// A random network and chip, with the dice that follow.
struct RandomCase {
  explicit RandomCase(std::uint64_t seed)
      : dice(seed),
        graph(std::make_shared<Graph>(random_graph(dice))),
        hardware(random_chip(dice)) {}

  RunInputs inputs(Objective objective, const std::vector<std::string>& settings = {}) const {
    return {.options = {.planning = {.objective = objective}},
            .graph = graph,
            .chip = std::make_shared<Chip>(parse_arch(hardware, settings))};
  }

  /// A setting that doubles one of the chip's resources.
  std::string upgrade() {
    std::vector<std::string> settings;
    std::istringstream lines(hardware);
    for (std::string key, rest; lines >> key && std::getline(lines, rest);) {
      key.pop_back();
      const auto names = [&](const char* end) { return key.ends_with(end); };
      if (std::ranges::none_of(std::array{".count", ".macros", ".weight_sets", "sram.size",
                                          "noc.width", "ddr.channels"},
                               names))
        continue;
      std::size_t digits = 0;
      const Count value = std::stoll(rest, &digits);
      settings.push_back(fmt::format("{}={}{}", key, 2 * value, rest.substr(digits)));
    }
    return dice.pick(settings);
  }

  Dice dice;
  std::shared_ptr<const Graph> graph;
  std::string hardware;
};

/// How far some figure is off in each case, as a fraction.
class Misses {
 public:
  explicit Misses(std::string what) : what_(std::move(what)) {}

  void add(std::uint64_t seed, double miss) { misses_.emplace_back(miss, seed); }

  /// Also prints it.
  double share_beyond(double limit) const {
    const auto beyond =
        std::ranges::count_if(misses_, [&](auto miss) { return miss.first > limit; });
    const auto [worst, seed] = std::ranges::max(misses_);
    fmt::print("{}: {} of {} beyond {}%; at worst {:.0f}%, at seed {}\n", what_, beyond,
               misses_.size(), 100 * limit, 100 * worst, seed);
    return static_cast<double>(beyond) / static_cast<double>(misses_.size());
  }

 private:
  std::string what_;
  std::vector<std::pair<double, std::uint64_t>> misses_;
};

template <class Check>
void for_mappable_cases(const Check& check) {
  const std::vector<std::uint64_t> seeds = case_seeds(kUsualTrends);
  std::size_t unmappable = 0;
  for (const std::uint64_t seed : seeds) {
    INFO("seed " << seed);
    RandomCase random(seed);
    if (seeds.size() == 1)
      fmt::print("# workload.yaml\n{}# chip.yaml\n{}", workload_yaml(*random.graph),
                 random.hardware);
    try {
      check(seed, random);
    } catch (const UnmappableError&) {
      ++unmappable;
    }
  }
  REQUIRE(unmappable <= seeds.size() / 8);
}

double cycles_of(const RunResult& result) { return result.counters.total.cycles.real(); }
double energy_of(const RunResult& result) { return result.price.total.energy.value(); }
double product_of(const RunResult& result) { return cycles_of(result) * energy_of(result); }
double traffic_of(const RunResult& result) { return result.counters.total.traffic.total().real(); }

// The limits below guard the figures of docs/validation/mapper.md, with room for a small sample.

TEST_CASE("a chip with more hardware is seldom slower", "[.trend]") {
  Misses slower("Cycles with twice as much of one resource");
  for_mappable_cases([&](std::uint64_t seed, RandomCase& random) {
    const double before = cycles_of(run(random.inputs(Objective::latency)));
    const double after = cycles_of(run(random.inputs(Objective::latency, {random.upgrade()})));
    slower.add(seed, after / std::max(before, 1.0) - 1);
  });
  CHECK(slower.share_beyond(0.03) <= 0.07);
  CHECK(slower.share_beyond(0.25) <= 0.02);
}

TEST_CASE("each objective is seldom beaten on its own figure", "[.trend]") {
  constexpr std::array kGoals{Objective::edp, Objective::energy, Objective::latency,
                              Objective::ddr};
  constexpr std::array kFigures{product_of, energy_of, cycles_of, traffic_of};
  Misses beaten("Each objective against the best of all four");
  for_mappable_cases([&](std::uint64_t seed, const RandomCase& random) {
    std::vector<RunResult> results;
    results.reserve(kGoals.size());
    for (const Objective goal : kGoals) results.push_back(run(random.inputs(goal)));
    for (std::size_t own = 0; own < results.size(); ++own) {
      const auto figure = kFigures.at(own);
      const double least = figure(*std::ranges::min_element(results, {}, figure));
      beaten.add(seed, least > 0 ? figure(results[own]) / least - 1 : 0);
    }
  });
  CHECK(beaten.share_beyond(0.02) <= 0.02);
  CHECK(beaten.share_beyond(0.25) <= 0.005);
}

TEST_CASE("the estimate of the search's own plan is near the simulation", "[.trend]") {
  Misses cycles("Estimated cycles");
  Misses energy("Estimated energy");
  for_mappable_cases([&](std::uint64_t seed, const RandomCase& random) {
    const RunInputs inputs = random.inputs(Objective::edp);
    const Storage storage(*inputs.graph, inputs.chip->parameter_bits());
    const RunResult result = run(inputs, make_plan(storage, *inputs.chip, inputs.options.planning));
    if (result.counters.total.eviction_bytes > Bytes(0) || cycles_of(result) == 0) return;
    GroupEstimate sum;
    for (const GroupEstimate& group : result.estimates) {
      sum.cycles += group.cycles;
      sum.energy += group.energy;
    }
    cycles.add(seed, std::abs(sum.cycles.real() / cycles_of(result) - 1));
    energy.add(seed, std::abs(sum.energy.value() / energy_of(result) - 1));
  });
  for (const Misses& misses : {cycles, energy}) {
    CHECK(misses.share_beyond(0.1) <= 0.18);
    CHECK(misses.share_beyond(0.25) <= 0.04);
  }
}

}  // namespace
}  // namespace cimsim
