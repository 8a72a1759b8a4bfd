#pragma once

#include <map>
#include <string>
#include <vector>

#include "sim/timing/active_command.h"
#include "sim/timing/agenda.h"
#include "sim/timing/machine.h"

namespace cimsim {

/// Reads a bounded window of the program, and hands each command to its engine when all that it
/// comes after have ended. It runs launches itself, one at a time for each replica.
class Sequencer : public Process, public CommandProgress {
 public:
  Sequencer(const sc_core::sc_module_name& name, Machine& machine, CommandSource& program);

  void connect(Engine& cores, Engine& dma);
  void start(ActiveCommand& active, Cycles now) override;
  void end_at(ActiveCommand& active, Cycles time) override;

  /// Throws an InternalError that says who waits for what, unless every command has ended.
  void check_finished() const;

 private:
  struct Launcher {
    Agenda<ActiveCommand*> ready;
    bool busy = false;
  };

  void run() override;
  void read_commands();
  void admit(ActiveCommand& active);
  void make_ready(ActiveCommand& active);
  void end(ActiveCommand& active, Cycles now);
  void launch(Cycles now);
  void change_occupancy(const ActiveCommand& active, Cycles now);
  Engine* engine_of(const ActiveCommand& active) const;
  std::size_t slot(CommandId id) const { return static_cast<std::size_t>(id % window_size_); }
  bool finished() const { return at_end_ && oldest_ == next_; }

  Machine* machine_;
  CommandSource* program_;
  Engine* cores_ = nullptr;
  Engine* dma_ = nullptr;

  Count window_size_;
  std::vector<ActiveCommand> window_;  ///< a ring, which never moves
  CommandId oldest_ = 0;               ///< that has not ended
  CommandId next_ = 0;
  bool at_end_ = false;
  Command command_;

  std::vector<ActiveCommand*> instant_;  ///< ready, and taking no time
  Agenda<ActiveCommand*> ends_;
  std::map<int, Launcher> launchers_;  ///< by replica
  bool running_ = false;
};

}  // namespace cimsim
