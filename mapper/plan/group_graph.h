#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>

#include "mapper/plan/dataflow.h"
#include "mapper/plan/kernel.h"
#include "mapper/plan/list.h"

namespace cimsim {

/// A group's loops are named after the axes of its last result, and this one after the reduction.
inline constexpr int kReductionLoop = kMaxRank;
inline constexpr int kLoopCount = kMaxRank + 1;

struct Placement;

/// An operand, with the region function that leads to it.
struct Link {
  int value = kNone;
  const Access* access = nullptr;
};

/// A tensor as one group sees it.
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
  /// Of its first load, or of its store.
  Cause cause = Cause::read_activation;

  /// The axis that each loop moves over, if any.
  std::array<int, kLoopCount> loop_axes{};
  int axis_of(int loop) const { return loop_axes[static_cast<std::size_t>(loop)]; }
  bool follows(int loop) const { return axis_of(loop) != kNone; }
};

/// A kernel within a group.
struct Stage {
  std::shared_ptr<const Kernel> kernel;
  const Operator* op = nullptr;  ///< the kernel's main operator
  int result = kNone;
  Shape shape;
  Count result_bits = 0;

  struct Operand : Link {
    Shape shape;
    Count bits = 0;
  };
  /// The first `reduced_operands` are read by every part of the reduction, the others at its end.
  List<Operand> operands;
  int reduced_operands = 0;
  int streamed = kNone;    ///< of a contraction, among `operands`
  int stationary = kNone;  ///< likewise

  /// The result's axes that choose columns or a matrix, not input vectors.
  PerAxis<bool> matrix_axes;
  /// Vector-unit operations for each finished element.
  Count finishing_operations = 0;
  /// A value, read only here and element by element, whose space the result may take over.
  int replaceable = kNone;
  /// Its matrix can go from DDR to the macros without a buffer.
  bool can_bypass_sram = false;
  /// A depthwise conv or a product of two activations.
  bool can_use_vector_unit = false;
  /// Where its weights are, if they stay in the macros from inference to inference.
  const Placement* resident = nullptr;
  /// Equal for stages that cost the same.
  std::uint64_t fingerprint = 0;

  bool is_contraction() const { return op->contraction.has_value(); }
};

/// A group's operators as stages and the values between them, whatever its schedule.
struct GroupGraph {
  const Storage* storage = nullptr;
  const Residency* residency = nullptr;
  List<Stage> stages;       ///< in order; none if the group has only views
  List<GroupValue> values;  ///< each after its sources

  Shape loop_extents;  ///< the shape of the last result
  int channel_loop = 0;
  Count reduction_extent = 1;  ///< above 1 only in a group of one stage
  /// For each loop, an operator that needs the whole axis, if any does.
  PerAxis<OpId> needs_whole;
  /// Equal for groups that have the same schedules at the same costs.
  std::uint64_t fingerprint = 0;
};

/// `on_chip` holds the tensors that wait on chip before or after the group; of them,
/// `dying` are read by no later group.
GroupGraph build_group(const Dataflow& flow, std::span<const OpId> ops,
                       std::span<const TensorId> on_chip = {},
                       std::span<const TensorId> dying = {});

/// The part of `span` that lies within `interval`.
inline Range clip(const Range& span, Interval interval) {
  if (span.step == 1) {
    const Interval common = intersect(interval, {span.start, span.start + span.count});
    return {common.begin, common.size(), 1};
  }
  const Count first = std::max<Count>(ceil_div(interval.begin - span.start, span.step), 0);
  const Count end = std::min(ceil_div(interval.end - span.start, span.step), span.count);
  return {span.start + first * span.step, std::max<Count>(end - first, 0), span.step};
}

Region clip(const Region& span, const Box& box);

/// From a range's first index to its last.
inline Interval bounds(const Range& range) {
  return {range.start, range.start + (range.count == 0 ? 0 : (range.count - 1) * range.step + 1)};
}

Box bounds(const Region& region);

/// What the outputs `work` need of an input of this shape, over a part of the reduction.
Box needed_box(const Access& access, const Shape& input, const Box& work, Interval reduction);

}  // namespace cimsim
