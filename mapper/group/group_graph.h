#pragma once

#include <array>
#include <memory>
#include <optional>

#include "common/list.h"
#include "mapper/graph/storage.h"
#include "mapper/group/span.h"
#include "mapper/plan/kernel.h"
#include "mapper/plan/plan.h"
#include "mapper/plan/traffic.h"

namespace cimsim {

/// A group has a loop for each axis of its last result, with that axis's number. One more loop
/// goes over the reduction.
inline constexpr int kReductionLoop = kMaxRank;
inline constexpr int kLoopCount = kMaxRank + 1;

/// An operand, with the region function that leads to it.
struct Link {
  int value = kNone;
  const Access* access = nullptr;
};

/// A tensor as one group sees it. A field that changes what a group costs must also enter ValueKey.
struct GroupValue {
  enum class Origin {
    outside,   ///< comes from DDR, or waits on chip
    computed,  ///< by a stage of this group
    view,      ///< of values that are in the SRAM; it has no buffer
  };

  TensorId tensor = kNone;
  Origin origin = Origin::outside;
  Shape shape;
  Count bits = 0;
  /// All that the group needs of it. Its steps skip what strides never touch.
  Region span;
  List<Link> sources;  ///< a view's inputs, or its stage's operands

  int producer = kNone;  ///< a stage
  List<int> readers;     ///< stages, rising
  int link_count = 0;    ///< links that lead to it

  bool on_chip = false;    ///< between groups
  bool dies = false;       ///< on chip, and no later group reads it
  bool stored = false;     ///< to DDR
  bool is_matrix = false;  ///< the constant weights of one stage
  bool is_resident = false;
  /// Set if it is on chip for good: kSharedSram, or the kind whose only core has it in local SRAM.
  std::optional<int> warm_in;
  /// Of its first load, or of its store.
  Cause cause = Cause::read_activation;

  /// The axis that each loop moves over, if any. The value then follows that loop.
  std::array<int, kLoopCount> loop_axes{};
  /// If it is not zero, the channel loop picks a block of this size, and the reduction loop moves
  /// within it: the value is the input of a grouped conv.
  Count reduced_block = 0;
  int axis_of(int loop) const { return loop_axes[static_cast<std::size_t>(loop)]; }
  bool follows(int loop) const { return axis_of(loop) != kNone; }
  bool moves_in_block(int loop) const { return loop == kReductionLoop && reduced_block > 0; }
};

/// One step of a group: a kernel, with its operands and its result among the group's values.
/// A field that changes what a stage costs must also enter StageKey.
struct Stage {
  std::shared_ptr<const Kernel> kernel;
  const Operator* op = nullptr;  ///< the kernel's main operator
  int core_kind = 0;
  int result = kNone;
  Shape shape;
  Count result_bits = 0;
  Count weight_bits =
      0;  ///< of a contraction's matrix in the macros; its operand may be compressed

  struct Operand : Link {
    Shape shape;
    Count bits = 0;
  };
  /// The first `reduced_operands` are read by every part of the reduction, the others at its end.
  List<Operand> operands;
  int reduced_operands = 0;
  int moving = kNone;      ///< of a contraction, among `operands`
  int stationary = kNone;  ///< likewise

  /// The result's axes that choose columns or a matrix, not input vectors.
  PerAxis<bool> matrix_axes;
  /// Vector-unit operations for each finished element.
  Count finishing_operations = 0;
  /// A value, read only here, element by element or channel by channel, whose space the result may
  /// take over.
  int replaceable = kNone;
  bool has_constant_matrix = false;
  /// Its matrix can go from DDR to the macros without a buffer.
  bool can_bypass_sram = false;
  /// A depthwise conv, or a product of two activations.
  bool can_use_vector_unit = false;
  /// It multiplies by the weights of a softmax that can take its rows in blocks.
  bool follows_running_row = false;
  /// Where its weights are, if they stay in the macros from inference to inference.
  const Placement* resident = nullptr;

  bool is_contraction() const { return op->contraction.has_value(); }
  bool replaces_moving_operand() const {
    return is_contraction() && replaceable == operands[moving].value;
  }
  /// Whether it is a depthwise conv whose result is shaped like its input.
  bool filters_channels_alike() const {
    return is_contraction() && op->contraction->groups > 1 && op->contraction->groups == shape[1] &&
           operands[moving].shape == shape && operands[moving].bits == result_bits;
  }
  /// Whether it is a grouped conv with several output channels in each group.
  bool has_wide_groups() const {
    return is_contraction() && op->contraction->groups > 1 &&
           shape[op->contraction->column_axis] != op->contraction->groups;
  }
};

/// A group's operators as stages and the values between them, whatever its schedule.
struct GroupGraph {
  const Storage* storage = nullptr;
  const Assignment* assignment = nullptr;
  List<Stage> stages;       ///< in order; none if the group has only views
  List<GroupValue> values;  ///< each after its sources

  Shape loop_extents;  ///< the shape of the last result
  int channel_loop = 0;
  /// The last stage's, if that is alone or follows a running row. The other stages then follow the
  /// reduction loop with their results, and take their own reductions whole.
  Count reduction_extent = 1;
  /// Set if blocks of that reduction are hidden from some tiles of `query_loop`.
  std::optional<KeyMask> mask;
  int query_loop = kNone;
  /// For each loop, an operator that needs the whole axis, if any does.
  PerAxis<OpId> needs_whole;
};

/// The rows of a contraction's matrices that belong to these indices of its splittable reduction.
inline Interval matrix_rows(const Stage& stage, Interval reduction) {
  const Contraction& contraction = *stage.op->contraction;
  const Count rows_per_index =
      contraction.reduction / stage.op->reduction_extent * contraction.taps;
  return {reduction.begin * rows_per_index, reduction.end * rows_per_index};
}

/// The bytes in DDR of these rows of one column. A column starts on a byte.
inline Bytes column_bytes(Interval rows, Count bits) {
  return to_bytes(Bits(rows.end * bits)) - to_bytes(Bits(rows.begin * bits));
}

}  // namespace cimsim
