#include "driver/scenario/chip_parts.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/arithmetic.h"
#include "common/text.h"

namespace cimsim {
namespace {

class ChipDivider {
 public:
  explicit ChipDivider(const Scenario& scenario)
      : tasks_(scenario.tasks), chip_(*scenario.common.chip), parts_(tasks_.size()) {
    for (const CoreModel& kind : chip_.cores())
      free_.push_back({kind.first_core(), kind.first_core() + kind.spec().count});
    for (ChipPart& part : parts_) part.cores.resize(free_.size());
  }

  List<ChipPart> parts() && {
    for (int task = 0; task < tasks_.count(); ++task) {
      if (tasks_[task].cores.empty()) {
        sharers_.push_back(task);
      } else {
        give_own_cores(tasks_[task], parts_[task]);
        parts_[task].team = task + 1;
      }
    }
    const Count shared_cores = sharers_.empty() ? 0 : ChipPart{free_}.core_count();
    for (int kind = 0; kind < free_.count(); ++kind) share_out(kind);
    for (int task = 0; task < tasks_.count(); ++task) {
      if (parts_[task].core_count() > 0) continue;
      throw UnmappableError(tasks_[task].where() +
                            ": no core is left for it; give the chip more, or other tasks fewer");
    }
    divide_sram(shared_cores);
    return std::move(parts_);
  }

 private:
  Interval take(int kind, Count cores) {
    free_[kind].begin += cores;
    return {free_[kind].begin - cores, free_[kind].begin};
  }

  void check_kinds(const Task& task) const {
    std::vector<std::string> names;
    for (const CoreModel& kind : chip_.cores()) names.push_back(kind.name());
    for (const auto& [name, share] : task.cores) {
      if (name.empty() && share.amount && names.size() > 1) {
        throw InputError(task.where(),
                         fmt::format("the chip has several kinds of core; write cores: {{{}: {}}}, "
                                     "or a share of each, such as 25%",
                                     names.front(), *share.amount));
      }
      if (!name.empty() && std::ranges::count(names, name) == 0) {
        throw InputError(task.where(), fmt::format("the chip has no cores of kind {}; {}",
                                                   excerpt(name), suggestion_among(name, names)));
      }
    }
  }

  void give_own_cores(const Task& task, ChipPart& part) {
    check_kinds(task);
    for (int kind = 0; kind < free_.count(); ++kind) {
      const CoreModel& model = chip_.core(kind);
      auto share = task.cores.find(model.name());
      if (share == task.cores.end()) share = task.cores.find("");
      if (share == task.cores.end()) continue;
      const Count wanted = share->second.of(model.spec().count);
      if (wanted > free_[kind].size()) {
        throw UnmappableError(
            fmt::format("{}: it asks for {} cores, but only {} of the chip's {} are left",
                        task.where(), wanted, free_[kind].size(), model.spec().count));
      }
      part.cores[kind] = take(kind, wanted);
    }
    if (part.core_count() > 0) return;
    throw UnmappableError(task.where() +
                          ": its share of the cores is less than one core; give it a larger one");
  }

  void share_out(int kind) {
    if (!chip_.core(kind).macro().is_non_volatile()) {
      for (const int task : sharers_) parts_[task].cores[kind] = free_[kind];
      return;
    }
    const auto weights = [this](int task) {
      return weight_elements(*tasks_[task].inputs.graph) + 1;
    };
    Count weights_left = 0;
    for (const int task : sharers_) weights_left += weights(task);
    // Each gets one core first, as long as they last.
    Count spare = std::max<Count>(free_[kind].size() - std::ssize(sharers_), 0);
    for (const int task : sharers_) {
      const Count more = scale(spare, weights(task), weights_left);
      parts_[task].cores[kind] = take(kind, std::min(1 + more, free_[kind].size()));
      spare -= more;
      weights_left -= weights(task);
    }
  }

  // What no task asks for goes with the cores.
  void divide_sram(Count shared_cores) {
    const Count all = chip_.arch().sram.size.value();
    Count left = all;
    Count cores_left = shared_cores;
    for (int task = 0; task < tasks_.count(); ++task) {
      if (const std::optional<Share>& asked = tasks_[task].sram) {
        parts_[task].sram = Bytes(std::min(asked->of(all), left));
        if (asked->of(all) > left) {
          throw UnmappableError(
              fmt::format("{}: it asks for {} B of SRAM, but only {} of the chip's {} B are left",
                          tasks_[task].where(), asked->of(all), left, all));
        }
        left -= asked->of(all);
      } else if (!tasks_[task].cores.empty()) {
        cores_left += parts_[task].core_count();
      }
    }
    for (int task = 0; task < tasks_.count(); ++task) {
      if (tasks_[task].sram || tasks_[task].cores.empty()) continue;
      parts_[task].sram = Bytes(scale(left, parts_[task].core_count(), cores_left));
      left -= parts_[task].sram.value();
      cores_left -= parts_[task].core_count();
    }
    for (const int task : sharers_) parts_[task].sram = Bytes(left);
    for (int task = 0; task < tasks_.count(); ++task) {
      if (parts_[task].sram > Bytes(0)) continue;
      throw UnmappableError(tasks_[task].where() +
                            ": no SRAM is left for it; give the chip more, or other tasks less");
    }
  }

  const List<Task>& tasks_;
  const Chip& chip_;
  List<ChipPart> parts_;
  List<Interval> free_;
  std::vector<int> sharers_;
};

}  // namespace

Count ChipPart::core_count() const {
  Count count = 0;
  for (const Interval& kind : cores) count += kind.size();
  return count;
}

bool ChipPart::has_core(Count core) const {
  return std::ranges::any_of(
      cores, [core](const Interval& kind) { return core >= kind.begin && core < kind.end; });
}

Count ChipPart::core_on_chip(Count core) const {
  if (core == kNone) return kNone;
  for (const Interval& kind : cores) {
    if (core < kind.size()) return kind.begin + core;
    core -= kind.size();
  }
  throw InternalError("a task names a core outside its part of the chip");
}

int ChipPart::kind_on_chip(int kind) const {
  for (int found = 0; found < cores.count(); ++found) {
    if (!cores[found].empty() && kind-- == 0) return found;
  }
  throw InternalError("a task names a kind of core outside its part of the chip");
}

List<ChipPart> divide_chip(const Scenario& scenario) { return ChipDivider(scenario).parts(); }

Chip chip_of(const ChipPart& part, const Chip& whole) {
  const CoreKinds all(whole.arch());
  std::vector<CoreKind> kinds;
  for (int kind = 0; kind < all.count(); ++kind) {
    if (!part.cores[kind].empty())
      kinds.emplace_back(all[kind]).core.count = part.cores[kind].size();
  }
  Arch arch = with_only(whole.arch(), kinds.front());
  if (!whole.arch().named_kinds.empty()) arch.named_kinds = std::move(kinds);
  arch.sram.size = part.sram;
  return Chip(std::move(arch));
}

}  // namespace cimsim
