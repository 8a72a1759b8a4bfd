#include "app/sweep/space.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <set>

#include "app/options/scenario/scenario_keys.h"
#include "driver/accuracy/accuracy.h"
#include "driver/generation/generate.h"

namespace cimsim {
namespace {

void check_distinct(const SweepSpec& spec) {
  std::set<std::string> names;
  for (const std::vector<Axis>* axes : {&spec.fixed, &spec.varied}) {
    for (const Axis& axis : *axes) {
      if (names.insert(axis.key().name()).second) continue;
      throw InputError(axis.place(), axis.key().name() + " is set or varied twice; keep one");
    }
  }
  for (const Axis& axis : spec.varied) {
    if (axis.key().step() == Step::sweep)
      throw InputError(axis.place(), "a sweep has one command, since each has its own columns");
  }
  if (names.contains("mapping") && names.contains("fusion")) {
    throw InputError("mapping and fusion both choose the groups; keep one");
  }
}

/// Whether a sweep of a scenario gives the key to each of its tasks.
bool is_for_tasks(const SweepKey& key) {
  return key.step() == Step::workload || key.step() == Step::mapping || key.name() == "fps";
}

/// Naming a scenario is enough to sweep it.
RunCommand command_of(const SweepSpec& spec) {
  RunOptions options;
  const auto names_scenario = [](const Axis& axis) { return axis.key().name() == "scenario"; };
  const bool has_scenario = std::ranges::any_of(spec.fixed, names_scenario) ||
                            std::ranges::any_of(spec.varied, names_scenario);
  if (has_scenario) options.command = RunCommand::scenario;
  for (const Axis& axis : spec.fixed) {
    if (axis.key().step() == Step::sweep) axis.apply(options, 0);
  }
  if (options.command == RunCommand::scenario && !has_scenario)
    throw InputError("--scenario is missing; name a file or a bundled one, such as camera");
  return options.command;
}

void check_suits(const Axis& axis, RunCommand command) {
  const SweepKey& key = axis.key();
  if (command != RunCommand::scenario) {
    if (key.step() != Step::scenario) return;
    throw InputError(axis.place(), key.name() + " is for --command scenario");
  }
  if (key.name() == "workload")
    throw InputError(axis.place(), "a scenario names its own networks; use task.NAME.workload");
  if (is_for_tasks(key) && !why_not_for_task(key.option()).empty()) {
    throw InputError(axis.place(), fmt::format("a task takes no {}: {}", key.name(),
                                               why_not_for_task(key.option())));
  }
}

/// The finaliser of the SplitMix64 generator.
std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27U)) * 0x94d049bb133111eb;
  return x ^ (x >> 31U);
}

}  // namespace

Space::Space(const SweepSpec& spec)
    : axes_(spec.varied),
      fixed_(spec.fixed),
      leaders_(axes_.size()),
      seed_(static_cast<std::uint64_t>(spec.seed.value_or(1))) {
  check_distinct(spec);
  std::iota(leaders_.begin(), leaders_.end(), 0);
  for (const YamlNode& keys : spec.together) link(keys);
  count_points(spec);
  base_.command = command_of(spec);
  if (command() == RunCommand::scenario) base_.arch.clear();  // its file names one
  for (const Axis& axis : spec.fixed) {
    check_suits(axis, command());
    axis.cell(0);
    apply(axis, 0, base_);
  }
  for (const Axis& axis : axes_) {
    check_suits(axis, command());
    axis.cell(axis.size() - 1);  // first, since a range that is too long fails there
    for (Count index = 0; index < checked_values(axis); ++index) axis.cell(index);
  }
  check_generation_options(options(varying(0, 0)));
  check_accuracy_options(options(varying(0, 0)));
  if (spec.groups && command() == RunCommand::generate)
    throw InputError("--groups is for the command run, since each step of generate has its own");
  if (spec.groups && command() == RunCommand::scenario)
    throw InputError("--groups is for the command run, since each task of a scenario has its own");
}

void Space::apply(const Axis& axis, Count index, RunOptions& options) const {
  if (command() == RunCommand::scenario && is_for_tasks(axis.key())) {
    options.task_settings.push_back("*." + axis.key().name() + "=" + axis.value(index));
  } else {
    axis.apply(options, index);
  }
}

void Space::link(const YamlNode& keys) {
  std::vector<std::size_t> linked;
  for (const YamlNode& key : listed(keys)) {
    const std::string name = SweepKey(key.text(), key.place()).name();
    const auto axis = std::ranges::find(axes_, name, [](const Axis& a) { return a.key().name(); });
    if (axis == axes_.end()) key.fail("names " + name + ", which is not varied");
    linked.push_back(leaders_[static_cast<std::size_t>(axis - axes_.begin())]);
    const Axis& first = axes_[linked.front()];
    if (axis->size() != first.size()) {
      key.fail(fmt::format("needs lists of one length, but {} has {} values and {} has {}",
                           first.key().name(), first.size(), name, axis->size()));
    }
  }
  if (linked.size() < 2) keys.fail("needs at least two keys, such as macro.rows,macro.cols");
  for (std::size_t& leader : leaders_) {
    if (std::ranges::find(linked, leader) != linked.end()) leader = std::ranges::min(linked);
  }
}

void Space::count_points(const SweepSpec& spec) {
  if (spec.seed && !spec.sample) throw InputError("a seed needs a sample; add --sample N");
  bool overflows = false;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (leaders_[i] != i) continue;
    overflows = overflows || __builtin_mul_overflow(combinations_, axes_[i].size(), &combinations_);
  }
  if (overflows)
    throw InputError(
        "the sweep has over 2^63 combinations, far past the limit of ten million points; vary "
        "less");
  size_ = std::min(combinations_, spec.sample.value_or(combinations_));
  if (size_ > kMostSweepPoints) {
    throw InputError(fmt::format(
        "the sweep has {} points, past the limit of ten million; vary less, or use --sample",
        size_));
  }
}

/// A seeded permutation of the combinations, so that a sample has no repeats and a larger one
/// starts with the smaller. It is a Feistel network, repeated until it lands inside the range.
Count Space::shuffled(Count point) const {
  const auto limit = static_cast<std::uint64_t>(combinations_);
  const auto half = (static_cast<unsigned>(std::bit_width(limit)) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  auto x = static_cast<std::uint64_t>(point);
  do {
    for (std::uint64_t round = 1; round <= 6; ++round) {
      const std::uint64_t low = x & mask;
      x = low << half | (((x >> half) ^ scramble(scramble(scramble(seed_) + round) + low)) & mask);
    }
  } while (x >= limit);
  return static_cast<Count>(x);
}

std::vector<Count> Space::coordinates(Count point) const {
  Count rest = size_ < combinations_ ? shuffled(point) : point;
  std::vector<Count> indices(axes_.size());
  for (std::size_t i = axes_.size(); i-- > 0;) {
    if (leaders_[i] != i) continue;
    indices[i] = rest % axes_[i].size();
    rest /= axes_[i].size();
  }
  for (std::size_t i = 0; i < axes_.size(); ++i) indices[i] = indices[leaders_[i]];
  return indices;
}

std::vector<Count> Space::varying(std::size_t axis, Count index) const {
  std::vector<Count> indices(axes_.size());
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (leaders_[i] == leaders_[axis]) indices[i] = index;
  }
  return indices;
}

RunOptions Space::options(const std::vector<Count>& coordinates) const {
  RunOptions options = base_;
  for (std::size_t i = 0; i < axes_.size(); ++i) apply(axes_[i], coordinates[i], options);
  return options;
}

}  // namespace cimsim
