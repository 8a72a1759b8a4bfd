#pragma once

#include "common/cache.h"
#include "mapper/schedule/local_buffers.h"

namespace cimsim {

inline constexpr const char* kWeightsDoNotFit =
    "the weights that this group is to hold do not fit in the macros, on cores of their own if it "
    "is pipelined; let some come from sram or ddr, on shared cores";

/// Everything that follows from a group and a schedule: its loops, where each stage runs, and when
/// each buffer lives. The estimate sums it and lowering walks it.
///
/// The search sets many schedules into one of these, so it can also be set a part at a time.
class GroupSchedule {
 public:
  GroupSchedule(CostCache& costs, const GroupGraph& group, TilingCache* tilings = nullptr);

  /// Sets a whole schedule. False if the group cannot run so; `require` says why.
  bool set(const Schedule& schedule);
  /// Likewise, but throws InputError with the reason. It never alters the schedule to make it run.
  void require(const Schedule& schedule);

  /// The tile, the loop order and the halos.
  void set_loops(const Schedule& schedule);
  bool may_keep_halos(const Schedule& schedule) { return nest_.may_keep_halos(schedule); }
  /// The rest, after `set_loops`. False if the weights to be held do not fit in the macros.
  bool set_resources(const Schedule& schedule);
  /// Only the part of that which tells whether they fit.
  bool set_stages(const Schedule& schedule);
  /// After `set_loops`, only the buffers that every choice of the rest has at least.
  void set_least_buffers(bool double_buffered);

  CostCache& costs() const { return *costs_; }
  const GroupGraph& group() const { return nest_.group(); }
  const LoopNest& nest() const { return nest_; }

  bool double_buffered() const { return double_buffered_; }
  bool pipelined() const { return pipelined_; }
  /// In a pipeline, whether the stages on one kind of core take turns.
  bool by_kind() const { return by_kind_; }
  /// The kinds of core that its stages run on.
  const List<int>& kinds() const { return kinds_; }
  /// Whether any of them has local SRAM.
  bool has_local_sram() const { return has_local_sram_; }
  const LocalUse& local_use() const { return local_use_; }
  const StageSchedule& stage(int index) const { return stages_[index]; }
  const BufferSchedule& buffer(int value) const { return buffers_[value]; }
  bool rotates_weights() const { return rotates_weights_; }
  /// The slots of each core that are not for resident weights.
  Count free_slots(int kind) const;
  /// The slots of each core that held weights take.
  Count held_slots(int kind) const { return held_slots_[kind]; }

  /// The stage's result with only the columns and matrices that one tile has.
  Shape held_extents(const Stage& stage) const;
  /// Whether the loops split nothing that must be whole, and compute no result on chip twice.
  bool loops_are_legal() const {
    return nest_.obstacle() == kNone && !nest_.reduces_several_blocks() &&
           recomputed_kept_value() == kNone;
  }
  /// Whether this tensor on chip is given back, or filled, as the outermost loop advances.
  bool moves_with_outer_loop(const GroupValue& value) const;

 private:
  /// All that decides where this group's held weights go.
  struct HoldingKey {
    enum class Use { vector_units, passes_macros, holds_macros };

    std::vector<const TiledLoop*> matrix_loops;  ///< the loops that move over any stage's matrices
    std::vector<Use> uses;                       ///< for each stage
    int kind = 0;
    CoreUse use = CoreUse::shared;
    bool rotates = false;

    friend bool operator==(const HoldingKey&, const HoldingKey&) = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const HoldingKey& key) {
      return Hash::combine(std::move(hash), key.matrix_loops, key.uses, key.use);
    }
  };

  int recomputed_kept_value() const;
  CoreUse core_use() const;
  bool place_stages(int kind);
  void adopt(int kind, const Holding& holding);
  const std::optional<Holding>& holding(int kind, bool rotates);
  std::optional<Holding> find_holding(int kind, bool rotates) const;
  void use_local_sram();
  /// With `any_home`, the stages' homes are not yet chosen, and may be whichever take least room.
  void schedule_buffers(bool any_home);
  void schedule_buffer(int id);
  bool can_replace(int index, bool any_home) const;

  CostCache* costs_;
  LoopNest nest_;
  bool double_buffered_ = false;
  bool pipelined_ = false;
  bool by_kind_ = false;
  bool uses_local_sram_ = false;
  bool rotates_weights_ = false;
  bool has_local_sram_ = false;
  List<int> kinds_;
  List<Count> held_slots_;  ///< for each kind of the chip
  LocalUse local_use_;
  List<StageSchedule> stages_;
  List<BufferSchedule> buffers_;
  Cache<HoldingKey, std::optional<Holding>> holdings_;
  HoldingKey holding_key_;  ///< a member, so that a look-up allocates nothing
};

/// Sets the home of each contraction whose weights the plan's residency keeps in the macros.
void mark_residents(const GroupGraph& group, Schedule& schedule);

}  // namespace cimsim
