#include "mapper/schedule/footprint.h"

#include <algorithm>
#include <numeric>

namespace cimsim {

void Footprint::add(Part part, Bits size, int first_stage, int last_stage, When when) {
  last_stage = std::min(last_stage, stage_count_ - 1);
  if (size == Bits(0)) return;
  if (pipelined_ || (first_stage == 0 && last_stage == stage_count_ - 1 && when == When::always)) {
    throughout_[part] += size;
    return;
  }
  const int end = when == When::first_tile ? stage_count_ : moments_.count();
  for (int tile = when == When::later_tiles ? stage_count_ : 0; tile < end; tile += stage_count_) {
    for (int stage = first_stage; stage <= last_stage; ++stage) moments_[tile + stage] += size;
    stays_.push_back({part, tile + first_stage, tile + last_stage, size});
  }
}

void Footprint::add_extra_copies(const GroupSchedule& schedule, int id, Part part) {
  const LoopNest& nest = schedule.nest();
  const GroupValue& value = schedule.group().values[id];
  const Count copies = schedule.buffer(id).extra_copies;
  const bool starts_again = nest.innermost() > 0;
  if (value.producer != kNone && !pipelined_) {
    // They are earlier tiles on their way to DDR, which the very first has none of.
    const bool spares_first = moments_.count() > stage_count_ && !starts_again;
    add(part, Bits(copies * nest.extent(id).most_made * value.bits), 0, stage_count_,
        spares_first ? When::later_tiles : When::always);
    return;
  }
  if (nest.tile_count() == 2 && !pipelined_) {
    // No tile follows the second.
    add(part, Bits(copies * nest.course(id).later_made * value.bits), 0, stage_count_,
        When::first_tile);
    return;
  }
  // They follow the oldest copy, so they are first tiles only where the innermost loop starts
  // again.
  const Count firsts = starts_again ? ceil_div(copies, nest.loops().back()->tiles()) : 0;
  throughout_[part] +=
      Bits((firsts * nest.extent(id).most_made + (copies - firsts) * nest.course(id).later_made) *
           value.bits);
}

void Footprint::add_buffer(const GroupSchedule& schedule, int id) {
  const GroupValue& value = schedule.group().values[id];
  const BufferSchedule& buffer = schedule.buffer(id);
  const LoopNest::Extent& extent = schedule.nest().extent(id);
  Part part = value.stored ? kOutputs : kIntermediates;
  if (value.producer == kNone) part = value.cause == Cause::read_weight ? kParameters : kInputs;
  if (value.is_matrix) part = kWeights;

  if (buffer.extra_copies > 0) add_extra_copies(schedule, id, part);
  const Bits size(extent.most_present * value.bits);
  const int made = value.producer == kNone ? buffer.load_stage : value.producer;
  const int used_up = buffer.release_stage - (buffer.replaced ? 1 : 0);
  const bool varies = moments_.count() > stage_count_ && buffer.extra_copies == 0 &&
                      extent.depth == schedule.nest().innermost();
  if (varies && (buffer.transient || extent.rolls)) {
    const LoopNest::Course course = schedule.nest().course(id);
    const Bits kept(course.kept * value.bits);
    add(part, Bits(course.first_present * value.bits), made, used_up, When::first_tile);
    add(part, Bits(course.later_present * value.bits), made, used_up, When::later_tiles);
    add(part, kept, 0, made - 1, When::later_tiles);
    add(part, kept, used_up + 1, stage_count_);
  } else if (buffer.transient) {
    add(part, size, made, used_up);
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
        one_tile && value.dies ? value.readers.back() : stage_count_);
  }
  if (any_moves) throughout_[kKept] += schedule.nest().kept_peak();
}

void Footprint::measure_buffers(const GroupSchedule& schedule) {
  pipelined_ = schedule.pipelined();
  throughout_ = {};
  stays_.clear();
  stage_count_ = schedule.group().stages.count();
  const bool first_tile_differs =
      !pipelined_ && (schedule.nest().keeps_halos() || schedule.nest().tile_count() == 2);
  moments_.assign(to_index(stage_count_) * (first_tile_differs ? 2 : 1), {});
  for (int id = 0; id < schedule.group().values.count(); ++id) {
    if (schedule.buffer(id).exists && !schedule.buffer(id).local) add_buffer(schedule, id);
  }
  add_kept(schedule);
}

void Footprint::add_partial_sums(StageTotals& totals) {
  for (int stage = 0; stage < stage_count_; ++stage) {
    // From one block of keys to the next, the softmax and the stage after it keep theirs.
    const bool lasts = stage >= stage_count_ - 2 && totals.schedule().nest().has_key_blocks();
    add(kSums, totals.of(stage).sram_sums, lasts ? 0 : stage, lasts ? stage_count_ : stage);
  }
}

Bits Footprint::peak() const {
  return std::accumulate(throughout_.begin(), throughout_.end(), std::ranges::max(moments_));
}

FootprintParts Footprint::parts(Bits bystanders) const {
  const auto fullest = std::ranges::max_element(moments_) - moments_.begin();
  Parts parts{};
  for (const Stay& stay : stays_) {
    if (stay.first <= fullest && fullest <= stay.last) parts[stay.part] += stay.size;
  }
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
  Bits least;
  for (const Stage& stage : group.stages) {
    Bits first;
    Bits later;
    const auto add = [&](int id) {
      const GroupValue& value = group.values[id];
      if (value.origin == GroupValue::Origin::view) return;
      const LoopNest::Course course = nest.course(id);
      first += Bits(course.first_present * value.bits);
      later += Bits(course.later_present * value.bits);
    };
    add(stage.result);
    if (stage.operands[0].value != stage.replaceable) add(stage.operands[0].value);
    least = std::max({least, first, later});
  }
  return least;
}

}  // namespace cimsim
