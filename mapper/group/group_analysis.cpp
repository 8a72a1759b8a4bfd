#include "mapper/group/group_analysis.h"

#include <algorithm>
#include <numeric>

#include "mapper/group/key_blocks.h"

namespace cimsim {
namespace {

void add_reader(GroupGraph& group, int id, int stage) {
  GroupValue& value = group.values[id];
  if (!value.readers.empty() && value.readers.back() == stage) return;
  value.readers.push_back(stage);
  if (value.origin != GroupValue::Origin::view) return;
  for (const Link& link : value.sources) add_reader(group, link.value, stage);
}

void find_readers(GroupGraph& group) {
  for (int stage = 0; stage < group.stages.count(); ++stage) {
    for (const Link& link : group.stages[stage].operands) add_reader(group, link.value, stage);
  }
  for (const GroupValue& value : group.values) {
    for (const Link& link : value.sources) ++group.values[link.value].link_count;
  }
}

/// What all of a value's consumers ask of one of its axes.
struct AxisDemand {
  bool seen = false;
  int loop = kNone;
  Interval interval;
  Count phase = 0;
  Count step = 0;

  void add(const AxisMap& map, int map_loop, Interval needed) {
    Count map_step = 1;
    if (map.source != AxisMap::kFixed && map.divisor == 1 && map.block == 1) {
      map_step = map.last > map.first ? std::gcd(map.stride, map.tap_step) : map.stride;
    }
    if (!seen) phase = map.first;
    step = std::gcd(std::gcd(step, map_step), map.first - phase);
    // Consumers that move over the axis with different loops leave it whole.
    loop = !seen || loop == map_loop ? map_loop : kNone;
    interval = hull(interval, needed);
    seen = true;
  }

  Range touched() const {
    const Count gap = std::max<Count>(step, 1);
    const Count start = phase + round_up(interval.begin - phase, gap);
    return {start, std::max<Count>(ceil_div(interval.end - start, gap), 0), gap};
  }
};

void settle(const GroupGraph& group, GroupValue& value, const PerAxis<AxisDemand>& demands) {
  value.loop_axes.fill(kNone);
  const bool is_sink = value.link_count == 0;
  for (int axis = 0; axis < value.shape.rank(); ++axis) {
    const AxisDemand& demand = demands[axis];
    int loop = demand.loop;
    if (is_sink && value.shape.rank() == group.loop_extents.rank()) loop = axis;
    const bool moves = loop == kReductionLoop || (loop != kNone && group.loop_extents[loop] > 1);
    if (moves) value.loop_axes[static_cast<std::size_t>(loop)] = axis;

    if (value.origin == GroupValue::Origin::computed || value.on_chip) {
      value.span.push_back({0, value.shape[axis], 1});
    } else if (value.origin == GroupValue::Origin::view) {
      value.span.push_back({demand.interval.begin, demand.interval.size(), 1});
    } else {
      value.span.push_back(demand.touched());
    }
  }
}

int loop_behind(const GroupGraph& group, const GroupValue& consumer, const AxisMap& map) {
  if (map.source == AxisMap::kFixed) return kNone;
  if (map.source == AxisMap::kReduction) {
    const bool is_last = consumer.producer == group.stages.count() - 1;
    return is_last && group.reduction_extent > 1 ? kReductionLoop : kNone;
  }
  for (int loop = 0; loop < kLoopCount; ++loop) {
    if (consumer.axis_of(loop) == map.source) return loop;
  }
  return kNone;
}

void propagate_demands(GroupGraph& group) {
  List<PerAxis<AxisDemand>> demands;
  demands.reserve(group.values.size());
  for (const GroupValue& value : group.values) demands.emplace_back(value.shape.rank());
  for (int id = group.values.count() - 1; id >= 0; --id) {
    GroupValue& value = group.values[id];
    settle(group, value, demands[id]);
    const Box work = bounds(value.span);
    const Count reduction =
        value.producer == kNone ? 1 : group.stages[value.producer].op->reduction_extent;
    for (const Link& link : value.sources) {
      const Shape& shape = group.values[link.value].shape;
      const Box needed = needed_box(*link.access, shape, work, {0, reduction});
      for (int axis = 0; axis < shape.rank(); ++axis) {
        const AxisMap& map = (*link.access)[axis];
        demands[link.value][axis].add(map, loop_behind(group, value, map), needed[axis]);
      }
    }
  }
}

// An input that is on chip, or has other readers, is there in whole blocks anyway.
void follow_grouped_reduction(GroupGraph& group) {
  const Stage& stage = group.stages.back();
  if (group.reduction_extent == 1 || !stage.is_contraction()) return;
  const Stage::Operand& operand = stage.operands[stage.moving];
  GroupValue& input = group.values[operand.value];
  const int axis = input.axis_of(group.channel_loop);
  if (axis == kNone || !(*operand.access)[axis].reduces_blocks || input.link_count > 1 ||
      input.origin != GroupValue::Origin::outside || input.on_chip)
    return;
  input.loop_axes[kReductionLoop] = axis;
  input.reduced_block = (*operand.access)[axis].block;
}

bool reads_element_by_element(const Stage& stage, const Stage::Operand& operand) {
  if (operand.shape != stage.shape || operand.bits != stage.result_bits) return false;
  for (int axis = 0; axis < stage.shape.rank(); ++axis) {
    const AxisMap& map = (*operand.access)[axis];
    const bool same_index = map.is_identity() && map.source == axis;
    if (!same_index && stage.shape[axis] > 1 && !stage.op->whole_axes[axis]) return false;
  }
  return true;
}

int count_paths(const GroupGraph& group, const List<Link>& links, int target) {
  int paths = 0;
  for (const Link& link : links) {
    const GroupValue& value = group.values[link.value];
    if (link.value == target) ++paths;
    if (value.origin == GroupValue::Origin::view)
      paths += count_paths(group, value.sources, target);
  }
  return paths;
}

int find_replaceable(const GroupGraph& group, int index) {
  const Stage& stage = group.stages[index];
  const GroupValue& result = group.values[stage.result];
  if (result.on_chip) return kNone;
  const auto ends_here = [&](const Stage::Operand& operand) {
    const GroupValue& value = group.values[operand.value];
    return value.origin != GroupValue::Origin::view && !value.on_chip && !value.stored &&
           value.readers.back() == index && value.loop_axes == result.loop_axes &&
           value.span == result.span && count_paths(group, result.sources, operand.value) == 1;
  };
  for (int i = stage.is_contraction() ? stage.reduced_operands : 0; i < stage.operands.count();
       ++i) {
    const Stage::Operand& operand = stage.operands[i];
    if (ends_here(operand) && reads_element_by_element(stage, operand)) return operand.value;
  }
  if (stage.filters_channels_alike() && ends_here(stage.operands[stage.moving]))
    return stage.operands[stage.moving].value;
  return kNone;
}

void describe_contraction(const GroupGraph& group, Stage& stage) {
  const Contraction& contraction = *stage.op->contraction;
  const Stage::Operand& stationary = stage.operands[stage.stationary];
  for (const AxisMap& map : *stationary.access) {
    if (map.source != AxisMap::kFixed && map.source != AxisMap::kReduction) {
      stage.matrix_axes[map.source] = true;
    }
  }
  if (contraction.column_axis != kNone) stage.matrix_axes[contraction.column_axis] = true;
  const GroupValue& matrix = group.values[stationary.value];
  // Blocks of packed activations would not start on bytes.
  stage.can_bypass_sram = matrix.origin == GroupValue::Origin::outside && !matrix.on_chip &&
                          (matrix.is_matrix || (matrix.link_count == 1 && matrix.bits % 8 == 0));
  // A depthwise filter fills little of a macro, and writing an activation may never pay for itself.
  const bool depthwise = contraction.groups > 1 && contraction.reduction == 1;
  stage.can_use_vector_unit = !matrix.is_resident && (depthwise || !matrix.is_matrix);
}

}  // namespace

int channel_axis(const Storage& storage, const Kernel& last) {
  const Operator& op = storage.graph().op(last.main);
  if (op.contraction && op.contraction->column_axis != kNone) return op.contraction->column_axis;
  const int rank = storage.graph().tensor(last.result).shape.rank();
  if (op.channels_last && rank > 1) return 1;
  return storage.memory_order(last.result)[rank - 1];
}

void analyse_group(GroupGraph& group) {
  group.loop_extents = group.stages.back().shape;
  group.channel_loop = channel_axis(*group.storage, *group.stages.back().kernel);
  if (group.stages.size() == 1 && group.stages[0].resident == nullptr)
    group.reduction_extent = group.stages[0].op->reduction_extent;
  find_readers(group);
  allow_key_blocks(group);
  propagate_demands(group);
  follow_grouped_reduction(group);
  find_key_mask(group);

  group.needs_whole = PerAxis<OpId>(group.loop_extents.rank(), kNone);
  for (int index = 0; index < group.stages.count(); ++index) {
    Stage& stage = group.stages[index];
    stage.matrix_axes = PerAxis<bool>(stage.shape.rank(), false);
    if (stage.is_contraction()) describe_contraction(group, stage);
    stage.replaceable = find_replaceable(group, index);
    for (int loop = 0; loop < group.loop_extents.rank(); ++loop) {
      const int axis = group.values[stage.result].axis_of(loop);
      if (axis == kNone || stage.shape[axis] == 1) continue;
      // Resident weights lie where they are, so each tile uses all of them.
      if (stage.op->whole_axes[axis] || (stage.resident != nullptr && stage.matrix_axes[axis])) {
        group.needs_whole[loop] = stage.kernel->main;
      }
    }
  }
}

}  // namespace cimsim
