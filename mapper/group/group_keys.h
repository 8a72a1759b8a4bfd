#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "mapper/group/group_graph.h"

// Networks repeat their blocks. These keys say what matters of a stage or a value, without names
// and ids, so that caches serve every repetition with the same result.

namespace cimsim {

/// Equal for stages that cost the same on the same cores. Resident layers that differ only in their
/// cores share one search, which prices the hops of the first.
struct StageKey {
  struct Operand {
    Shape shape;
    Count bits = 0;
    Access access;

    friend bool operator==(const Operand&, const Operand&) = default;
  };

  explicit StageKey(const Stage& stage);

  Shape shape;
  Count result_bits;
  Count weight_bits;
  Count finishing_operations;
  OpKind kind;
  int core_kind;
  bool is_constant_conv;
  bool follows_running_row;
  Count vector_operations;
  Count reduction_extent;
  PerAxis<bool> whole_axes;
  Shape shared_block;
  std::optional<Contraction> contraction;
  std::optional<Placement> resident;
  std::vector<Operand> operands;

  friend bool operator==(const StageKey&, const StageKey&) = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const StageKey& key) {
    for (const Operand& operand : key.operands)
      hash = Hash::combine(std::move(hash), operand.shape);
    return Hash::combine(std::move(hash), key.shape, key.finishing_operations);
  }
};

/// Equal for values that play the same part in their groups, and cost the same to move. Which
/// values are their sources is left to the key of the group.
struct ValueKey {
  ValueKey(const Storage& storage, const GroupValue& value);

  Shape shape;
  GroupValue::Origin origin;
  Count bits;
  bool on_chip;
  bool dies;
  bool stored;
  bool is_matrix;
  std::optional<int> warm_in;
  std::vector<Access> view_access;  ///< a stage's region functions are in its own key
  /// How it lies in DDR, if it is loaded or stored. Matrices are always read in sequence.
  PerAxis<int> memory_order;
  RunShape runs{};

  friend bool operator==(const ValueKey&, const ValueKey&) = default;
  template <class Hash>
  friend Hash AbslHashValue(Hash hash, const ValueKey& key) {
    return Hash::combine(std::move(hash), key.shape, key.on_chip, key.stored, key.runs.stride);
  }
};

}  // namespace cimsim
