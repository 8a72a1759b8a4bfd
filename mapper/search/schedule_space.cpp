#include "mapper/search/schedule_space.h"

#include <algorithm>

#include "mapper/search/tile_sizes.h"

namespace cimsim {
namespace {

// How many tiles in a row may gain nothing before a narrow search leaves their family.
constexpr int kPositionPatience = 3;
constexpr int kChannelPatience = 2;
constexpr int kReductionPatience = 1;

template <class T>
void impose_on(T& choice, const std::optional<T>& limit) {
  if (limit) choice = *limit;
}

}  // namespace

void ScheduleLimits::impose(Schedule& schedule) const {
  for (int axis = 0; axis < tile.rank(); ++axis) {
    if (tile[axis] > 0) schedule.tile[axis] = tile[axis];
  }
  impose_on(schedule.reduction_tile, reduction_tile);
  impose_on(schedule.channels_outermost, channels_outermost);
  impose_on(schedule.keep_halos, keep_halos);
  impose_on(schedule.double_buffered, double_buffered);
  impose_on(schedule.pipelined, pipelined);
  if (schedule.pipelined)
    schedule.pipelined = schedule.double_buffered = double_buffered.value_or(true);
  schedule.by_kind = schedule.pipelined && by_kind.value_or(schedule.by_kind);
  impose_on(schedule.uses_local_sram, uses_local_sram);
  for (std::size_t i = 0; i < std::min(weights.size(), schedule.weights.size()); ++i) {
    impose_on(schedule.weights[i], weights[i]);
  }
}

ScheduleSpace::ScheduleSpace(GroupSchedule& scheduled, const ScheduleLimits& limits)
    : scheduled_(&scheduled),
      group_(&scheduled.group()),
      limits_(&limits),
      all_follow_channels_(std::ranges::all_of(group_->stages, [&](const Stage& stage) {
        return group_->values[stage.result].follows(group_->channel_loop);
      })) {
  for (const Stage& stage : group_->stages) {
    if (stage.is_contraction()) contractions_.push_back(&stage);
  }
  has_wide_groups_ = std::ranges::any_of(
      contractions_, [](const Stage* stage) { return stage->has_wide_groups(); });
  schedule_.weights.resize(contractions_.size());
  const Chip& chip = scheduled.costs().chip();
  const bool fixes_channels = limits.tile.rank() > 0 && limits.tile[group_->channel_loop] > 0;
  if (!fixes_channels) channel_tiles_ = channel_tiles(chip, *group_);
  if (!limits.reduction_tile) reduction_tiles_ = reduction_tiles(chip, *group_);
}

// False if finer tiles are not worth trying.
bool ScheduleSpace::try_loops(Showing& shown) {
  if (schedule_.keep_halos != limits_->keep_halos.value_or(schedule_.keep_halos)) return false;
  const bool needs_halos = schedule_.keep_halos && !limits_->keep_halos;
  if (needs_halos && !scheduled_->may_keep_halos(schedule_)) return false;
  scheduled_->set_loops(schedule_);
  const LoopNest& nest = scheduled_->nest();
  if (needs_halos) {
    bool any_rolls = false;
    for (int id = 0; id < group_->values.count(); ++id)
      any_rolls = any_rolls || nest.extent(id).rolls;
    if (!any_rolls) return false;
  }
  const Verdict verdict = visitor_.judge_loops();
  if (verdict == Verdict::explore && scheduled_->loops_are_legal()) try_resources();
  if (visitor_.showing) shown = visitor_.showing();
  shown.is_hopeless = verdict == Verdict::skip_finer;
  return verdict != Verdict::skip_finer;
}

// Splitting the reduction shrinks only the input's tile, unless a mask lets it skip blocks.
bool ScheduleSpace::input_outweighs_result() const {
  const Stage& stage = group_->stages.back();
  const Stage::Operand& input = stage.operands.front();
  return group_->mask ||
         scheduled_->nest().extent(input.value).most_present * input.bits >
             scheduled_->nest().extent(stage.result).most_present * stage.result_bits;
}

bool ScheduleSpace::spans_groups(Count channels) const {
  const Stage& stage = group_->stages.back();
  return stage.is_contraction() && stage.op->contraction->groups > 1 &&
         channels * stage.op->contraction->groups > group_->loop_extents[group_->channel_loop];
}

// False if finer tiles are not worth trying.
bool ScheduleSpace::try_tile(Count channels, bool outermost, Descent& family) {
  schedule_.tile[group_->channel_loop] = channels;
  schedule_.channels_outermost = limits_->channels_outermost.value_or(outermost);
  schedule_.reduction_tile = limits_->reduction_tile.value_or(0);
  Showing whole;
  const bool promising = try_loops(whole);
  Descent reductions = descent(kReductionPatience);
  reductions.add(whole);
  if (promising && !schedule_.keep_halos && !outermost && input_outweighs_result() &&
      !spans_groups(channels)) {
    for (const Count size : reduction_tiles_) {
      schedule_.reduction_tile = size;
      Showing shown;
      const bool goes_on = try_loops(shown);
      reductions.add(shown);
      if (!goes_on || reductions.has_ended()) break;
    }
  }
  whole.add(reductions.best());
  family.add(whole);
  return promising;
}

void ScheduleSpace::try_channel_tiles(const Shape& positions, Descent& family) {
  const int loop = group_->channel_loop;
  Shape others = positions;
  others[loop] = group_->loop_extents[loop];
  const bool splits_positions = others != group_->loop_extents;
  schedule_.tile = positions;
  const bool is_split = positions[loop] < others[loop];
  Descent inner = descent(kChannelPatience);
  const bool promising = try_tile(positions[loop], false, inner);
  // Smaller tiles of a family move no less.
  if (inner.last_was_hopeless()) family.end();
  Descent outer = descent(kChannelPatience);
  if (is_split && splits_positions && !limits_->channels_outermost)
    try_tile(positions[loop], true, outer);
  // A stage that does not follow the channels would be run again for each of their tiles.
  const bool keeps_groups = schedule_.keep_halos && has_wide_groups_;
  if ((promising || keeps_groups) && (!splits_positions || all_follow_channels_)) {
    for (const Count channels : channel_tiles_) {
      if ((!schedule_.keep_halos || keeps_groups) && !inner.has_ended())
        try_tile(channels, false, inner);
      if (splits_positions && !outer.has_ended()) try_tile(channels, true, outer);
    }
  }
  Showing best = inner.best();
  best.add(outer.best());
  if (!family.has_ended()) family.add(best);
}

void ScheduleSpace::for_each(Visitor visitor) {
  visitor_ = std::move(visitor);
  std::vector<Descent> families(2 * kTileFamilies, descent(kPositionPatience));
  for (const PositionTile& positions : position_tiles(*group_, limits_->tile)) {
    for (const bool keep_halos : {true, false}) {
      Descent& family = families[2 * positions.family + (keep_halos ? 1 : 0)];
      schedule_.keep_halos = keep_halos;
      if (!family.has_ended()) try_channel_tiles(positions.shape, family);
    }
  }
}

bool ScheduleSpace::rewrites(const Stage& stage) const {
  return scheduled_->nest().stage_depth(stage) > scheduled_->nest().matrix_depth(stage);
}

// Gives `home` to the contractions that are neither on the vector unit nor `held`.
bool ScheduleSpace::try_homes(bool use_vector, WeightHome home, const std::vector<bool>& held) {
  for (std::size_t i = 0; i < contractions_.size(); ++i) {
    WeightHome& own = schedule_.weights[i] = !held.empty() && held[i] ? WeightHome::macros : home;
    if (use_vector && contractions_.at(i)->can_use_vector_unit) own = WeightHome::vector;
  }
  mark_residents(*group_, schedule_);
  schedule_.pipelined = schedule_.uses_local_sram = false;
  limits_->impose(schedule_);
  const bool holds = std::ranges::count(schedule_.weights, WeightHome::macros) > 0;
  if (holds && !scheduled_->set_stages(schedule_)) return false;

  try_overlap(false, false, false);
  if (scheduled_->nest().tile_count() == 1) return true;
  try_overlap(true, false, false);
  if (home == WeightHome::macros && group_->stages.size() > 1) try_overlap(true, true, false);
  if (scheduled_->kinds().count() > 1) try_overlap(true, true, true);
  return true;
}

void ScheduleSpace::try_overlap(bool double_buffered, bool pipelined, bool by_kind) {
  for (const bool local : {false, true}) {
    if (local && (!scheduled_->has_local_sram() || limits_->uses_local_sram)) return;
    schedule_.double_buffered = double_buffered;
    schedule_.pipelined = pipelined;
    schedule_.by_kind = by_kind;
    schedule_.uses_local_sram = local;
    limits_->impose(schedule_);
    if (!visitor_.wants(schedule_)) return;
    if (scheduled_->set_resources(schedule_)) visitor_.visit(schedule_);
  }
}

// The largest matrices that would be written again and again are held, as far as they fit.
void ScheduleSpace::try_holding_some(bool use_vector) {
  const Chip& chip = scheduled_->costs().chip();
  std::vector<std::pair<Count, int>> sizes;
  for (int i = 0; i < contractions_.count(); ++i) {
    const Stage& stage = *contractions_[i];
    if (!rewrites(stage) || stage.resident != nullptr || (use_vector && stage.can_use_vector_unit))
      continue;
    const MatrixTile tile(chip, stage, scheduled_->held_extents(stage), stage.op->reduction_extent);
    sizes.emplace_back(-tile.blocks(), i);
  }
  std::ranges::sort(sizes);
  List<Count> rooms(chip.cores().size());
  for (const int kind : scheduled_->kinds()) {
    const CoreSpec& core = chip.core(kind).spec();
    rooms[kind] = core.count * (scheduled_->free_slots(kind) - core.macros);
  }
  std::vector<bool> held(contractions_.size());
  std::vector<std::size_t> chosen;
  for (const auto& [negative_blocks, index] : sizes) {
    Count& room = rooms[contractions_[index]->core_kind];
    if (room + negative_blocks < 0) continue;
    room += negative_blocks;
    held[chosen.emplace_back(index)] = true;
  }
  for (; !chosen.empty(); held[chosen.back()] = false, chosen.pop_back()) {
    if (!try_homes(use_vector, WeightHome::sram, held)) continue;
    try_homes(use_vector, WeightHome::ddr, held);
    return;
  }
}

void ScheduleSpace::try_resources() {
  for (const bool use_vector : {false, true}) {
    const auto on_macros = std::ranges::count_if(contractions_, [&](const Stage* stage) {
      return stage->resident == nullptr && (!use_vector || !stage->can_use_vector_unit);
    });
    if (use_vector && std::ranges::none_of(contractions_, &Stage::can_use_vector_unit)) return;
    const bool all_held = try_homes(use_vector, WeightHome::macros);
    if (on_macros == 0) continue;
    try_homes(use_vector, WeightHome::ddr);
    // Packed weights take fewer bytes on their way to the SRAM than column by column.
    const auto gains_from_sram = [&](const Stage* stage) {
      return rewrites(*stage) || stage->operands[stage->stationary].bits % 8 != 0;
    };
    if (std::ranges::none_of(contractions_, gains_from_sram)) continue;
    try_homes(use_vector, WeightHome::sram);
    if (!all_held && on_macros > 1) try_holding_some(use_vector);
  }
}

}  // namespace cimsim
