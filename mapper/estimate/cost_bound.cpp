#include "mapper/estimate/cost_bound.h"

#include <algorithm>
#include <limits>
#include <utility>

#include "mapper/group/key_blocks.h"
#include "mapper/placement/interconnect.h"
#include "mapper/placement/pixel_packing.h"
#include "mapper/tiling/group_traffic.h"

namespace cimsim {

CostBound::CostBound(const GroupSchedule& schedule, const DdrPace& ddr, Bits room)
    : arch_(&schedule.costs().arch()),
      ddr_(&ddr),
      group_(&schedule.group()),
      latency_(command_latency(schedule.costs().chip(), schedule.kinds().front())),
      weight_pace_(1 / (arch_->noc.width * schedule.costs().chip().noc().spokes()).real()),
      overlaps_freely_(schedule.kinds().count() > 1),
      has_local_sram_(schedule.has_local_sram()),
      visible_share_(visible_share(*group_)) {
  CostCache& costs = schedule.costs();
  const bool all_follow_channels = std::ranges::all_of(group_->stages, [&](const Stage& stage) {
    return group_->values[stage.result].follows(group_->channel_loop);
  });
  for (const GroupValue& value : group_->values) {
    if (value.stored) written_ += Bytes(elements(value.shape) * value.bits / 8);
    if (!all_follow_channels && value.is_matrix && !value.on_chip && !value.is_resident)
      homeless_ += Bytes(elements(value.shape) * value.bits / 8);
  }
  homeless_ -= to_bytes(room);
  for (const int kind : schedule.kinds()) homeless_ -= costs.chip().core(kind).array_capacity();
  for (int index = 0; index < group_->stages.count(); ++index) {
    const Stage& stage = group_->stages[index];
    const StageId id = schedule.stage(index).id;
    overlaps_freely_ = overlaps_freely_ || stage.resident != nullptr;
    StageFigures& bound = stages_.emplace_back();
    bound.on_vector_units = costs.lower_bound(stage, id, false);
    if (!stage.is_contraction()) continue;
    bound.on_macros = costs.lower_bound(stage, id, true);
    bound.untiled_time = bound.on_macros.time;
    const Count bits = stage.operands[stage.stationary].bits;
    const Contraction& contraction = *stage.op->contraction;
    const CoreModel& core = costs.chip().core(stage.core_kind);
    if (contraction.column_axis != kNone &&
        elements(contraction.axis_work) == elements(stage.shape) * contraction.taps) {
      bound.block_time =
          core.cycles_per_vector({1, 1, 1, stage.operands[stage.moving].bits, bits}) /
          static_cast<double>(stage.shape[contraction.column_axis] * core.spec().count *
                              core.spec().macros * PixelPacking(core, stage).most_pixels());
    }
    if (bits % 8 != 0) continue;
    const MacroActions writes = core.write_actions({1, 1, 1, 8, bits});
    bound.writing = costs.chip().energy({.core = {.macro = writes}}, Seconds(0), stage.core_kind) /
                    (static_cast<double>(bits) / 8);
  }
}

// In a pipeline with resident weights the other stages have no cores of their own, and the estimate
// lets them overlap on all. Stages on different kinds of core can overlap too.
double CostBound::combined_time(double earlier, double own) const {
  return overlaps_freely_ ? std::max(earlier, own) : earlier + own;
}

GroupCost CostBound::total(Bytes traffic, double time, Joules energy) const {
  const DdrPace& pace = *ddr_;
  const double ddr = std::max(pace.least_memory_pace() * traffic.real(),
                              pace.port_pace() * std::max(traffic - written_, written_).real());
  time = std::max(time + waits_, ddr) + arch_->launch_overhead.real();
  return {traffic, time, energy + pace.cheapest().energy * traffic.real() + pace.upkeep() * time};
}

// A lone stage runs once for each tile, and each part of its matrix takes at least one macro.
void CostBound::count_pieces(const LoopNest& nest) {
  const Stage& stage = group_->stages.front();
  waits_ = static_cast<double>(nest.tile_count()) * latency_;
  if (!stage.is_contraction()) return;
  double parts = 1;
  for (const TiledLoop* loop : nest.loops()) {
    if (loop->loop() == kReductionLoop || loop->loop() == stage.op->contraction->column_axis) {
      parts *= static_cast<double>(loop->tiles());
    }
  }
  StageFigures& bound = stages_.front();
  bound.on_macros.time = std::max(bound.untiled_time, parts * bound.block_time);
}

// Without double buffers, the cores wait for the first stage's loads and for the last one's stores.
double CostBound::unhidden_time() const {
  double loaded = 0;
  for (int id = 0; id < group_->values.count(); ++id) {
    const GroupValue& value = group_->values[id];
    const Stage& first = group_->stages.front();
    const bool may_bypass = first.can_bypass_sram && first.operands[first.stationary].value == id;
    if (value.origin == GroupValue::Origin::outside && !value.on_chip && !value.is_resident &&
        !may_bypass && !value.readers.empty() && value.readers.front() == 0) {
      loaded +=
          static_cast<double>(nest_->extent(id).total_made) * static_cast<double>(value.bits) / 8;
    }
  }
  const GroupValue& result = group_->values[group_->stages.back().result];
  const double stored =
      result.stored ? static_cast<double>(elements(result.shape) * result.bits) / 8 : 0;
  const double buffered = ddr_->buffered_writes() * static_cast<double>(nest_->tile_count());
  return loaded * ddr_->cheapest().time +
         std::max(stored * ddr_->port_pace(), stored * ddr_->least_memory_pace() - buffered);
}

void CostBound::count_weights() {
  if (std::exchange(knows_weights_, true)) return;
  unhidden_ = unhidden_time();
  for (int index = 0; index < stages_.count(); ++index) {
    const Stage& stage = group_->stages[index];
    if (!stage.is_contraction()) continue;
    stages_[index].held = bypassing_bytes(*nest_, stage, true);
    stages_[index].rotating = bypassing_bytes(*nest_, stage, false);
  }
}

// Weights that have no room on chip come again for each tile.
Bytes CostBound::least_refetched() {
  const bool splits_weights = std::ranges::any_of(nest_->loops(), [this](const TiledLoop* loop) {
    return loop->loop() == group_->channel_loop || loop->loop() == kReductionLoop;
  });
  if (homeless_ <= Bytes(0) || splits_weights) return {};
  count_weights();
  Count fewest = std::numeric_limits<Count>::max();
  for (int index = 0; index < stages_.count(); ++index) {
    const Stage& stage = group_->stages[index];
    if (!stage.has_constant_matrix) continue;
    // Any loop that moves over its matrix makes it smaller than it was counted.
    if (nest_->matrix_depth(stage) != kNone) return {};
    fewest = std::min(fewest, stages_[index].rotating.value() / stages_[index].held.value());
  }
  return Bytes(saturating_mul(homeless_.value(), std::max<Count>(fewest - 1, 0)));
}

GroupCost CostBound::set_loops(const LoopNest& nest) {
  nest_ = &nest;
  knows_weights_ = false;
  traffic_ = least_traffic(nest);
  if (stages_.size() == 1) count_pieces(nest);
  double time = 0;
  Joules energy;
  for (int index = 0; index < stages_.count(); ++index) {
    const Stage& stage = group_->stages[index];
    StageFigures& bound = stages_[index];
    // Finer tiles skip more of what a mask hides.
    bound.outputs = group_->mask ? static_cast<double>(elements(stage.shape)) * visible_share_
                                 : static_cast<double>(nest.extent(stage.result).total_made);
    StageBound least = stage.is_contraction() ? bound.on_macros : bound.on_vector_units;
    if (stage.can_use_vector_unit) least = least_of(least, bound.on_vector_units);
    time = combined_time(time, least.time * bound.outputs);
    energy += least.energy * bound.outputs;
  }
  const Bytes visible(static_cast<Count>(traffic_.real() * visible_share_));
  return total(visible + least_refetched(), time, energy);
}

GroupCost CostBound::of(const Schedule& schedule) {
  count_weights();
  Bytes traffic = traffic_;
  double time = 0;
  double writing = 0;
  Joules energy;
  std::size_t contraction = 0;
  for (int index = 0; index < stages_.count(); ++index) {
    const Stage& stage = group_->stages[index];
    StageFigures& bound = stages_[index];
    const WeightHome home =
        stage.is_contraction() ? schedule.weights[contraction++] : WeightHome::vector;

    const StageBound& least = home == WeightHome::vector ? bound.on_vector_units : bound.on_macros;
    energy += least.energy * bound.outputs;
    if (home == WeightHome::sram || home == WeightHome::ddr) {
      const std::optional<int>& warm_in =
          group_->values[stage.operands[stage.stationary].value].warm_in;
      const bool crosses_noc = stage.can_bypass_sram || warm_in == kSharedSram || !has_local_sram_;
      const bool whole_bytes = bound.writing > Joules(0) && crosses_noc;
      if (whole_bytes) writing = combined_time(writing, bound.rotating.real() * weight_pace_);
      energy += bound.writing * bound.rotating.real();
    }
    if (stage.can_bypass_sram && (home == WeightHome::ddr || home == WeightHome::macros)) {
      const Bytes fetched = home == WeightHome::ddr ? bound.rotating : bound.held;
      traffic += std::max(fetched - bound.held, Bytes(0));
    }
    time = combined_time(time, least.time * bound.outputs);
  }
  if (!schedule.double_buffered && !schedule.pipelined) time += unhidden_;
  return total(traffic, std::max(time, writing - waits_), energy);
}

}  // namespace cimsim
