#pragma once

#include <map>
#include <tuple>

#include "driver/scenario/task_dispatcher.h"

namespace cimsim {

/// Stands between a dispatcher and the sequencer, and follows every command as it ends. It keeps
/// what each task's own program believes to be on chip apart from what is really there, and throws
/// std::runtime_error when a command uses something that a switch has taken away.
class SwitchWitness final : public Dispatcher, private ProgramQueues {
 public:
  explicit SwitchWitness(const List<PlannedTask>& tasks);

  /// For the next simulation, which finds the macros as the last one left them.
  void watch(TaskDispatcher& dispatcher);

  int queue_count() const override { return watched_->queue_count(); }
  std::optional<Cycles> dispatch(Cycles now, ProgramQueues& queues) override;
  void ended(int queue, CommandId id) override;

 private:
  struct Copier : CommandSource {
    bool next(Command& command) override;

    CommandSource* source = nullptr;
    std::vector<Command> commands;
  };
  struct Amounts {
    Bits believed;
    Bits present;
    Bits in_ddr;
  };
  using Slot = std::pair<Count, Count>;
  using Weights = std::tuple<int, OpId, Box, Interval>;

  void submit(int queue, CommandSource& program) override;
  void pause(int queue) override { queues_->pause(queue); }
  void resume(int queue) override { queues_->resume(queue); }
  bool is_at_rest(int queue) const override { return queues_->is_at_rest(queue); }
  bool has_finished(int queue) const override { return queues_->has_finished(queue); }
  OtherTally other_traffic() const override { return queues_->other_traffic(); }

  void write(int task, const Command& command, bool believed, bool present);
  void check_reads(int task, const Command& command);
  void follow_buffers(int task, const Command& command, bool is_switch);

  const List<PlannedTask>& tasks_;
  TaskDispatcher* watched_ = nullptr;
  ProgramQueues* queues_ = nullptr;
  std::map<int, Copier> programs_;
  std::map<std::pair<int, BufferId>, Amounts> buffers_;
  std::map<Slot, Weights> macros_;
  std::map<std::pair<int, Slot>, Weights> believed_macros_;
};

}  // namespace cimsim
