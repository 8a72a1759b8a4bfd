#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "sim/timing/active_command.h"
#include "sim/timing/agenda.h"
#include "sim/timing/dispatcher.h"
#include "sim/timing/machine.h"

namespace cimsim {

/// Reads a bounded window of each queue's program, and hands each command to its engine when all
/// that it comes after have ended. It runs launches itself, one at a time for each queue and
/// replica.
class Sequencer final : public Process, public CommandProgress, private ProgramQueues {
 public:
  Sequencer(const sc_core::sc_module_name& name, Machine& machine, CommandSource& program);
  Sequencer(const sc_core::sc_module_name& name, Machine& machine, Dispatcher& dispatcher);

  void connect(Engine& cores, Engine& dma);
  void start(ActiveCommand& active, Cycles now) override;
  void end_at(ActiveCommand& active, Cycles time) override;

  /// Whether one of a dispatcher's queues waits only for its posted writes.
  bool is_flushing() const;
  std::function<void()> on_flushed;
  std::function<OtherTally()> tally_others;

  /// Throws an InternalError that says who waits for what, unless every command has ended.
  void check_finished() const;

 private:
  struct Launcher {
    Agenda<ActiveCommand*> ready;
    bool busy = false;
  };

  struct Queue {
    CommandSource* program = nullptr;   ///< until all of it has been read
    std::vector<ActiveCommand> window;  ///< a ring, which never moves
    CommandId oldest = 0;               ///< that has not ended
    CommandId next = 0;
    Count launches_read = 0;
    Count launches_begun = 0;
    Count under_way = 0;  ///< commands that are neither waiting, held nor ended
    Count requests = 0;   ///< in the memory
    bool at_rest = true;
    bool paused = false;
    std::vector<ActiveCommand*> held;  ///< ready, but for the pause

    bool has_ended() const { return program == nullptr && oldest == next; }
  };

  Sequencer(const sc_core::sc_module_name& name, Machine& machine, int queues);

  void submit(int queue, CommandSource& program) override;
  void pause(int queue) override { queues_[queue].paused = true; }
  void resume(int queue) override;
  bool is_at_rest(int queue) const override { return queues_[queue].at_rest; }
  bool has_finished(int queue) const override {
    return is_at_rest(queue) && queues_[queue].has_ended();
  }
  OtherTally other_traffic() const override { return tally_others(); }

  void run() override;
  bool any_comes_to_rest();
  void run_instant_commands(Cycles now);
  void read_commands(int queue);
  void admit(int queue, ActiveCommand& active);
  void make_ready(ActiveCommand& active);
  void end(ActiveCommand& active, Cycles now);
  void launch(Cycles now);
  void change_occupancy(const ActiveCommand& active, Cycles now);
  Engine* engine_of(const ActiveCommand& active) const;
  std::size_t slot(CommandId id) const { return static_cast<std::size_t>(id % window_size_); }
  bool finished() const;
  std::string describe_stall(const Queue& queue) const;

  Machine* machine_;
  Engine* cores_ = nullptr;
  Engine* dma_ = nullptr;
  Dispatcher* dispatcher_ = nullptr;  ///< none for a lone program
  std::optional<Cycles> alarm_;       ///< the dispatcher's

  Count window_size_;
  List<Queue> queues_;
  std::map<int, int> queue_of_group_;
  Command command_;

  std::vector<ActiveCommand*> instant_;  ///< ready, and taking no time
  Agenda<ActiveCommand*> ends_;
  std::map<std::pair<int, int>, Launcher> launchers_;  ///< by queue and replica
  bool running_ = false;
};

}  // namespace cimsim
