#include "mapper/lower/ddr_layout.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "mapper/schedule/mappability.h"

namespace cimsim {
namespace {

/// For each area, the groups in which it holds a result that is stored, or that may be evicted.
std::vector<Interval> lifetimes_of(const MappedNetwork& network) {
  const Storage& storage = network.storage();
  const Count groups = std::ssize(network.groups());
  std::vector<Count> group_of(storage.graph().ops.size());
  std::vector<Count> overflows_before{0};
  for (Count index = 0; index < groups; ++index) {
    for (const OpId op : network.plan().groups[to_index(index)].ops) group_of[to_index(op)] = index;
    overflows_before.push_back(
        overflows_before.back() +
        (network.groups()[to_index(index)].overflows(network.sram()) ? 1 : 0));
  }
  std::vector<Interval> lifetimes(storage.areas().size());
  for (Count index = 0; index < groups; ++index) {
    for (const GroupValue& value : network.groups()[to_index(index)].graph.values) {
      if (value.producer == kNone) continue;
      Interval life{index, index + 1};
      for (const OpId reader : network.flow().readers(value.tensor))
        life.end = std::max(life.end, group_of[to_index(reader)] + 1);
      if (!value.stored &&
          overflows_before[to_index(life.end)] == overflows_before[to_index(index)])
        continue;
      Interval& known = lifetimes[storage.area_at(storage.address(value.tensor))];
      known = hull(known, life);
    }
  }
  return lifetimes;
}

class MovedProgram : public CommandSource {
 public:
  MovedProgram(std::unique_ptr<CommandSource> program, DdrLayout layout)
      : program_(std::move(program)), layout_(std::move(layout)) {}

  bool next(Command& command) override {
    if (!program_->next(command)) return false;
    std::optional<Transfer>& transfer = (command.refill ? *command.refill : command).transfer;
    if (!transfer) return true;
    for (StridedRuns& runs : transfer->runs) runs.address = layout_.moved(runs.address);
    return true;
  }

 private:
  std::unique_ptr<CommandSource> program_;
  DdrLayout layout_;
};

}  // namespace

DdrLayout::DdrLayout(const MappedNetwork& network, Bytes omitted) : storage_(&network.storage()) {
  const DdrSpec& ddr = network.chip().arch().ddr;
  // Partial sums are spilled at their tensor's address, and are wider than its elements.
  const bool spills = std::ranges::any_of(
      network.groups(), [&](const MappedGroup& group) { return group.overflows(network.sram()); });
  const auto need = [&](Bytes size) {
    // Whole rows of every channel, so that all replicas' transfers fall alike on the bursts.
    stride_ = Bytes(round_up(size.value(), ddr.row_size.value() * ddr.channels));
    return stride_ * (network.replicas() - 1) + size + (spills ? network.sram() : Bytes(0));
  };
  if (need(storage_->size() + omitted) <= ddr.capacity()) return;
  if (const Bytes packed = need(pack(network) + omitted); packed > ddr.capacity()) {
    throw UnmappableError(fmt::format(
        "what this plan stores is larger than the DDR: it needs {} B at once, but there are {} B; "
        "raise ddr.channels or ddr.rows, or use a plan that stores less (--objective ddr seeks "
        "one)",
        packed.value(), ddr.capacity().value()));
  }
}

// Each result takes the first gap that is large enough.
Bytes DdrLayout::pack(const MappedNetwork& network) {
  const std::vector<Interval>& areas = storage_->areas();
  const std::vector<bool> lasts = lasting_areas(network.flow());
  const std::vector<Interval> lifetimes = lifetimes_of(network);
  starts_.assign(areas.size(), kNone);
  Count lasting = 0;
  std::vector<std::size_t> passing;
  for (std::size_t area = 0; area < areas.size(); ++area) {
    if (lasts[area]) starts_[area] = std::exchange(lasting, lasting + areas[area].size());
    if (!lasts[area] && !lifetimes[area].empty()) passing.push_back(area);
  }
  std::ranges::stable_sort(passing, {}, [&](std::size_t area) { return lifetimes[area].begin; });
  std::map<Count, std::size_t> alive;  // by their starts
  Count end = lasting;
  for (const std::size_t area : passing) {
    std::erase_if(alive, [&](const auto& other) {
      return lifetimes[other.second].end <= lifetimes[area].begin;
    });
    Count start = lasting;
    for (const auto& [taken, other] : alive) {
      if (start + areas[area].size() <= taken) break;
      start = taken + areas[other].size();
    }
    alive[starts_[area] = start] = area;
    end = std::max(end, start + areas[area].size());
  }
  return Bytes(end);
}

Count DdrLayout::moved(Count address) const {
  const std::size_t area = storage_->area_at(address);
  ensure(starts_[area] != kNone, "a tensor that the plan does not store goes to the DDR");
  return starts_[area] + address - storage_->areas()[area].begin;
}

std::unique_ptr<CommandSource> with_layout(std::unique_ptr<CommandSource> program,
                                           DdrLayout layout) {
  if (!layout.moves_tensors()) return program;
  return std::make_unique<MovedProgram>(std::move(program), std::move(layout));
}

}  // namespace cimsim
