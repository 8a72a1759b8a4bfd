#pragma once

#include <vector>

#include "arch/spec/core_kinds.h"
#include "mapper/program/command.h"
#include "sim/timing/chunker.h"

namespace cimsim {

/// What the timing models keep of a command while it is in the sequencer's window.
struct ActiveCommand {
  CommandId id = 0;  ///< its program's, after its queue's first
  int queue = 0;
  Count launches = 0;  ///< in its program, up to and with itself
  CommandKind kind = CommandKind::join;
  int group = 0;
  int replica = 0;
  OpId op = kNone;
  Count waiting_for = 0;  ///< commands of its `after` that have not ended
  std::vector<ActiveCommand*> dependents;
  bool started = false;
  bool ended = false;
  Cycles start;

  Bits occupancy_change;
  Count memory = kSharedSram;  ///< whose occupancy changes
  bool evicts = false;
  Count first_core = 0;
  Count cores = 1;
  Count slots_reached = 0;  ///< by a multiply, from its core's first
  Cycles busy;
  Cycles array_busy;
  Bytes to_core;
  Bytes from_core;
  LocalAccess local_read;
  LocalAccess local_write;
  Count macs = 0;
  Count recomputed_macs = 0;
  Bytes array_write_bytes;
  CoreActions actions;

  /// The useful bytes of `transfer`, which means nothing if there are none.
  Bytes ddr_bytes;
  Transfer transfer;

  /// The DMA's progress.
  Chunker chunker;
  Bytes bytes_sent;
  Count chunks_in_memory = 0;
  Cycles through;  ///< when the chunks so far will have arrived

  /// The SRAM's banks held its last chunk up for longer than the NoC did.
  bool held_by_sram = false;
  /// The time split's reading when it started.
  double share_at_start = 0;

  /// Whether it runs on a core's compute engine.
  bool computes() const {
    return kind == CommandKind::multiply || kind == CommandKind::vector ||
           kind == CommandKind::copy;
  }
  bool uses_cores() const { return computes() || kind == CommandKind::write_weights; }
};

/// Reuses the storage of the command that had this place in the window.
void take_over(const Command& command, ActiveCommand& active);
/// Why the machine cannot run the command as it is, or nothing.
const char* fault_of(const ActiveCommand& active, const CoreKinds& kinds);

/// How an engine tells the sequencer of its commands.
class CommandProgress {
 public:
  virtual ~CommandProgress() = default;
  virtual void start(ActiveCommand& active, Cycles now) = 0;
  /// `time` is now or later.
  virtual void end_at(ActiveCommand& active, Cycles time) = 0;
};

/// Something that runs commands. In each cycle the sequencer first retires and enqueues all that it
/// can and then calls `dispatch`, so that an engine chooses among everything that is ready.
class Engine {
 public:
  virtual ~Engine() = default;
  virtual void enqueue(ActiveCommand& active) = 0;
  virtual void retire(ActiveCommand& active) = 0;
  virtual void dispatch(Cycles now) = 0;
};

}  // namespace cimsim
