#pragma once

#include <optional>

#include "mapper/program/command.h"
#include "sim/timing/other_masters/other_tally.h"

namespace cimsim {

/// The sequencer's queues, each of which runs one program at a time. Where the commands of two
/// queues want the same engine, the lower queue goes first.
class ProgramQueues {
 public:
  virtual ~ProgramQueues() = default;

  /// The queue must have finished. `program` must last until it has again.
  virtual void submit(int queue, CommandSource& program) = 0;
  /// The groups that have been launched run to their end. Of the later ones, only the commands that
  /// an engine already has go on.
  virtual void pause(int queue) = 0;
  virtual void resume(int queue) = 0;
  /// None of its commands is under way, and the memory has served them all.
  virtual bool is_at_rest(int queue) const = 0;
  /// It is at rest, and every command has ended.
  virtual bool has_finished(int queue) const = 0;
  /// What the other masters on the DDR have done so far. The chip must have some.
  virtual OtherTally other_traffic() const = 0;
};

/// Decides, while the simulation runs, which programs run when.
class Dispatcher {
 public:
  virtual ~Dispatcher() = default;

  virtual int queue_count() const = 0;
  /// Called at time zero, at the time that it last returned, and whenever a queue comes to rest.
  /// The simulation ends when it returns nothing and every queue has finished.
  virtual std::optional<Cycles> dispatch(Cycles now, ProgramQueues& queues) = 0;
  /// `command` is the id that its program gave it.
  virtual void ended(int queue, CommandId command) = 0;
};

}  // namespace cimsim
