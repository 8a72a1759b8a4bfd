#pragma once

#include <string>
#include <vector>

#include "sim/timing/agenda.h"
#include "sim/timing/job.h"
#include "sim/timing/machine.h"

namespace cimsim {

/// Reads a bounded window of the program, and hands each command to its engine when all that it
/// comes after have ended. It runs launches itself.
class Sequencer : public Process, public JobProgress {
 public:
  Sequencer(const sc_core::sc_module_name& name, Machine& machine, CommandSource& program);

  void connect(Engine& cores, Engine& dma);
  void start(Job& job, Cycles now) override;
  void end_at(Job& job, Cycles time) override;

  /// Throws an InternalError that says who waits for what, unless every command has ended.
  void check_finished() const;

 private:
  void run() override;
  void read_commands();
  void admit(Job& job);
  void make_ready(Job& job);
  void end(Job& job, Cycles now);
  void launch(Cycles now);
  void change_occupancy(const Job& job, Cycles now);
  Engine* engine_of(const Job& job) const;
  std::size_t slot(CommandId id) const { return static_cast<std::size_t>(id % window_size_); }
  bool finished() const { return at_end_ && oldest_ == next_; }

  Machine* machine_;
  CommandSource* program_;
  Engine* cores_ = nullptr;
  Engine* dma_ = nullptr;

  Count window_size_;
  std::vector<Job> window_;  ///< a ring, which never moves
  CommandId oldest_ = 0;     ///< that has not ended
  CommandId next_ = 0;
  bool at_end_ = false;
  Command command_;

  std::vector<Job*> instant_;  ///< ready, and taking no time
  Agenda<Job*> ends_;
  Agenda<Job*> launches_;
  bool launching_ = false;
  bool running_ = false;
};

}  // namespace cimsim
