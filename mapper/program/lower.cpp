#include "mapper/program/lower.h"

#include <algorithm>
#include <deque>

#include "mapper/plan/plan_estimate.h"
#include "mapper/plan/residency.h"
#include "mapper/program/command_count.h"
#include "mapper/program/group_lowering.h"
#include "mapper/program/stream.h"

namespace cimsim {
namespace {

// Tensors that are never alive together share space, so addresses past the DDR's end wrap round.
void wrap(Transfer& transfer, Count capacity) {
  for (StridedRuns& runs : transfer.runs) {
    const Count length = (runs.runs - 1) * runs.stride + runs.run.value();
    runs.address = std::max<Count>(std::min(runs.address % capacity, capacity - length), 0);
  }
}

/// Inferences that run one after the other, in their own share of the SRAM.
class Lane {
 public:
  Lane(const Storage& storage, const Chip& chip, const Plan& plan, SharedState& shared, Bits room,
       Count inferences, double start)
      : reader_(storage, chip, plan),
        prefetch_(plan.prefetch),
        machine_(shared, storage, chip.arch().sram.eviction, room),
        inferences_left_(inferences),
        time_(start) {}

  bool done() const { return inferences_left_ == 0; }
  /// When its next commands are expected to run.
  double time() const { return time_; }

  /// Queues some more commands. `estimates` may be empty if nothing asks for the time.
  void advance(const std::vector<GroupEstimate>& estimates) {
    machine_.queue.start_group(static_cast<int>(group_index_));
    if (!group_) {
      PlannedGroup planned = reader_.next();
      if (planned.schedule) group_.emplace(machine_, std::move(planned), prefetch_);
    }
    if (group_ && group_->step()) {
      if (!estimates.empty()) time_ += estimates[group_index_].cycles.real() / group_->steps();
      return;
    }
    group_.reset();
    ++group_index_;
    if (!reader_.done()) return;
    group_index_ = 0;
    reader_.restart();
    --inferences_left_;
  }

 private:
  PlanReader reader_;
  bool prefetch_;
  MachineState machine_;
  Count inferences_left_;
  double time_;

  std::size_t group_index_ = 0;
  std::optional<GroupLowering> group_;
};

/// Lanes start evenly spaced, and their commands are merged in the order in which they should run.
class Program : public CommandSource {
 public:
  Program(const Storage& storage, const Chip& chip, const Plan& plan, Stream stream,
          Count command_limit)
      : ddr_capacity_(chip.arch().ddr.capacity()),
        wraps_(storage.size() > ddr_capacity_),
        shared_(chip.arch(), plan_residency(storage, chip).slots, command_limit) {
    const Bits room = to_bits(chip.arch().sram.size / stream.in_flight);
    const double commands = std::max(least_commands(storage, chip, plan, room), 1.0);
    if (commands * static_cast<double>(stream.inferences) > static_cast<double>(command_limit)) {
      refuse_long_program(command_limit);
    }
    double latency = 0;
    if (stream.in_flight > 1) estimates_ = estimate_plan(storage, chip, plan);
    for (const GroupEstimate& estimate : estimates_) latency += estimate.cycles.real();
    for (Count lane = 0; lane < stream.in_flight; ++lane) {
      lanes_.emplace_back(
          storage, chip, plan, shared_, room, ceil_div(stream.inferences - lane, stream.in_flight),
          latency * static_cast<double>(lane) / static_cast<double>(stream.in_flight));
    }
  }

  bool next(Command& command) override {
    while (!shared_.queue.take(command)) {
      Lane& lane = *std::ranges::min_element(
          lanes_, {}, [](const Lane& other) { return std::pair(other.done(), other.time()); });
      if (lane.done()) return false;
      lane.advance(estimates_);
    }
    if (command.transfer && wraps_) wrap(*command.transfer, ddr_capacity_.value());
    return true;
  }

 private:
  Bytes ddr_capacity_;
  bool wraps_;
  SharedState shared_;
  std::vector<GroupEstimate> estimates_;
  std::deque<Lane> lanes_;
};

}  // namespace

Count most_in_flight(const Storage& storage, const Chip& chip, const Plan& plan) {
  if (!plan_residency(storage, chip).complete) return 1;
  Bytes peak(1);
  for (const GroupEstimate& estimate : estimate_plan(storage, chip, plan)) {
    peak = std::max(peak, estimate.resident.total);
  }
  // Each has activations of its own in DDR too.
  const Count in_ddr = chip.arch().ddr.capacity().value() / storage.size().value();
  const Count in_sram = chip.arch().sram.size.value() / peak.value();
  return std::max<Count>(std::min({in_sram, in_ddr, std::ssize(plan.groups) + 1}), 1);
}

std::unique_ptr<CommandSource> lower(const Storage& storage, const Chip& chip, const Plan& plan,
                                     Stream stream, Count command_limit) {
  return std::make_unique<Program>(storage, chip, plan, stream, command_limit);
}

std::unique_ptr<CommandSource> lower(const Storage& storage, const Chip& chip, const Plan& plan,
                                     Count command_limit) {
  return lower(storage, chip, plan, Stream{}, command_limit);
}

}  // namespace cimsim
