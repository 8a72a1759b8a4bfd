#pragma once

#include <functional>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "arch/spec/core_kinds.h"
#include "sim/timing/record/sampler.h"
#include "sim/timing/record/time_split.h"
#include "sim/timing/record/trace.h"

namespace cimsim {

/// Counts what the modules tell it, in order of time, and passes it on to the traces.
class Recorder {
 public:
  /// `options` must outlive it.
  Recorder(const Arch& arch, const SimulationOptions& options);

  void admitted(const ActiveCommand& active);
  void started(ActiveCommand& active, Cycles now);
  void ended(const ActiveCommand& active, Cycles now);
  void occupancy_changed(Bytes occupancy, Cycles now);
  void local_occupancy_changed(const ActiveCommand& active, Bytes occupancy);
  void local_access(const ActiveCommand& active, const LocalAccess& access, bool write);

  /// A chunk is sent, stops waiting for the memory's response, and arrives once nothing holds it.
  void chunk_sent(const ActiveCommand& active, std::span<const StridedRuns> runs, Cycles now);
  void chunk_left_memory(Activity held_by, Cycles now);
  void chunk_arrived(Activity held_by, Cycles now);
  /// The last of a chunk's data has crossed the DDR's bus.
  void request_served(int group, bool write, Bytes bytes, const DdrActions& actions, Cycles sent,
                      Cycles now);

  /// Is told of each request of a group that the memory gets (+1) or has served (-1).
  std::function<void(int group, int change)> on_request;

  /// Where the modules add what the command made them do.
  Actions& actions(const ActiveCommand& active) { return group(active).tally.actions; }
  /// As in "command 7 (load, group 2 conv1)".
  std::string describe(const ActiveCommand& active) const;

  /// `end` is after the last command if posted writes were still in the DDR's buffers.
  Counters finish(Cycles end, const DdrActions& background);

 private:
  struct Group {
    Tally tally;
    /// That its compute commands reach, as far as they have been read: in all, and of each kind.
    Count cores = 0;
    List<Count> reach;
    Cycles end;
    TimeSplit::Shares shares_at_end{};
  };

  Group& group(const ActiveCommand& active) {
    return groups_[static_cast<std::size_t>(active.group)];
  }
  bool counts_operators_of(int group) const;
  void count_core_work(const ActiveCommand& active);
  void count_unused_parts();
  void close_groups(const DdrActions& background);

  const SimulationOptions* options_;
  CoreKinds kinds_;
  Bytes burst_;
  std::vector<Group> groups_;
  std::vector<OpTally> ops_;
  std::vector<Count> slots_reached_;  ///< on each core; kNone until it computes
  Bytes occupancy_;
  std::map<Count, Bytes> local_occupancy_;  ///< by core
  std::multiset<Bytes> fullest_local_;      ///< the same amounts, in order
  Cycles end_;
  TimeSplit split_;
  Sampler sampler_;
  std::vector<std::unique_ptr<Trace>> traces_;
};

}  // namespace cimsim
