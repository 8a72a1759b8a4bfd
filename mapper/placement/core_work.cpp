#include "mapper/placement/core_work.h"

#include <algorithm>

namespace cimsim {
namespace {

Count largest_prime_factor(Count number) {
  for (Count factor = 2; factor * factor <= number; ++factor) {
    while (number % factor == 0 && number > factor) number /= factor;
  }
  return number;
}

// Of an operand's axis, for `work` consecutive indices of the map's source, away from the edges.
Count indices_needed(const AxisMap& map, Count work, Count extent) {
  if (map.source == AxisMap::kFixed) return map.needs({}, extent).size();
  const Count reach = (work - 1) * map.stride + map.last - map.first;
  if (map.divisor != 1 || map.block != 1) {
    return std::min(extent, (reach / map.divisor + 1) * map.block);
  }
  const Count taps = (map.last - map.first) / map.tap_step + 1;
  return std::min({extent, reach + 1, work * taps});
}

// For each row and block: a maximum, a subtraction, an exponential and a multiply-add.
constexpr Count kRunningRowSteps = 5;

// Returns its operations.
Count add_running_work(const CoreSpec& core, const Stage& stage, const Shape& extents, SumRole role,
                       CoreWork& work) {
  const int axis =
      stage.is_contraction() ? stage.op->contraction->column_axis : stage.op->running->axis;
  const Count rows = elements(extents) / (axis == kNone ? 1 : extents[axis]);
  const Bits each(rows * core.accumulator_bits);
  if (stage.is_contraction()) {
    work.to_core += to_bytes(each * role.running_steps());
    return elements(extents) * role.running_steps();
  }
  if (role.rescales) work.to_core += to_bytes(each * kRowStatistics);
  work.from_core += to_bytes(each * kRowStatistics);
  return rows * kRunningRowSteps;
}

/// The outputs whose operations these take.
Count whole_blocks(const Operator& op, Shape extents) {
  for (int axis = 0; axis < op.shared_block.rank(); ++axis)
    extents[axis] = round_up(extents[axis], op.shared_block[axis]);
  return elements(extents);
}

OperandBits finishing_bits(const Stage& stage, const Locality& locality, const Shape& extents) {
  OperandBits total;
  for (int i = stage.reduced_operands; i < stage.operands.count(); ++i) {
    total.in(locality.has(i)) +=
        Bits(OperandFeed(stage.operands[i], extents, 1).elements * stage.operands[i].bits);
  }
  return total;
}

}  // namespace

Shape split_evenly(const Shape& extents, Count cores) {
  Shape parts(extents.rank(), 1);
  while (cores > 1) {
    const Count factor = largest_prime_factor(cores);
    cores /= factor;
    int best = kNone;
    double best_share = 1;
    for (int axis = 0; axis < extents.rank(); ++axis) {
      if (extents[axis] <= parts[axis]) continue;
      const double share = static_cast<double>(ceil_div(extents[axis], parts[axis] * factor)) /
                           static_cast<double>(ceil_div(extents[axis], parts[axis]));
      if (share < best_share) {
        best = axis;
        best_share = share;
      }
    }
    if (best != kNone) parts[best] = std::min(parts[best] * factor, extents[best]);
  }
  return parts;
}

Shape largest_part(const Shape& extents, const Shape& parts) {
  Shape part = extents;
  for (int axis = 0; axis < part.rank(); ++axis) {
    if (parts[axis] > 1) part[axis] = ceil_div(extents[axis], parts[axis]);
  }
  return part;
}

Box part_of(const Box& box, const Shape& parts, Count index) {
  Box part = box;
  for (int axis = box.rank() - 1; axis >= 0; --axis) {
    if (parts[axis] == 1) continue;
    const Count place = index % parts[axis];
    index /= parts[axis];
    part[axis] = {box[axis].begin + scale(box[axis].size(), place, parts[axis]),
                  box[axis].begin + scale(box[axis].size(), place + 1, parts[axis])};
  }
  return part;
}

OperandFeed::OperandFeed(const Stage::Operand& operand, const Shape& extents, Count reduction) {
  for (int axis = 0; axis < operand.shape.rank(); ++axis) {
    const AxisMap& map = (*operand.access)[axis];
    const bool by_output = map.source != AxisMap::kFixed && map.source != AxisMap::kReduction;
    const Count work = by_output ? extents[map.source] : reduction;
    const auto indices = [&](Count sources) {
      const Count all = indices_needed(map, sources, operand.shape[axis]);
      return map.reduces_blocks ? all / map.block * reduction : all;
    };
    const Count needed = indices(work);
    const Count each = by_output ? indices(1) : needed;
    const bool slides = by_output && map.block == 1 && each > 1;
    elements *= needed;
    reads *= slides ? std::max(needed, work * each) : needed;
    window *= each;
    if (slides) {
      window_width = each;
      window_step = std::clamp<Count>(map.stride / map.divisor, 1, each);
      width = needed;
    }
  }
}

Count OperandFeed::fetched(Count channels, Count bits, Bytes input_buffer) const {
  if (reads == elements) return elements * channels;
  const Count band = to_bits(input_buffer).value() / (window / window_width * channels * bits);
  if (band < window_width) return reads * channels;
  if (band >= width) return elements * channels;
  // Neighbouring bands overlap by all but one step of the window.
  return std::min(reads, scale(elements, band, band - window_width + window_step)) * channels;
}

Count macs_of(const Stage& stage, const Box& outputs, Interval rows) {
  const Contraction& contraction = *stage.op->contraction;
  if (elements(outputs) == 0) return 0;
  const Count all_rows = contraction.reduction * contraction.taps;
  if (macs(*stage.op) == elements(stage.shape) * all_rows) return elements(outputs) * rows.size();

  // A transposed conv has no whole number of MACs for each output. Counting up to each corner of
  // the box and of the rows, with alternating signs, gives shares that add up however it is cut.
  Count total = 0;
  for (unsigned corner = 0; corner < 1U << static_cast<unsigned>(outputs.rank()); ++corner) {
    Count before = contraction.reduction;
    Count sign = 1;
    for (int axis = 0; axis < outputs.rank(); ++axis) {
      const bool near = (corner >> static_cast<unsigned>(axis) & 1U) != 0;
      before *= scale(near ? outputs[axis].begin : outputs[axis].end, contraction.axis_work[axis],
                      stage.shape[axis]);
      sign = near ? -sign : sign;
    }
    total += sign * (scale(before, rows.end, all_rows) - scale(before, rows.begin, all_rows));
  }
  return total;
}

bool filters_whole_channels(const CoreSpec& core, const Stage& stage, const Shape& extents) {
  // The most by which the busiest core's share may exceed an even one.
  constexpr double kUnevenShare = 1.25;
  if (!stage.filters_channels_alike() ||
      !std::equal(extents.begin() + 1, extents.end(), stage.shape.begin() + 1))
    return false;
  if (static_cast<double>(round_up(extents[1], core.count)) >
      kUnevenShare * static_cast<double>(extents[1]))
    return false;
  // What has been overwritten and is still needed lies within the rows that one window spans.
  const Stage::Operand& input = stage.operands[stage.moving];
  const AxisMap& rows = (*input.access)[2];
  Count kept = std::min(rows.last - rows.first + 1, extents[2]);
  for (int axis = 3; axis < extents.rank(); ++axis) kept *= extents[axis];
  return Bits(kept * input.bits) <= to_bits(core.input_buffer);
}

Shape divisible_extents(const Stage& stage, const Shape& extents) {
  Shape divisible = extents;
  for (int axis = 0; axis < extents.rank(); ++axis) {
    if (stage.op->whole_axes[axis]) divisible[axis] = 1;
  }
  return divisible;
}

void add_sum_traffic(const CoreSpec& core, const Stage& stage, const Locality& locality,
                     Count outputs, OperandBits finishing, SumRole role, CoreWork& work) {
  const Bytes sums = to_bytes(Bits(outputs * core.accumulator_bits));
  if (role.in_sram && !role.starts) work.to_core += sums;
  if (role.in_sram && !role.finishes) work.from_core += sums;
  if (role.finishes) {
    work.to_core += to_bytes(finishing.shared);
    work.local_read += to_bytes(finishing.local);
    (locality.result_kind == kSharedSram ? work.from_core : work.local_written) +=
        to_bytes(Bits(outputs * stage.result_bits));
  }
}

CoreWork vector_work(const CoreSpec& core, const Stage& stage, const Locality& locality,
                     const Shape& extents, Count reduction, SumRole role, CoreActions& actions) {
  const Operator& op = *stage.op;
  const Count outputs = elements(extents);
  const Count whole_reduction = op.contraction ? scale(macs(op), outputs, elements(stage.shape))
                                               : whole_blocks(op, extents) * op.vector_operations;
  CoreWork work;
  const Count operations = scale(whole_reduction, reduction, op.reduction_extent) +
                           (role.finishes ? outputs * stage.finishing_operations : 0) +
                           (role.running ? add_running_work(core, stage, extents, role, work) : 0);
  // Even a plain copy passes through the vector lanes.
  work.busy = Cycles(ceil_div(std::max(operations, outputs), core.vector_lanes));
  actions.vector_operations += operations;
  actions.accumulator_accesses += outputs * role.accumulator_accesses();

  for (int i = 0; reduction > 0 && i < stage.reduced_operands; ++i) {
    const Stage::Operand& operand = stage.operands[i];
    const OperandFeed feed(operand, extents, reduction);
    const Bytes fetched =
        to_bytes(Bits(feed.fetched(1, operand.bits, core.input_buffer) * operand.bits));
    (locality.has(i) ? work.local_read : work.to_core) += fetched;
    if (core.input_buffer > Bytes(0)) {
      actions.input_buffer_written += fetched;
      actions.input_buffer_read += to_bytes(Bits(feed.reads * operand.bits));
    }
  }
  add_sum_traffic(core, stage, locality, outputs, finishing_bits(stage, locality, extents), role,
                  work);
  return work;
}

}  // namespace cimsim
