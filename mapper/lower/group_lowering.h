#pragma once

#include <deque>

#include "mapper/lower/stage_runner.h"
#include "mapper/lower/tile_walk.h"
#include "mapper/schedule/mapped_network.h"

namespace cimsim {

/// Walks one group's schedule, a step at a time. Step j loads for tile j and runs each stage on the
/// tile that it has reached. A step's work waits for the computation of the step before.
class GroupLowering {
 public:
  /// `overhead` is added to its launch.
  GroupLowering(MachineState& machine, const MappedGroup& mapped, bool prefetch, Cycles overhead);
  GroupLowering(const GroupLowering&) = delete;
  GroupLowering& operator=(const GroupLowering&) = delete;

  /// Queues the next step's commands. False once the group is complete.
  bool step();
  double steps() const { return static_cast<double>(nest_.tile_count() + longest_lag_); }

 private:
  Tile* tile_at(Count number);
  void open_buffers(Tile& tile);
  void load_late(Tile& tile, int stage);
  void load(Tile& tile, int id);
  ByteBudget weight_budget(const Tile& tile, const Stage& stage) const;
  std::vector<BufferId> used_up(Tile& tile, int stage) const;
  CommandId run_stage(Tile& tile, int index, CommandId after);
  void release_used(Tile& tile, int stage);
  void release_buffer(Tile& tile, int id);
  void release_kept_input(Tile& tile, int id, int stage);
  Count next_use(const Buffer& buffer) const;
  void finish();

  MachineState* machine_;
  const GroupGraph& group_;
  const GroupSchedule& schedule_;
  const LoopNest& nest_;
  GroupState state_;
  List<StageRunner> runners_;
  List<CommandId> available_;  ///< for each value that is a view, after which DDR has it

  std::deque<Tile> tiles_;  ///< from the oldest that is in use to the one after the newest
  Count step_ = 0;
  int stage_ = 0;  ///< the one that is running
  int longest_lag_ = 0;
  CommandId gate_ = kNone;
};

}  // namespace cimsim
