#include "mapper/schedule/local_buffers.h"

#include <algorithm>

namespace cimsim {
namespace {

std::optional<CorePlace> only_core(const Chip& chip, const Stage& stage,
                                   const Placement& placement) {
  const Count cores = placement.held ? placement.cores() : chip.core(stage.core_kind).spec().count;
  if (cores > 1 || stage.operands.count() > Locality::kMostOperands) return std::nullopt;
  return CorePlace{stage.core_kind, placement.first_core};
}

bool is_read_through_view(const GroupGraph& group, int id) {
  return std::ranges::any_of(group.values, [id](const GroupValue& value) {
    return value.origin == GroupValue::Origin::view &&
           std::ranges::count(value.sources, id, &Link::value) > 0;
  });
}

std::optional<CorePlace> only_reader(const Chip& chip, const GroupGraph& group,
                                     const List<StageSchedule>& stages, int id) {
  const GroupValue& value = group.values[id];
  if (value.producer == kNone || value.stored || value.on_chip || value.readers.empty())
    return std::nullopt;
  const auto core_of = [&](int reader) {
    return only_core(chip, group.stages[reader], stages[reader].placement);
  };
  const std::optional<CorePlace> first = core_of(value.readers.front());
  const bool alone =
      std::ranges::all_of(value.readers, [&](int reader) { return core_of(reader) == first; });
  return first && alone && !is_read_through_view(group, id) ? first : std::nullopt;
}

Bits local_room(const Chip& chip, const GroupGraph& group, int kind) {
  return to_bits(chip.core(kind).spec().local_sram.size) -
         group.assignment->residency.warm_size(kind);
}

}  // namespace

LocalUse place_locally(const Chip& chip, const LoopNest& nest, const List<StageSchedule>& stages,
                       List<BufferSchedule>& buffers) {
  const GroupGraph& group = nest.group();
  LocalUse use;
  for (int id = 0; id < group.values.count(); ++id) {
    const std::optional<CorePlace> reader = only_reader(chip, group, stages, id);
    if (!reader) continue;
    const LoopNest::Extent& extent = nest.extent(id);
    const Bits size((extent.most_present + extent.most_made * buffers[id].extra_copies) *
                    group.values[id].bits);
    if (use[*reader] + size > local_room(chip, group, reader->kind)) continue;
    use[*reader] += size;
    buffers[id].local = reader;
  }
  return use;
}

Locality locality_of(const Chip& chip, const GroupGraph& group, const Stage& stage,
                     const Placement& placement, const List<BufferSchedule>& buffers,
                     const LocalUse* use) {
  Locality locality;
  for (int operand = 0; operand < std::min(stage.operands.count(), Locality::kMostOperands);
       ++operand) {
    const int id = stage.operands[operand].value;
    if (buffers[id].local || group.values[id].warm_in.value_or(kSharedSram) != kSharedSram)
      locality.add(operand);
  }
  if (const std::optional<CorePlace>& reader = buffers[stage.result].local) {
    locality.result_kind = reader->kind;
    locality.result_hops =
        chip.noc().hops_between(chip.core(stage.core_kind).first_core() + placement.first_core,
                                chip.core(reader->kind).first_core() + reader->core);
  }
  if (use == nullptr || !stage.is_contraction() || locality.has(stage.moving) ||
      group.values[stage.operands[stage.moving].value].origin == GroupValue::Origin::view) {
    return locality;
  }
  Bits fullest;
  for (const auto& [core, size] : *use) {
    if (core.kind == stage.core_kind) fullest = std::max(fullest, size);
  }
  locality.copy_room = Bytes((local_room(chip, group, stage.core_kind) - fullest).value() / 8);
  return locality;
}

}  // namespace cimsim
