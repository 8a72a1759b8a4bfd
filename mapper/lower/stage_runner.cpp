#include "mapper/lower/stage_runner.h"

#include <algorithm>

#include "mapper/schedule/mappability.h"

namespace cimsim {
namespace {

// The largest leading part of `box` that `other` does not reach into.
Box before(const Box& box, const Box& other) {
  if (!overlaps(box, other)) return box;
  Box largest(box.rank());
  for (int axis = 0; axis < box.rank(); ++axis) {
    Box part = box;
    part[axis].end = other[axis].begin;
    if (elements(part) > elements(largest)) largest = part;
  }
  return largest;
}

Need::Use use_of_statistics(const Stage& stage, SumRole role) {
  if (stage.is_contraction()) return Need::Use::read;
  return role.rescales ? Need::Use::update : Need::Use::create;
}

}  // namespace

StageRunner::StageRunner(MachineState& machine, GroupState& state, const GroupSchedule& schedule,
                         int stage)
    : machine_(&machine),
      state_(&state),
      schedule_(&schedule),
      stage_(&schedule.group().stages[stage]),
      how_(&schedule.stage(stage)),
      commands_(machine, schedule, stage) {
  const GroupGraph& group = schedule.group();
  if (const GroupValue& result = group.values[stage_->result]; result.stored)
    stores_ = &(machine.stored[result.tensor] = {});
  if (how_->home == WeightHome::resident) {
    const Placement& placement = how_->placement;
    if (!machine.programmed.insert({stage_->core_kind, placement.first_core, placement.first_slot})
             .second)
      return;
    commands_.write_held_weights(
        {.outputs = whole(stage_->shape), .reduction = {0, stage_->op->reduction_extent}},
        weights_);
  } else if (how_->bypasses_sram) {
    const TensorId matrix = group.values[stage_->operands[stage_->stationary].value].tensor;
    matrix_available_ = machine.available(
        matrix, whole(group.storage->graph().tensor(matrix).shape), state.weights_gate);
  }
}

void StageRunner::hold_weights(const Piece& tile, const ByteBudget& weights) {
  held_ = tile;
  weights_ = weights;
  write_held_weights();
}

void StageRunner::write_held_weights() {
  held_epoch_ = kNone;
  std::vector<Need> needs;
  if (!how_->bypasses_sram) commands_.add_needs(stage_->stationary, held_, needs);
  if (elements(held_.outputs) == 0 || machine_->sram.size(needs) > machine_->sram.capacity())
    return;
  machine_->sram.acquire(needs, kNone);
  Dependencies sources{state_->weights_gate, matrix_available_};
  for (const Need& need : needs) sources.push_back(need.ready);
  held_.weights_ready = machine_->queue.join(std::move(sources));
  machine_->sram.finish(needs, commands_.write_held_weights(held_, weights_));
  held_epoch_ = state_->macro_epoch;
}

StageRunner::Arrangement StageRunner::arrange(const Piece& piece, bool whole_tile, bool held) {
  const LoopNest& nest = schedule_->nest();
  const Shape shape = extents(piece.outputs);
  const bool splits = piece.role.splits(*stage_);
  Arrangement plan;
  if (how_->on_macros()) {
    StageSchedule how = *how_;
    if (how.placement.held && !held)
      how.placement = {.slots = schedule_->free_slots(stage_->core_kind)};
    const Count nominal = whole_tile && nest.splits_reduction_of(*stage_)
                              ? nest.loops().back()->tile()
                              : piece.reduction.size();
    plan.placement = schedule_->costs().placement(*stage_, how, shape, nominal, splits);
    plan.sums_in_sram = plan.placement->sums_in_sram;
  } else {
    const VectorPlacement placement = place_on_vector_units(
        schedule_->costs().chip(), *stage_, shape, how_->placement.vector_cores, splits);
    plan.vector_parts = placement.parts;
    plan.sums_in_sram = placement.sums_in_sram;
  }
  // An accumulator needs the same piece for every part of the reduction, which overflow may not
  // give.
  if (splits && state_->overflows) plan.sums_in_sram = true;

  // The weights come first, so that their writes can wait for them alone.
  if (stage_->is_contraction() && !how_->bypasses_sram && !held) {
    commands_.add_needs(stage_->stationary, piece, plan.needs);
  }
  const int operands = piece.role.finishes ? stage_->operands.count() : stage_->reduced_operands;
  for (int operand = 0; operand < operands; ++operand) {
    if (operand != stage_->stationary) commands_.add_needs(operand, piece, plan.needs);
  }
  if (plan.sums_in_sram) {
    plan.needs.push_back(
        {sums_, piece.outputs, piece.role.starts ? Need::Use::create : Need::Use::update});
  }
  if (piece.role.running) {
    plan.needs.push_back({state_->row_statistics, commands_.statistics_of(piece.outputs),
                          use_of_statistics(*stage_, piece.role)});
  }
  if (piece.role.finishes) {
    const bool in_place = whole_tile && stage_->replaceable != kNone &&
                          schedule_->buffer(stage_->replaceable).replaced;
    plan.needs.push_back({(*piece.buffers)[stage_->result], piece.outputs, Need::Use::create,
                          in_place ? (*piece.buffers)[stage_->replaceable] : kNone});
  }
  return plan;
}

Bits StageRunner::size_of(const Piece& piece, bool held) {
  return machine_->sram.size(arrange(piece, false, held).needs);
}

std::optional<std::pair<Piece, Piece>> StageRunner::halve(const Piece& piece, int axis) const {
  std::pair halves(piece, piece);
  if (axis == kReductionLoop) {
    const Count step = reduction_step(schedule_->costs().chip(), *stage_);
    if (piece.reduction.size() <= step) return std::nullopt;
    halves.first.reduction.end = halves.second.reduction.begin =
        piece.reduction.begin + ceil_div(piece.reduction.size(), 2 * step) * step;
    halves.first.role.finishes = halves.second.role.starts = halves.second.role.rescales = false;
    return halves;
  }
  const Interval range = piece.outputs[axis];
  if (range.size() < 2 || stage_->op->whole_axes[axis]) return std::nullopt;
  Count unit = 1;
  if (const auto& contraction = stage_->op->contraction;
      contraction && axis == contraction->column_axis) {
    const Count group_columns = stage_->shape[axis] / contraction->groups;
    if (range.size() > group_columns) unit = group_columns;
  }
  halves.first.outputs[axis].end = halves.second.outputs[axis].begin =
      range.begin + ceil_div(range.size() / unit, 2) * unit;
  return halves;
}

std::pair<Piece, Piece> StageRunner::best_halves(const Piece& piece, bool held) {
  std::optional<std::pair<Piece, Piece>> best;
  Bits least;
  for (int choice = 0; choice <= piece.outputs.rank(); ++choice) {
    const int axis = choice == piece.outputs.rank() ? kReductionLoop : choice;
    if (held && (axis == kReductionLoop || stage_->matrix_axes[axis])) continue;
    const auto halves = halve(piece, axis);
    if (!halves) continue;
    const Bits size = std::max(size_of(halves->first, held), size_of(halves->second, held));
    if (!best || size < least) {
      best = halves;
      least = size;
    }
  }
  if (!best) refuse_step(*stage_->op, size_of(piece, held), machine_->sram.capacity());
  return *best;
}

// Held weights serve any of the tile's input vectors, but only with all their rows and columns.
bool StageRunner::can_stay_held(const Piece& piece) {
  if (held_epoch_ != state_->macro_epoch && how_->bypasses_sram) write_held_weights();
  if (held_epoch_ != state_->macro_epoch) return false;
  for (int axis = 0; axis < piece.outputs.rank(); ++axis) {
    if (!stage_->matrix_axes[axis] && piece.outputs[axis].size() > 1) return true;
  }
  return size_of(piece, true) <= machine_->sram.capacity();
}

void StageRunner::run_piece(Piece piece, bool whole_tile, bool held) {
  Arrangement arrangement = arrange(piece, whole_tile, held);
  const bool fits = machine_->sram.size(arrangement.needs) <= machine_->sram.capacity();
  if (how_->home == WeightHome::macros && held && (!fits || held_epoch_ != state_->macro_epoch) &&
      !can_stay_held(piece)) {
    ++state_->macro_epoch;
    run_piece(piece, false, false);
  } else if (fits) {
    execute(piece, std::move(arrangement));
  } else {
    const auto [first, second] = best_halves(piece, held);
    pending_.push_back(second);
    run_piece(first, false, held);
    pending_.pop_back();
    run_piece(second, false, held);
  }
}

// Weights go before double-buffered loads, so they must not run ahead of their own tile's input.
bool StageRunner::weights_follow_input() const {
  if (!has_run_ || !schedule_->double_buffered() || !how_->bypasses_sram) return false;
  const GroupValue& input = schedule_->group().values[stage_->operands[stage_->moving].value];
  return input.origin == GroupValue::Origin::outside && !input.on_chip;
}

void StageRunner::execute(Piece piece, Arrangement arrangement) {
  SramAllocator& sram = machine_->sram;
  std::vector<Need>& needs = arrangement.needs;
  sram.acquire(needs, done_);
  std::vector<Need> matrix;
  const bool writes = arrangement.placement && !arrangement.placement->held;
  if (writes && !how_->bypasses_sram) commands_.add_needs(stage_->stationary, piece, matrix);
  Dependencies all{done_};
  Dependencies weights{state_->weights_gate, matrix_available_};
  for (std::size_t i = 0; i < needs.size(); ++i) {
    all.push_back(needs[i].ready);
    if (i < matrix.size() || (i == 0 && weights_follow_input())) weights.push_back(needs[i].ready);
  }
  piece.ready = machine_->queue.join(std::move(all));
  if (writes) piece.weights_ready = machine_->queue.join(std::move(weights));
  piece.role.in_sram = arrangement.sums_in_sram;
  piece.sums = sums_;
  piece.row_statistics = state_->row_statistics;
  piece.may_copy = !state_->overflows;

  done_ = arrangement.placement ? commands_.multiply(piece, *arrangement.placement, weights_)
                                : commands_.compute_on_vector_units(piece, arrangement.vector_parts,
                                                                    how_->placement.first_core);
  sram.finish(needs, done_);
  if (!pending_.empty()) release_spent(piece, needs);
  if (!piece.role.finishes) return;
  if (arrangement.sums_in_sram) sram.release(sums_, piece.outputs);
  if (needs.back().replaces != kNone) sram.release(needs.back().replaces, piece.outputs);
  deliver(piece);
}

// What no later piece reads is given back at once, so that it is never spilled for nothing.
void StageRunner::release_spent(const Piece& piece, const std::vector<Need>& needs) {
  std::vector<std::vector<Need>> later(pending_.size());
  for (std::size_t i = 0; i < later.size(); ++i) {
    for (int operand = 0; operand < stage_->operands.count(); ++operand) {
      commands_.add_needs(operand, pending_[i], later[i]);
    }
  }
  for (const Need& need : needs) {
    if (std::ranges::find(piece.used_up, need.buffer) == piece.used_up.end()) continue;
    Box spent = need.box;
    for (const std::vector<Need>& others : later) {
      const auto other = std::ranges::find(others, need.buffer, &Need::buffer);
      if (other != others.end()) spent = before(spent, other->box);
    }
    if (elements(spent) > 0) machine_->sram.release(need.buffer, spent);
  }
}

void StageRunner::deliver(const Piece& piece) {
  const GroupValue& result = schedule_->group().values[stage_->result];
  const BufferId buffer = (*piece.buffers)[stage_->result];
  const Box fresh = intersect(piece.outputs, piece.fresh);
  if (result.stored && elements(fresh) > 0) {
    stores_->add(
        machine_->queue, fresh,
        machine_->sram.store(buffer, fresh, result_bytes_, done_,
                             schedule_->double_buffered() ? Urgency::other_tile : Urgency::now));
  }
  // A finished result is the first to go when room is short, and is no loss.
  if (state_->overflows && result.readers.empty() && !result.on_chip) {
    machine_->sram.retire(buffer, piece.outputs, SramAllocator::kWhenNeeded);
  }
}

BufferId StageRunner::open_sums() const {
  const GroupValue& result = schedule_->group().values[stage_->result];
  return machine_->sram.open(
      {.tensor = result.tensor,
       .span = result.span,
       .bits = schedule_->costs().chip().core(stage_->core_kind).spec().accumulator_bits,
       .partial_sums = true});
}

CommandId StageRunner::run(const Piece& tile, const std::optional<ByteBudget>& weights) {
  const GroupGraph& group = schedule_->group();
  const GroupValue& result = group.values[stage_->result];
  if (weights) weights_ = *weights;
  if (tile.role.finishes && result.stored && elements(tile.fresh) > 0) {
    result_bytes_ = {result.cause, result.cause,
                     group.storage->transfer_bytes(result.tensor, to_region(tile.fresh))};
  }
  if (tile.role.starts) sums_ = open_sums();
  const bool is_softmax = !stage_->is_contraction();
  if (tile.role.running && is_softmax && !tile.role.rescales) state_->row_statistics = open_sums();
  done_ = tile.ready;
  held_.buffers = tile.buffers;
  run_piece(tile, true, how_->on_macros() && how_->placement.held);
  if (tile.role.finishes) machine_->sram.close(sums_);
  if (tile.role.running && !is_softmax && tile.role.finishes)
    machine_->sram.close(state_->row_statistics);
  has_run_ = true;
  return done_;
}

}  // namespace cimsim
