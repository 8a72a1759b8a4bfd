#pragma once

#include <absl/container/inlined_vector.h>

#include "common/cache.h"
#include "mapper/group/group_keys.h"
#include "mapper/group/group_outline.h"
#include "mapper/group/op_order.h"

namespace cimsim {

/// Tells which groups of one order are alike, so that they have the same schedules at the same
/// costs. It knows no chip. Searches may share it if their assignments have the same kinds of core
/// and the same residency.
class GroupShapes {
 public:
  /// A group with its boundary.
  struct Place {
    using Tensors = absl::InlinedVector<TensorId, 6>;

    OpRange ops;
    Tensors on_chip;
    Tensors dying;

    friend bool operator==(const Place&, const Place&) = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const Place& place) {
      return Hash::combine(std::move(hash), place.ops.begin, place.ops.end, place.on_chip);
    }
  };
  struct Found {
    int shape = kNone;  ///< equal for groups that are alike; none if it has only views
    Bits bystanders;
  };

  /// Calls `outline` for the group's outline only if the place is new.
  template <class Outline>
  Found at(const Place& place, const Outline& outline) {
    return places_.get(place, [&] { return describe(outline(), place.on_chip); });
  }

 private:
  // A network with more is outlined again in each search.
  static constexpr std::size_t kMostPlaces = 200'000;

  struct GroupKey {
    std::vector<std::pair<int, int>> stages;  ///< each one's number, and the value that it computes
    std::vector<int> values;                  ///< their numbers
    std::vector<int> sources;  ///< of one value after the other, each list closed by kNone
    int channel_loop = 0;
    std::optional<KeyMask> mask;

    friend bool operator==(const GroupKey&, const GroupKey&) = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const GroupKey& key) {
      return Hash::combine(std::move(hash), key.values, key.sources);
    }
  };

  Found describe(const GroupOutline& group, std::span<const TensorId> on_chip);
  void add_stages(const GroupOutline& group);

  Numbering<StageKey, int> stages_;
  Numbering<ValueKey, int> values_;
  Numbering<GroupKey, int> shapes_;
  Cache<std::pair<OpId, TensorId>, int> stages_of_kernels_;  ///< by main operator and result
  Cache<GroupOutline::Value, int> values_of_tensors_;
  Cache<Place, Found> places_{kMostPlaces};
  GroupKey key_;  ///< a member, so that a look-up allocates nothing
};

}  // namespace cimsim
