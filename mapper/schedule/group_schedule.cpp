#include "mapper/schedule/group_schedule.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"

namespace cimsim {
namespace {

bool splits_sample(const LoopNest& nest, const Stage& stage) {
  return std::ranges::any_of(nest.loops(), [&](const TiledLoop* loop) {
    return nest.group().values[stage.result].axis_of(loop->loop()) > 0;
  });
}

}  // namespace

GroupSchedule::GroupSchedule(CostCache& costs, const GroupGraph& group, TilingCache* tilings)
    : costs_(&costs),
      nest_(group, tilings),
      held_slots_(costs.chip().cores().size()),
      buffers_(group.values.size()) {
  stages_.reserve(group.stages.size());
  for (const Stage& stage : group.stages) {
    stages_.push_back({.id = costs.id_of(stage)});
    if (std::ranges::count(kinds_, stage.core_kind) > 0) continue;
    kinds_.push_back(stage.core_kind);
    has_local_sram_ =
        has_local_sram_ || costs.chip().core(stage.core_kind).spec().local_sram.size > Bytes(0);
  }
}

bool GroupSchedule::set(const Schedule& schedule) {
  set_loops(schedule);
  return loops_are_legal() && set_resources(schedule);
}

void GroupSchedule::require(const Schedule& schedule) {
  if (set(schedule)) return;
  const Graph& graph = group().storage->graph();
  if (const OpId obstacle = nest_.obstacle(); obstacle != kNone) {
    throw InputError(fmt::format(
        "the tile {} splits an axis, or a group of channels, that {} needs whole; leave that "
        "axis untiled, or end the group before that operator",
        to_string(schedule.tile), excerpt(graph.op(obstacle).name)));
  }
  if (nest_.reduces_several_blocks()) {
    throw InputError(
        fmt::format("the tile {} spans several groups of channels, so it cannot split the "
                    "reduction; leave that whole, or "
                    "keep the tile within one group",
                    to_string(schedule.tile)));
  }
  if (const int value = recomputed_kept_value(); value != kNone) {
    throw InputError(fmt::format(
        "{} cannot stay on chip, because the tile {} computes parts of it twice; keep the halos, "
        "or let it go to DDR",
        excerpt(graph.tensor(group().values[value].tensor).name), to_string(schedule.tile)));
  }
  if (pipelined_ && !by_kind_ && rotates_weights_) {
    throw InputError(
        "a pipeline must hold all its weights, and cannot take them from sram or ddr; if they do "
        "not fit in the macros, on cores of their own, use cores: shared");
  }
  if (nest_.splits_reduction()) {
    throw InputError(
        "weights cannot be held, nor stages pipelined, where the tile splits the reduction; leave "
        "it whole, or let the weights come from sram or ddr");
  }
  throw InputError(kWeightsDoNotFit);
}

void GroupSchedule::set_loops(const Schedule& schedule) {
  nest_.set(schedule);
  holding_key_.matrix_loops.clear();
  for (const TiledLoop* loop : nest_.loops()) {
    if (std::ranges::any_of(group().stages,
                            [&](const Stage& stage) { return nest_.moves_matrix(stage, *loop); })) {
      holding_key_.matrix_loops.push_back(loop);
    }
  }
}

Count GroupSchedule::free_slots(int kind) const {
  return costs_->chip().core(kind).slots() - group().assignment->residency.reserved_on(kind).slots;
}

bool GroupSchedule::set_stages(const Schedule& schedule) {
  pipelined_ = schedule.pipelined;
  by_kind_ = pipelined_ && schedule.by_kind;
  uses_local_sram_ = schedule.uses_local_sram && has_local_sram_;
  double_buffered_ = schedule.double_buffered || pipelined_;
  rotates_weights_ = false;
  if (pipelined_ && nest_.has_key_blocks()) return false;
  std::size_t contraction = 0;
  int lag = double_buffered_ ? 1 : 0;
  for (int index = 0; index < stages_.count(); ++index) {
    const Stage& stage = group().stages[index];
    if (pipelined_ && index > 0 &&
        (!by_kind_ || stage.core_kind != group().stages[index - 1].core_kind))
      ++lag;
    StageSchedule& how = stages_[index] = {.id = stages_[index].id, .lag = lag};
    how.placement.vector_cores = costs_->chip().core(stage.core_kind).spec().count;
    if (!stage.is_contraction()) continue;
    how.home = schedule.weights.at(contraction++);
    if ((how.home == WeightHome::resident) != (stage.resident != nullptr)) return false;
    // An operand that is in the SRAM anyway comes from there.
    if (how.home == WeightHome::ddr && !stage.can_bypass_sram) how.home = WeightHome::sram;
    how.bypasses_sram = stage.can_bypass_sram && how.on_macros() && how.home != WeightHome::sram;
  }
  return std::ranges::all_of(kinds_, [this](int kind) { return place_stages(kind); });
}

bool GroupSchedule::set_resources(const Schedule& schedule) {
  if (!set_stages(schedule)) return false;
  schedule_buffers(false);
  return true;
}

void GroupSchedule::set_least_buffers(bool double_buffered) {
  pipelined_ = by_kind_ = uses_local_sram_ = false;
  double_buffered_ = double_buffered;
  for (int index = 0; index < stages_.count(); ++index) {
    stages_[index].lag = double_buffered ? 1 : 0;
    stages_[index].bypasses_sram = group().stages[index].can_bypass_sram;
  }
  schedule_buffers(true);
}

void GroupSchedule::schedule_buffers(bool any_home) {
  for (int id = 0; id < buffers_.count(); ++id) schedule_buffer(id);
  if (has_local_sram_) use_local_sram();
  bool filters_in_place = false;
  for (int index = 0; index < stages_.count(); ++index) {
    const Stage& stage = group().stages[index];
    if (stages_[index].bypasses_sram) buffers_[stage.operands[stage.stationary].value] = {};
    if (!can_replace(index, any_home)) continue;
    buffers_[stage.replaceable].replaced = true;
    filters_in_place = filters_in_place || stage.replaces_moving_operand();
  }
  // One whole image may then fill the SRAM, so what a later stage reads waits for room.
  if (!filters_in_place || nest_.tile_count() > 1 || (double_buffered_ && !any_home)) return;
  for (int id = 0; id < buffers_.count(); ++id) {
    const GroupValue& value = group().values[id];
    if (!value.readers.empty()) buffers_[id].load_stage = value.readers.front();
  }
}

void GroupSchedule::use_local_sram() {
  const Chip& chip = costs_->chip();
  local_use_ = uses_local_sram_ ? place_locally(chip, nest_, stages_, buffers_) : LocalUse{};
  for (int index = 0; index < stages_.count(); ++index) {
    stages_[index].locality =
        locality_of(chip, group(), group().stages[index], stages_[index].placement, buffers_,
                    uses_local_sram_ ? &local_use_ : nullptr);
  }
}

Shape GroupSchedule::held_extents(const Stage& stage) const {
  Shape extents = nest_.largest(stage.result);
  for (int axis = 0; axis < extents.rank(); ++axis) {
    if (!stage.matrix_axes[axis]) extents[axis] = stage.shape[axis];
  }
  return extents;
}

// A result can stay out of the shared SRAM only if its reader has a single core.
CoreUse GroupSchedule::core_use() const {
  if (!pipelined_ || by_kind_) return CoreUse::shared;
  return uses_local_sram_ ? CoreUse::fewest : CoreUse::own;
}

const std::optional<Holding>& GroupSchedule::holding(int kind, bool rotates) {
  using Use = HoldingKey::Use;
  holding_key_.kind = kind;
  holding_key_.use = core_use();
  holding_key_.rotates = rotates;
  holding_key_.uses.clear();
  for (const StageSchedule& how : stages_) {
    const Use on_macros = how.home == WeightHome::macros ? Use::holds_macros : Use::passes_macros;
    holding_key_.uses.push_back(how.on_macros() ? on_macros : Use::vector_units);
  }
  return holdings_.get(holding_key_, [&] { return find_holding(kind, rotates); });
}

std::optional<Holding> GroupSchedule::find_holding(int kind, bool rotates) const {
  List<SlotRequest> requests;
  List<StageId> ids;
  for (int index = 0; index < stages_.count(); ++index) {
    const Stage& stage = group().stages[index];
    if (stage.core_kind != kind) continue;
    if (stages_[index].home == WeightHome::macros || core_use() != CoreUse::shared) {
      requests.push_back({&stage, held_extents(stage), stages_[index].on_macros()});
      ids.push_back(stages_[index].id);
    }
  }
  // Rotating weights need one set of slots to pass through.
  const Count ring = std::min(costs_->chip().core(kind).spec().macros, free_slots(kind));
  return costs_->holding(requests, ids, free_slots(kind) - (rotates ? ring : 0), core_use());
}

bool GroupSchedule::place_stages(int kind) {
  const Count slots = free_slots(kind);
  bool rotates = false;
  bool holds = false;
  bool has_residents = false;
  const Interval apart = group().assignment->residency.reserved_on(kind).vector_cores;
  for (int index = 0; index < stages_.count(); ++index) {
    if (group().stages[index].core_kind != kind) continue;
    StageSchedule& how = stages_[index];
    holds = holds || how.home == WeightHome::macros;
    rotates = rotates || how.home == WeightHome::sram || how.home == WeightHome::ddr;
    has_residents = has_residents || how.home == WeightHome::resident;
    how.placement.slots = slots;
    if (!how.on_macros() && !apart.empty()) {
      how.placement.first_core = apart.begin;
      how.placement.vector_cores = apart.size();
    }
    if (how.home == WeightHome::resident) how.placement = *group().stages[index].resident;
  }
  rotates_weights_ = rotates_weights_ || rotates;
  held_slots_[kind] = 0;
  if (rotates && slots == 0) return false;
  const bool own_cores = core_use() != CoreUse::shared;
  if (own_cores && has_residents) {
    return !holds && !rotates && group().assignment->residency.reserved_on(kind).own_cores;
  }
  if (!holds && !own_cores) return true;
  if ((own_cores && rotates) || nest_.splits_reduction()) return false;

  const std::optional<Holding>& holding = this->holding(kind, rotates);
  if (!holding) return false;
  adopt(kind, *holding);
  return true;
}

void GroupSchedule::adopt(int kind, const Holding& holding) {
  const bool own_cores = core_use() != CoreUse::shared;
  held_slots_[kind] = holding.slots;
  int request = 0;
  for (int index = 0; index < stages_.count(); ++index) {
    if (group().stages[index].core_kind != kind) continue;
    StageSchedule& how = stages_[index];
    if (how.home == WeightHome::macros || own_cores) {
      how.placement = holding.placements[request++];
    } else if (how.on_macros() && how.home != WeightHome::resident) {
      how.placement.first_slot = holding.slots;
      how.placement.slots -= holding.slots;
    }
  }
}

void GroupSchedule::schedule_buffer(int id) {
  const GroupValue& value = group().values[id];
  const LoopNest::Extent& extent = nest_.extent(id);
  BufferSchedule& buffer = buffers_[id] = {};
  if (value.origin == GroupValue::Origin::view) return;
  buffer.exists = !value.on_chip;
  buffer.transient = !extent.rolls && std::ranges::all_of(value.readers, [&](int reader) {
    return nest_.stage_depth(group().stages[reader]) == extent.depth;
  });
  const int made_lag = value.producer == kNone ? 0 : stages_[value.producer].lag;
  buffer.release_stage = value.readers.empty() ? value.producer : value.readers.back();
  buffer.release_lag = stages_[buffer.release_stage].lag;
  if (value.stored) {
    buffer.release_lag = std::max(buffer.release_lag, made_lag + (double_buffered_ ? 1 : 0));
    buffer.release_stage = stages_.count();
  }
  buffer.extra_copies =
      static_cast<int>(std::min<Count>(buffer.release_lag - made_lag, extent.instances - 1));
}

bool GroupSchedule::can_replace(int index, bool any_home) const {
  const Stage& stage = group().stages[index];
  if (stage.replaceable == kNone || pipelined_ || nest_.splits_reduction_of(stage)) return false;
  const LoopNest::Extent& operand = nest_.extent(stage.replaceable);
  const LoopNest::Extent& result = nest_.extent(stage.result);
  if (stage.replaces_moving_operand() &&
      ((!any_home && stages_[index].on_macros()) ||
       !filters_whole_channels(costs_->chip().core(stage.core_kind).spec(), stage,
                               nest_.largest(stage.result)) ||
       splits_sample(nest_, stage)))
    return false;
  // The operand covers the result in every tile, so equal totals mean equal regions.
  return buffers_[stage.replaceable].transient && !result.rolls &&
         buffers_[stage.replaceable].local == buffers_[stage.result].local &&
         operand.total_made == result.total_made;
}

int GroupSchedule::recomputed_kept_value() const {
  for (const Stage& stage : group().stages) {
    if (group().values[stage.result].on_chip &&
        nest_.extent(stage.result).total_made != elements(stage.shape)) {
      return stage.result;
    }
  }
  return kNone;
}

bool GroupSchedule::moves_with_outer_loop(const GroupValue& value) const {
  return value.on_chip && (value.dies || value.producer != kNone) && !pipelined_ &&
         !nest_.loops().empty() && value.follows(nest_.loops().front()->loop());
}

void mark_residents(const GroupGraph& group, Schedule& schedule) {
  auto home = schedule.weights.begin();
  for (const Stage& stage : group.stages) {
    if (!stage.is_contraction()) continue;
    if (stage.resident != nullptr) *home = WeightHome::resident;
    ++home;
  }
}

}  // namespace cimsim
