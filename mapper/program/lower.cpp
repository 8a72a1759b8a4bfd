#include "mapper/program/lower.h"

#include "mapper/program/group_lowering.h"

namespace cimsim {
namespace {

class Program : public CommandSource {
 public:
  Program(const Storage& storage, const Chip& chip, const Plan& plan, Count command_limit)
      : reader_(storage, chip, plan),
        machine_(storage, chip.arch(), command_limit),
        prefetch_(plan.prefetch) {}

  bool next(Command& command) override {
    while (!machine_.queue.take(command)) {
      if (group_) {
        if (!group_->step()) group_.reset();
        continue;
      }
      if (reader_.done()) return false;
      machine_.queue.start_group(groups_started_++);
      PlannedGroup planned = reader_.next();
      if (planned.schedule) group_.emplace(machine_, std::move(planned), prefetch_);
    }
    return true;
  }

 private:
  PlanReader reader_;
  MachineState machine_;
  bool prefetch_;
  int groups_started_ = 0;
  std::optional<GroupLowering> group_;
};

}  // namespace

std::unique_ptr<CommandSource> lower(const Storage& storage, const Chip& chip, const Plan& plan,
                                     Count command_limit) {
  return std::make_unique<Program>(storage, chip, plan, command_limit);
}

}  // namespace cimsim
