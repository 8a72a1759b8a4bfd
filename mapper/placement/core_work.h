#pragma once

#include "arch/cost/chip.h"
#include "mapper/group/group_graph.h"
#include "mapper/placement/locality.h"

namespace cimsim {

/// What one command asks of a core, if nothing holds it up.
struct CoreWork {
  Cycles busy;
  Cycles array_busy;
  Bytes to_core;  ///< from the shared SRAM
  Bytes from_core;
  Bytes local_read;
  Bytes local_written;
};

/// The size of some operands, by where they are.
struct OperandBits {
  Bits shared;
  Bits local;

  Bits& in(bool is_local) { return is_local ? local : shared; }
};

/// A command's part in its outputs' sums. One that covers the whole reduction both starts and
/// finishes them.
struct SumRole {
  bool starts = true;
  bool finishes = true;
  bool in_sram = false;   ///< where the sums wait between commands
  bool running = false;   ///< it is a softmax that takes its rows in blocks, or multiplies by one
  bool rescales = false;  ///< it is the first to meet a row's sums since an earlier block

  /// For each output of a contraction: making up for a new maximum, and dividing by the row's sum.
  Count running_steps() const { return (rescales ? 1 : 0) + (running && finishes ? 1 : 0); }
  /// Whether the stage has partial sums.
  bool splits(const Stage& stage) const {
    return !starts || !finishes || (running && stage.is_contraction());
  }

  /// For each output.
  Count accumulator_accesses() const {
    if (in_sram) return 0;
    return (starts ? 0 : 1) + (finishes ? 0 : 1);
  }
  friend bool operator==(const SumRole&, const SumRole&) = default;
};

/// Into how many parts each axis is cut so that at most `cores` cores share `extents` evenly.
/// Only axes that are longer than 1 are cut.
Shape split_evenly(const Shape& extents, Count cores);
/// The largest of those parts.
Shape largest_part(const Shape& extents, const Shape& parts);
/// Part `index` of the box, counted with the last axis fastest.
Box part_of(const Box& box, const Shape& parts, Count index);

/// How an operand reaches a core that computes some outputs.
struct OperandFeed {
  Count elements = 1;  ///< each once
  Count reads = 1;     ///< each once for every window that it is in
  /// The input buffer holds a band of the operand, which is swept along the last windowed axis.
  Count window = 1;  ///< elements
  Count window_width = 1;
  Count window_step = 1;
  Count width = 1;

  /// For the outputs `extents` and this many indices of the reduction.
  OperandFeed(const Stage::Operand& operand, const Shape& extents, Count reduction);
  OperandFeed() = default;

  /// The elements that cross the NoC, if `channels` such operands share the input buffer.
  Count fetched(Count channels, Count bits, Bytes input_buffer) const;
};

/// The MACs of a contraction for these outputs and rows. They add up exactly over parts.
Count macs_of(const Stage& stage, const Box& outputs, Interval rows);

/// Whether vector units share this tile of a depthwise conv by channels alone, and keep the rows
/// that they still need. Each can then write its results over its own inputs.
bool filters_whole_channels(const CoreSpec& core, const Stage& stage, const Shape& extents);

/// A stage's outputs with the axes that cannot be shared between cores set to 1.
Shape divisible_extents(const Stage& stage, const Shape& extents);

/// A command on the vector unit, over `reduction` indices of the stage's reduction. With none, it
/// only finishes sums.
CoreWork vector_work(const CoreSpec& core, const Stage& stage, const Locality& locality,
                     const Shape& extents, Count reduction, SumRole role, CoreActions& actions);

/// Adds what finishing, or else passing on, `outputs` sums costs a core. `finishing` are the
/// biases and the operands of inlined operators.
void add_sum_traffic(const CoreSpec& core, const Stage& stage, const Locality& locality,
                     Count outputs, OperandBits finishing, SumRole role, CoreWork& work);

}  // namespace cimsim
