#include <iostream>

#include "arch/file/hardware_file.h"
#include "mapper/estimate/plan_estimate.h"
#include "mapper/import/workload.h"
#include "mapper/lower/command_count.h"
#include "mapper/lower/lower.h"
#include "mapper/mapping_file/writer.h"
#include "mapper/placement/residency.h"
#include "mapper/rewrite/rewrite.h"
#include "mapper/schedule/mapped_network.h"
#include "sim/functional/verify.h"
#include "sim/timing/simulate.h"
#include "tests/properties/features.h"
#include "tests/properties/random_chip.h"
#include "tests/properties/random_graph.h"
#include "tests/properties/random_plan.h"
#include "tests/support/catch.h"
#include "tests/support/scratch.h"

namespace cimsim {
namespace {

constexpr Count kUsualCases = 300;

void expect(bool holds, const std::string& property) {
  if (!holds) throw std::runtime_error("expected " + property);
}

template <class Number>
void expect_order(Number low, Number high, const std::string& property) {
  using Text = Catch::StringMaker<Number>;
  expect(low <= high, property + ": " + Text::convert(low) + " against " + Text::convert(high));
}

template <class Number>
void expect_equal(Number a, Number b, const std::string& property) {
  expect_order(a, b, property);
  expect_order(b, a, property);
}

template <class Names, class Choice>
std::string name_of(const Names& names, Choice choice) {
  return std::string(names.at(static_cast<std::size_t>(choice)));
}

std::string describe(const PlanOptions& options) {
  return "--fusion " + name_of(kFusionNames, options.fusion) + " --tiling " +
         name_of(kTilingNames, options.chosen_tiling()) + " --keep-on-chip " +
         (options.keeps_on_chip() ? "yes" : "no") + " --objective " +
         name_of(kObjectiveNames, options.objective) + "; SRAM share " +
         std::to_string(options.sram_share) + (options.prefetch ? "" : "; no prefetch") +
         (*options.warm ? "; warm" : "") + "; replicas " +
         std::to_string(options.replicas.value_or(1));
}

/// Whether a stage's smallest step needs more in the SRAM than its main operator alone would: the
/// operands of folded or inlined operators, weights, the whole vector of a resident layer, or a
/// whole box of the tensor behind a view or shared with another reader.
bool enlarges_step(const GroupSchedule& schedule, int index) {
  const Stage& stage = schedule.group().stages[index];
  return stage.resident != nullptr || !stage.kernel->inlined.empty() ||
         !stage.kernel->folded.empty() ||
         (stage.can_bypass_sram && !schedule.stage(index).bypasses_sram) ||
         std::ranges::any_of(stage.operands, [&](const Link& link) {
           const GroupValue& value = schedule.group().values[link.value];
           return value.origin == GroupValue::Origin::view || value.link_count > 1;
         });
}

std::string chip_for(Dice& dice, Mix mix) {
  if (mix != Mix::rewrites) return random_chip(dice);
  Arch arch = parse_arch(random_chip(dice));
  // A transform's smallest step is a whole patch, and only digital macros can skip zeros.
  arch.sram.size = arch.sram.size * 4;
  const auto skipped = dice.pick<Sparsity>({{}, {2, 4}, {2, 4}, {2, 4}, {1, 4}, {4, 8}});
  const auto add_selectors = [&](MacroSpec& macro) {
    if (macro.is_analog()) return;
    macro.rows = round_up(macro.rows, skipped.kept);
    macro.structured_sparsity = skipped;
  };
  add_selectors(arch.macro);
  for (CoreKind& kind : arch.named_kinds) add_selectors(kind.macro);
  return arch_to_yaml(arch);
}

Graph graph_for(const std::string& workload, Dice& dice, Mix mix) {
  const bool all_convs = mix == Mix::rewrites && dice.one_in(4);
  return rewritten(parse_workload_yaml(workload, "workload.yaml"),
                   {all_convs ? ConvMethod::winograd : ConvMethod::direct});
}

/// One random network on one random chip, under one plan.
class Trial {
 public:
  Trial(std::uint64_t seed, Mix mix)
      : seed_(seed),
        mix_(mix),
        dice_(seed),
        workload_(workload_yaml(random_graph(dice_, mix))),
        hardware_(chip_for(dice_, mix)),
        graph_(graph_for(workload_, dice_, mix)),
        chip_(parse_arch(hardware_)),
        storage_(graph_, chip_.parameter_bits()),
        options_(random_options(dice_, chip_)) {}

  /// A plan runs if the unfused one does, unless it makes the refused operator's step larger.
  bool may_be_refused(const std::string& message) const {
    for (std::size_t at = 0; network_ && at < network_->groups().size(); ++at) {
      const MappedGroup& group = network_->groups()[at];
      for (int index = 0; index < group.graph.stages.count(); ++index) {
        const std::string name = "'" + group.graph.stages[index].op->name + "'";
        if (message.find(name) != std::string::npos && enlarges_step(*group.schedule, index)) {
          return true;
        }
      }
    }
    // Warm tensors were chosen to leave room for other schedules than scrambled ones.
    if (scrambled_ && plan_.assignment.residency.warm_size(kSharedSram) > Bits(0)) return true;
    try {
      const Count replicas = network_ ? network_->replicas() : options_.replicas.value_or(1);
      const Plan plan = make_plan(storage_, chip_, {.fusion = Fusion::none, .replicas = replicas});
      const auto program = lower(storage_, chip_, plan);
      for (Command command; program->next(command);) continue;
    } catch (const UnmappableError&) {
      return true;
    }
    return false;
  }

  /// Throws at the first property that does not hold.
  void run() {
    choose_plan();
    network_.emplace(storage_, chip_, plan_);
    const Arch& arch = chip_.arch();
    const Verification moved =
        verify(storage_, arch, *lower(*network_), {.seed = seed_, .warm = *options_.warm});
    const Counters counters = per_replica(
        simulate(
            arch, *lower(*network_),
            {.group_count = static_cast<int>(plan_.groups.size()), .op_count = graph_.op_count()}),
        network_->replicas());
    check_totals(counters.total, moved);
    check_groups(counters);
    check_peaks(counters.total);
    if (seed_ % 4 == 0) check_stream(counters.total);
  }

  std::set<std::string> features() const {
    if (mix_ == Mix::rewrites) return rewrite_features_of(*network_);
    return mix_ == Mix::language_model ? language_features_of(*network_) : features_of(*network_);
  }

  /// Files that reproduce it.
  std::string describe() const {
    return "# workload.yaml\n" + workload_yaml(graph_) + "# chip.yaml\n" + hardware_ + "# " +
           cimsim::describe(options_) + "\n" + "# mapping.yaml\n" +
           (network_ ? mapping_yaml(*network_) : groups_);
  }

 private:
  Plan plan_from(const std::string& mapping, PlanOptions options) const {
    const ScratchFolder folder;
    options.mapping = folder.write("mapping.yaml", mapping);
    return make_plan(storage_, chip_, options);
  }

  void choose_plan() {
    if (mix_ == Mix::language_model && dice_.one_in(2)) {
      groups_ = attention_groups(graph_);
      plan_ = plan_from(groups_, options_);
      scrambled_ = true;
      scramble(dice_, storage_, chip_, plan_);
    } else if (mix_ == Mix::rewrites && dice_.one_in(3)) {
      // Only a lone stage can split its reduction.
      options_ = {.fusion = Fusion::none, .warm = false};
      plan_ = make_plan(storage_, chip_, options_);
      scramble(dice_, storage_, chip_, plan_);
    } else if (dice_.one_in(3)) {
      groups_ = random_groups(dice_, storage_);
      plan_ = plan_from(groups_, options_);
      scrambled_ = !dice_.one_in(4);
      if (scrambled_) scramble(dice_, storage_, chip_, plan_);
    } else if (dice_.one_in(3)) {
      // Groups that were chosen for a larger SRAM overflow this one.
      options_.warm = false;
      plan_ = make_plan(storage_, Chip(parse_arch(hardware_, {"sram.size=1MiB"})), options_);
      scramble(dice_, storage_, chip_, plan_);
    } else {
      plan_ = make_plan(storage_, chip_, options_);
      const std::string saved = mapping_yaml(MappedNetwork(storage_, chip_, plan_));
      expect(plan_from(saved, {}) == plan_, "the mapping file to replay");
    }
  }

  void check_totals(const Tally& total, const Verification& moved) const {
    expect_equal(total.traffic.read() * total.replicas, moved.ddr_read,
                 "read causes to sum to the bytes read");
    expect_equal(total.traffic.written() * total.replicas, moved.ddr_written,
                 "write causes to sum to the writes");
    expect_order(traffic_floor(storage_, network_->residency()), total.traffic.total(),
                 "traffic to reach the floor");
    expect_order(total.sram_peak, chip_.arch().sram.size, "the SRAM to hold its peak");
    check_macs(total.executed_macs - total.recomputed_macs);
    expect_equal(total.commands, moved.commands, "both runs to see the same program");
    expect_order(least_commands(*network_, network_->sram()) * static_cast<double>(total.replicas),
                 static_cast<double>(total.commands), "no program to be refused below the limit");
  }

  void check_macs(Count executed_once) const {
    const bool skips = std::ranges::any_of(network_->groups(), [](const MappedGroup& group) {
      return group.schedule && group.schedule->nest().visible_blocks() != nullptr;
    });
    if (skips || features().contains("skipped zeros")) {
      expect_order(executed_once, macs(graph_), "skipping to add no MACs");
    } else {
      expect_equal(executed_once, macs(graph_), "the graph's MACs");
    }
  }

  void check_groups(const Counters& counters) const {
    const std::vector<GroupEstimate> estimates = estimate_plan(*network_);
    Traffic traffic;
    Bytes estimated;
    Bytes footprint;
    for (std::size_t i = 0; i < estimates.size(); ++i) {
      traffic += counters.groups[i].traffic;
      estimated += estimates[i].ddr_bytes;
      footprint = std::max(footprint, network_->groups()[i].footprint.total);
    }
    const Tally& total = counters.total;
    expect(traffic == total.traffic, "the groups' causes to sum to the run's");
    expect_equal(estimated + total.eviction_bytes, traffic.total(),
                 "the estimate and the evictions to make up the traffic");
    if (footprint <= network_->sram()) {
      expect(total.spill_count == 0 && total.eviction_bytes == Bytes(0),
             "no eviction from a plan that fits");
    }
  }

  void check_stream(const Tally& single) const {
    Stream stream{3, std::min<Count>(most_in_flight(*network_), 2)};
    for (const GroupEstimate& group : estimate_plan(*network_)) {
      stream.group_cycles.push_back(group.cycles);
    }
    const Verification moved = verify(storage_, chip_.arch(), *lower(*network_, stream),
                                      {.seed = seed_, .warm = *options_.warm});
    if (single.eviction_bytes > Bytes(0)) return;
    expect_equal(moved.ddr_read + moved.ddr_written,
                 single.traffic.total() * stream.inferences * single.replicas,
                 "each inference of a stream to move the same bytes");
  }

  void check_peaks(const Tally& total) const {
    const Arch& arch = chip_.arch();
    const double seconds = (total.cycles / arch.clock).value() * (1 + 1e-9);
    expect_order(total.traffic.total(), total.ddr_bus_bytes, "the bus to carry the useful bytes");
    expect_order((total.ddr_bus_bytes * total.replicas).real(),
                 seconds * arch.ddr.peak_bytes_per_second(), "the DDR to stay below its peak");
    // Each multiply takes at least its MACs' time at the peak for its own widths.
    double array_seconds = 0;
    const auto program = lower(*network_);
    for (Command command; program->next(command);) {
      if (command.kind != CommandKind::multiply) continue;
      const Operator& op = graph_.op(command.kernel->main);
      const auto bits = [&](int input) { return graph_.tensor(op.inputs[to_index(input)]).bits; };
      array_seconds += static_cast<double>(command.macs) /
                       chip_.peak_macs_per_second(bits(op.contraction->moving),
                                                  bits(op.contraction->stationary));
    }
    expect_order(array_seconds, seconds, "the arrays to stay below their peak");
  }

  std::uint64_t seed_;
  Mix mix_;

  Dice dice_;
  std::string workload_;
  std::string hardware_;
  Graph graph_;
  Chip chip_;
  Storage storage_;
  PlanOptions options_;
  std::string groups_;  ///< a mapping file from which the plan was made
  Plan plan_;
  bool scrambled_ = false;
  std::optional<MappedNetwork> network_;
};

void check_random_plans(Mix mix, Count usual_cases, std::size_t feature_count) {
  const std::vector<std::uint64_t> seeds = case_seeds(usual_cases);
  std::size_t unmappable = 0;
  std::map<std::string, Count> features;
  for (const std::uint64_t seed : seeds) {
    INFO("seed " << seed);
    Trial trial(seed, mix);
    try {
      trial.run();
      for (const std::string& feature : trial.features()) ++features[feature];
    } catch (const std::exception& error) {
      if (dynamic_cast<const UnmappableError*>(&error) != nullptr &&
          trial.may_be_refused(error.what())) {
        ++unmappable;
        continue;
      }
      FAIL_CHECK("fault at seed " << seed << "; its files are on standard error");
      std::cerr << "## seed " << seed << ": " << error.what() << "\n" << trial.describe();
    }
  }
  std::cout << seeds.size() << " random plans: " << unmappable << " were refused as unmappable\n";
  for (const auto& [feature, count] : features)
    std::cout << "  " << count << " with " << feature << "\n";
  // The cases prove little if many are refused, or if none reaches some part of the mapper.
  if (std::ssize(seeds) >= usual_cases) {
    CHECK(unmappable < seeds.size() / 8);
    CHECK(features.size() == feature_count);
  }
}

TEST_CASE("random plans compute their networks, and their figures add up") {
  check_random_plans(Mix::everything, kUsualCases, kFeatureCount);
}

TEST_CASE("random plans compute masked attention, experts and scaled groups") {
  check_random_plans(Mix::language_model, kUsualCases / 2, kLanguageFeatureCount);
}

TEST_CASE("random plans compute Winograd, FFT and sparse layers as their direct, dense forms") {
  check_random_plans(Mix::rewrites, kUsualCases / 2, kRewriteFeatureCount);
}

}  // namespace
}  // namespace cimsim
