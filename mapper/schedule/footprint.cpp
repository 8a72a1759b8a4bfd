#include "mapper/schedule/footprint.h"

#include <algorithm>
#include <numeric>

namespace cimsim {
namespace {

template <class Parts>
Bits sum(const Parts& parts) {
  return std::accumulate(parts.begin(), parts.end(), Bits(0));
}

}  // namespace

void Footprint::add(Part part, Bits size, int first_stage, int last_stage) {
  if (pipelined_ || (first_stage == 0 && last_stage >= stages_.count() - 1)) {
    throughout_[part] += size;
    return;
  }
  for (int stage = first_stage; stage <= std::min(last_stage, stages_.count() - 1); ++stage) {
    stages_[stage][part] += size;
  }
}

void Footprint::add_buffer(const GroupSchedule& schedule, int id) {
  const GroupValue& value = schedule.group().values[id];
  const BufferSchedule& buffer = schedule.buffer(id);
  const LoopNest::Extent& extent = schedule.nest().extent(id);
  Part part = value.stored ? kOutputs : kIntermediates;
  if (value.producer == kNone) part = value.cause == Cause::read_weight ? kParameters : kInputs;
  if (value.is_matrix) part = kWeights;

  throughout_[part] += Bits(extent.most_made * value.bits * buffer.extra_copies);
  const Bits size(extent.most_present * value.bits);
  if (buffer.transient) {
    add(part, size, std::max(value.producer, 0), buffer.release_stage - (buffer.replaced ? 1 : 0));
  } else {
    throughout_[part] += size;
  }
}

void Footprint::add_kept(const GroupSchedule& schedule) {
  const bool one_tile = schedule.nest().loops().empty();
  bool any_moves = false;
  for (const GroupValue& value : schedule.group().values) {
    if (!value.on_chip || value.warm_in) continue;
    if (schedule.moves_with_outer_loop(value)) {
      any_moves = true;
      continue;
    }
    add(kKept, Bits(elements(value.shape) * value.bits), one_tile ? std::max(value.producer, 0) : 0,
        one_tile && value.dies ? value.readers.back() : stages_.count());
  }
  if (any_moves) throughout_[kKept] += schedule.nest().loops().front()->kept_peak();
}

void Footprint::measure_buffers(const GroupSchedule& schedule) {
  pipelined_ = schedule.pipelined();
  throughout_ = {};
  stages_.assign(schedule.group().stages.size(), {});
  for (int id = 0; id < schedule.group().values.count(); ++id) {
    if (schedule.buffer(id).exists && !schedule.buffer(id).local) add_buffer(schedule, id);
  }
  add_kept(schedule);
}

void Footprint::add_partial_sums(StageTotals& totals) {
  for (int stage = 0; stage < stages_.count(); ++stage) {
    add(kSums, totals.of(stage).sram_sums, stage, stage);
  }
}

int Footprint::fullest_stage() const {
  return static_cast<int>(std::ranges::max_element(stages_, {}, sum<Parts>) - stages_.begin());
}

Bits Footprint::peak() const { return sum(throughout_) + sum(stages_[fullest_stage()]); }

FootprintParts Footprint::parts(Bits bystanders) const {
  Parts parts = stages_[fullest_stage()];
  parts[kKept] += bystanders;
  // Rounding the running total keeps the parts' sum equal to the whole.
  Bits so_far;
  const auto next = [&](Part part) {
    const Bytes before = to_bytes(so_far);
    so_far += parts[part] + throughout_[part];
    return to_bytes(so_far) - before;
  };
  return {next(kInputs), next(kWeights), next(kParameters), next(kIntermediates),
          next(kSums),   next(kOutputs), next(kKept),       to_bytes(so_far)};
}

Bits least_footprint(const LoopNest& nest) {
  const GroupGraph& group = nest.group();
  const auto size = [&](int id) {
    const GroupValue& value = group.values[id];
    return value.origin == GroupValue::Origin::view
               ? Bits(0)
               : Bits(nest.extent(id).most_present * value.bits);
  };
  Bits least;
  for (const Stage& stage : group.stages) {
    Bits need = size(stage.result);
    const bool may_replace = stage.operands[0].value == stage.replaceable;
    if (!may_replace) need += size(stage.operands[0].value);
    least = std::max(least, need);
  }
  return least;
}

}  // namespace cimsim
