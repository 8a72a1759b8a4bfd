#pragma once

#include <map>

#include "mapper/group/op_order.h"
#include "mapper/placement/residency.h"
#include "mapper/plan/options.h"
#include "mapper/search/schedule_search.h"
#include "mapper/search/schedule_space.h"

namespace cimsim {

/// In the search for groups, at most this many tensors wait on chip at once.
inline constexpr int kMostKeptTensors = 4;
/// More may, if they form no more bundles than this. A bundle is tensors with the same readers.
inline constexpr int kMostKeptBundles = 3;
/// Each has its last reader at most this many units after its producer.
inline constexpr int kLongestWait = 12;

/// What a mapping file has fixed of a KindUse.
struct KindLimits {
  std::optional<Count> cores;
  std::optional<ResidentCores> resident_cores;
  std::optional<Count> writable_slots;
};

/// What a mapping file has fixed of the assignment.
struct AssignmentLimits {
  std::map<OpId, int> core_kinds;
  std::map<int, KindLimits> uses;  ///< by kind of core
  std::string slots_place;         ///< where it gives writable slots, if it does
  ResidencyLimits residency;
  std::string resident_place;  ///< where it first asks for resident weights, for messages
  /// If they are given: the operators whose tensors stay warm, and whether in local SRAM.
  std::optional<std::map<OpId, bool>> warm_operators;
  std::string warm_place;
  std::string staged_place;
};

/// The plans that one search chooses among.
struct SearchSpace {
  /// It is the same in all of them. `best_plans` takes only its replicas and warmth, and tries the
  /// rest.
  Assignment assignment;
  AssignmentLimits fixed;
  List<OpId> order;
  std::vector<OpRange> groups;
  /// Groups that cover the order, and are taken even if they overflow when nothing else fits.
  std::vector<OpRange> last_resort;
  std::map<OpRange, ScheduleLimits> limits;
  Tiling tiling = Tiling::fit;
  Breadth breadth = Breadth::whole;
  bool may_keep = false;
  bool varies_uses = false;  ///< else each kind of core is used as `fixed` says, or by default
  ResidentCores resident_cores = ResidentCores::own;  ///< unless `fixed` says otherwise
  bool prefetch = true;
  bool second_thread = false;
  SearchCaches* caches = nullptr;
  std::optional<std::vector<TensorId>> on_chip;  ///< if they are given, not searched; rising
  Staging staged;                                ///< the same in all of them
  bool varies_staging = false;                   ///< so that `best_plans` tries to stage more
  Bits room;                                     ///< in the SRAM
};

/// Of all the operators' results together.
Count computed_elements(const Dataflow& flow);

/// For a search of the groups: whole if the network is small.
Breadth breadth_for(const Dataflow& flow, const List<OpId>& order);

/// The part of the SRAM that a fitting plan may use.
Bits usable_sram(const Chip& chip, const PlanOptions& options);

/// The space of the options' fusion mode.
SearchSpace fusion_space(const Dataflow& flow, const Chip& chip, const PlanOptions& options);

/// Which results may wait on chip across which cuts of an order.
class KeepRules {
 public:
  KeepRules(const Dataflow& flow, const SearchSpace& space);

  bool is_read_from(TensorId tensor, int position) const { return last_read_[tensor] >= position; }
  bool may_wait(TensorId tensor) const { return leader_[tensor] != kNone; }
  /// The ways in which a group's results can join the tensors that are on chip before it.
  std::vector<std::vector<TensorId>> choices(OpRange group,
                                             const std::vector<TensorId>& waiting) const;
  /// Drops each of those ways where another keeps more, and still takes little of the room.
  void drop_timid(const std::vector<TensorId>& staying,
                  std::vector<std::vector<TensorId>>& choices) const;

 private:
  bool are_few(const std::vector<TensorId>& waiting) const;
  bool starts_bundle(const std::vector<TensorId>& waiting,
                     std::vector<TensorId>::const_iterator tensor) const;
  bool are_no_burden(const std::vector<TensorId>& waiting) const;

  const Dataflow* flow_;
  const SearchSpace* space_;
  List<int> last_read_;  ///< a position, for each tensor
  List<int> made_at_;
  List<TensorId>
      leader_;  ///< the first keepable tensor with the same readers; none if not keepable
  List<std::vector<TensorId>> bundles_;  ///< by their leader
};

}  // namespace cimsim
