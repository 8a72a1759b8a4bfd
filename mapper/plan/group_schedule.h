#pragma once

#include "mapper/plan/cost_book.h"
#include "mapper/plan/loop_nest.h"

namespace cimsim {

/// When a value's buffers come and go. A group runs in steps: step j loads for tile j, and a stage
/// works on tile j − lag.
struct BufferSchedule {
  bool exists = false;  ///< in the SRAM, for this group alone
  /// Used up within the tile that it is made for. Else it stays until it is made anew.
  bool transient = false;
  int release_lag = 0;
  /// The stage after which it is released, or the number of stages for the end of the step.
  int release_stage = 0;
  int extra_copies = 0;   ///< for tiles that are ahead or behind
  bool replaced = false;  ///< its last reader writes its result over it
};

/// Everything that follows from a group and a schedule. The estimate sums it and lowering walks it.
class GroupSchedule {
 public:
  GroupSchedule(CostBook& book, const GroupGraph& group);

  /// The tile, the loop order and the halos.
  void set_loops(const Schedule& schedule);
  /// The rest, after `set_loops`. False if the weights to be held do not fit in the macros.
  bool set_resources(const Schedule& schedule);
  /// Only the part of that which tells whether they fit.
  bool set_stages(const Schedule& schedule);
  /// After `set_loops`, only the buffers that every choice of the rest has at least.
  void set_least_buffers(bool double_buffered);

  CostBook& book() const { return *book_; }
  const GroupGraph& group() const { return nest_.group(); }
  const LoopNest& nest() const { return nest_; }

  bool double_buffered() const { return double_buffered_; }
  bool pipelined() const { return pipelined_; }
  const StageSchedule& stage(int index) const { return stages_[index]; }
  const BufferSchedule& buffer(int value) const { return buffers_[value]; }
  bool streams_weights() const { return streams_weights_; }
  /// The slots of each core that are not for resident weights.
  Count free_slots() const;
  /// The slots of each core that held weights take.
  Count held_slots() const { return held_slots_; }

  /// The stage's result with only the columns and matrices that one tile has.
  Shape held_extents(const Stage& stage) const;
  /// A result that is to stay on chip although some of it is computed twice.
  int recomputed_kept_value() const;
  /// Whether this tensor on chip is given back, or filled, as the outermost loop advances.
  bool moves_with_outer_loop(const GroupValue& value) const;

 private:
  bool place_stages();
  const std::optional<Holding>& holding(bool streams);
  std::optional<Holding> find_holding(bool streams) const;
  void schedule_buffers();
  void schedule_buffer(int id);
  bool can_replace(int index) const;

  CostBook* book_;
  LoopNest nest_;
  bool double_buffered_ = false;
  bool pipelined_ = false;
  bool streams_weights_ = false;
  Count held_slots_ = 0;
  List<StageSchedule> stages_;
  List<BufferSchedule> buffers_;
  /// By who is held and by the tiles of the loops that move over matrices.
  Memo<std::optional<Holding>> holdings_;
  std::uint64_t matrix_loops_ = 0;
};

/// Gives resident weights their home, which is not a choice.
void mark_residents(const GroupGraph& group, Schedule& schedule);

/// Sets a whole schedule from a plan. Weights that cannot be held come from DDR instead.
/// Throws InputError if the tile splits what an operator needs whole.
void adopt(GroupSchedule& derived, Schedule schedule);

}  // namespace cimsim
