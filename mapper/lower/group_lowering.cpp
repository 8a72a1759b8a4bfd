#include "mapper/lower/group_lowering.h"

#include <algorithm>
#include <limits>

#include "mapper/tiling/group_traffic.h"

namespace cimsim {

namespace {

SumRole role_in(const Tile& tile, const LoopNest& nest, const Stage& stage) {
  SumRole role;
  if (nest.splits_reduction_of(stage)) role = {tile.starts_reduction(), tile.finishes_reduction()};
  role.running = nest.has_key_blocks() && (stage.op->running || stage.follows_running_row);
  role.rescales = role.running && !tile.starts_reduction();
  return role;
}

}  // namespace

GroupLowering::GroupLowering(MachineState& machine, const MappedGroup& mapped, bool prefetch,
                             Cycles overhead)
    : machine_(&machine),
      group_(mapped.graph),
      schedule_(*mapped.schedule),
      nest_(schedule_.nest()) {
  if (nest_.tile_count() > machine.queue.limit()) refuse_long_program(machine.queue.limit());
  Command& launch = machine.queue.add(CommandKind::launch, {machine.cores_free});
  launch.busy = schedule_.costs().arch().launch_overhead + overhead;
  gate_ = launch.id;
  state_ = {mapped.overflows(machine.room),
            prefetch && machine.launch != kNone && overhead == Cycles(0) ? machine.launch : gate_};
  machine.launch = machine.cores_free = gate_;
  for (const int kind : schedule_.kinds()) machine.slots[kind].turn_around();
  machine.sram.set_forecast([this](const Buffer& buffer) { return next_use(buffer); });

  machine.stage_constants(mapped, gate_);
  for (int index = 0; index < group_.stages.count(); ++index) {
    runners_.emplace_back(machine, state_, schedule_, index);
  }
  Tile& first = tiles_.emplace_back(nest_);
  for (int id = 0; id < group_.values.count(); ++id) {
    const GroupValue& value = group_.values[id];
    const bool loaded = value.producer == kNone && schedule_.buffer(id).exists;
    available_.push_back(loaded && machine.network.flow().is_view(value.tensor)
                             ? machine.available(value.tensor, whole(value.shape), gate_)
                             : kNone);
    longest_lag_ = std::max(longest_lag_, schedule_.buffer(id).release_lag);
    if (!value.on_chip) continue;
    if (value.producer != kNone) {
      machine.on_chip[value.tensor] =
          machine.sram.open({.tensor = value.tensor, .span = value.span, .bits = value.bits});
    }
    first.buffers()[id] = machine.on_chip.at(value.tensor);
  }
}

Tile* GroupLowering::tile_at(Count number) {
  if (number < 0 || number >= nest_.tile_count()) return nullptr;
  return &tiles_[static_cast<std::size_t>(number - tiles_.front().number())];
}

void GroupLowering::open_buffers(Tile& tile) {
  for (int id = 0; id < group_.values.count(); ++id) {
    const GroupValue& value = group_.values[id];
    const LoopNest::Extent& extent = nest_.extent(id);
    if (!schedule_.buffer(id).exists || !tile.begins(extent.depth)) continue;
    if (!extent.rolls || tile.restarts(extent.depth)) {
      Buffer buffer = buffer_for(group_, value);
      buffer.first_tile = tile.number();
      if (const std::optional<CorePlace>& local = schedule_.buffer(id).local) {
        buffer.memory = schedule_.costs().chip().core(local->kind).first_core() + local->core;
      }
      tile.buffers()[id] = machine_->sram.open(std::move(buffer));
    }
    if (value.producer == kNone && schedule_.buffer(id).load_stage == 0) load(tile, id);
  }
}

void GroupLowering::load_late(Tile& tile, int stage) {
  for (int id = 0; stage > 0 && id < group_.values.count(); ++id) {
    const BufferSchedule& buffer = schedule_.buffer(id);
    if (buffer.exists && buffer.load_stage == stage && group_.values[id].producer == kNone)
      load(tile, id);
  }
}

void GroupLowering::load(Tile& tile, int id) {
  const GroupValue& value = group_.values[id];
  const Box box = tile.made(id);
  const Region region = clip(value.span, box);
  if (elements(region) == 0) return;
  const Bytes bytes = group_.storage->transfer_bytes(value.tensor, region);
  ByteBudget budget{value.cause, cause_of_rereading(value.cause)};
  if (!tile.repeats(id)) {
    const Count fresh = elements(clip(value.span, tile.fresh(id)));
    budget.fresh = Bytes(scale(bytes.value(), fresh, elements(region)));
    // Tiles of channels within one group of a conv read the same input, which is no halo.
    const int channels = value.axis_of(group_.channel_loop);
    const bool same_channels = channels != kNone && tile.fresh(id)[channels].empty();
    if (budget.repeat_cause == Cause::read_reread && !same_channels)
      budget.repeat_cause = Cause::read_halo;
  }
  budget.repeated = bytes - budget.fresh;
  machine_->sram.load(
      tile.buffers()[id], box, budget,
      available_[id] == kNone ? machine_->available(value.tensor, box, gate_)
                              : machine_->queue.join({gate_, available_[id]}),
      schedule_.double_buffered() && tile.number() > 0 ? Urgency::other_tile : Urgency::now);
}

ByteBudget GroupLowering::weight_budget(const Tile& tile, const Stage& stage) const {
  const GroupValue& matrix = group_.values[stage.operands[stage.stationary].value];
  const Interval reduction = tile.reduction(stage);
  const auto bytes_of = [&](const Box& box) {
    return matrix_bytes(stage, extents(box), reduction);
  };
  const Bytes fresh =
      tile.first_use_of_matrices(stage) ? bytes_of(tile.fresh(stage.result)) : Bytes(0);
  return {matrix.cause, cause_of_rereading(matrix.cause), fresh,
          bytes_of(tile.made(stage.result)) - fresh};
}

std::vector<BufferId> GroupLowering::used_up(Tile& tile, int stage) const {
  std::vector<BufferId> buffers;
  for (int id = 0; state_.overflows && id < group_.values.count(); ++id) {
    const BufferSchedule& buffer = schedule_.buffer(id);
    if (buffer.exists && buffer.transient && buffer.release_stage == stage &&
        group_.values[id].producer != stage) {
      buffers.push_back(tile.buffers()[id]);
    }
  }
  return buffers;
}

CommandId GroupLowering::run_stage(Tile& tile, int index, CommandId after) {
  const Stage& stage = group_.stages[index];

  const std::vector<BufferId> spent = used_up(tile, index);
  const Piece piece{
      .outputs = tile.made(stage.result),
      .fresh = tile.repeats(stage.result) ? Box(stage.shape.rank()) : tile.fresh(stage.result),
      .reduction = tile.reduction(stage),
      .role = role_in(tile, nest_, stage),
      .buffers = &tile.buffers(),
      .used_up = spent,
      .ready = after};
  const bool held = schedule_.stage(index).home == WeightHome::macros;
  if (held && tile.begins(nest_.matrix_depth(stage))) {
    Piece matrices = piece;
    for (int axis = 0; axis < stage.shape.rank(); ++axis) {
      if (!stage.matrix_axes[axis]) matrices.outputs[axis] = {0, 1};
    }
    runners_[index].hold_weights(matrices, weight_budget(tile, stage));
  }
  if (!tile.begins(nest_.stage_depth(stage)) || elements(piece.outputs) == 0) return after;
  const bool rotates = schedule_.stage(index).home == WeightHome::ddr;
  return runners_[index].run(piece,
                             rotates ? std::optional(weight_budget(tile, stage)) : std::nullopt);
}

void GroupLowering::release_buffer(Tile& tile, int id) {
  const GroupValue& value = group_.values[id];
  const BufferSchedule& buffer = schedule_.buffer(id);
  const LoopNest::Extent& extent = nest_.extent(id);
  const bool at_once = buffer.transient && (value.producer == kNone || !nest_.splits_reduction());
  if (!(at_once ? tile.begins(extent.depth) : tile.ends(extent.depth))) return;

  std::optional<Box> part;
  if (extent.rolls && !tile.winds_up(extent.depth)) {
    part = tile_at(tile.number() + 1)->behind(id, extent.depth);
  }
  if (value.stored) {
    machine_->sram.retire(tile.buffers()[id], part, tile.number() + buffer.release_lag);
  } else if (part) {
    machine_->sram.release(tile.buffers()[id], *part);
  } else {
    machine_->sram.close(tile.buffers()[id]);
  }
}

void GroupLowering::release_kept_input(Tile& tile, int id, int stage) {
  const GroupValue& value = group_.values[id];
  if (stage != value.readers.back()) return;
  if (tile.ends(kNone)) {
    machine_->sram.close(tile.buffers()[id]);
    machine_->on_chip.erase(value.tensor);
  } else if (schedule_.moves_with_outer_loop(value) && tile.ends(0)) {
    machine_->sram.release(tile.buffers()[id], tile_at(tile.number() + 1)->behind(id, 0));
  }
}

void GroupLowering::release_used(Tile& tile, int stage) {
  for (int id = 0; id < group_.values.count(); ++id) {
    const GroupValue& value = group_.values[id];
    const int last_user = value.readers.empty() ? value.producer : value.readers.back();
    if (value.dies) release_kept_input(tile, id, stage);
    if (schedule_.buffer(id).exists && last_user == stage) release_buffer(tile, id);
  }
}

// In stages from now. What this group does not read is needed last.
Count GroupLowering::next_use(const Buffer& buffer) const {
  if (buffer.partial_sums) return 0;
  const auto value = std::ranges::find(group_.values, buffer.tensor, &GroupValue::tensor);
  if (value == group_.values.end() || value->readers.empty()) {
    return std::numeric_limits<Count>::max();
  }
  Count soonest = std::numeric_limits<Count>::max();
  for (const int reader : value->readers) {
    const Count step =
        std::max(step_ + (reader < stage_ ? 1 : 0),
                 (value->on_chip ? 0 : buffer.first_tile) + schedule_.stage(reader).lag);
    soonest = std::min(soonest, (step - step_) * group_.stages.count() + reader - stage_);
  }
  return soonest;
}

bool GroupLowering::step() {
  if (step_ == nest_.tile_count() + longest_lag_) {
    finish();
    return false;
  }
  stage_ = 0;
  if (Tile* tile = tile_at(step_)) {
    open_buffers(*tile);
    if (step_ + 1 < nest_.tile_count()) tiles_.push_back(tile->next());
  }
  Dependencies computed{gate_};
  std::map<int, CommandId> latest;  // on each kind of core
  for (; stage_ < group_.stages.count(); ++stage_) {
    Tile* tile = tile_at(step_ - schedule_.stage(stage_).lag);
    if (tile == nullptr) continue;
    load_late(*tile, stage_);
    const int kind = group_.stages[stage_].core_kind;
    CommandId& on_kind = latest.try_emplace(kind, gate_).first->second;
    CommandId after = computed.back();
    // Pieces of an overflowing tile may need any core, so that its stages must take turns.
    if (schedule_.pipelined() && !state_.overflows) after = schedule_.by_kind() ? on_kind : gate_;
    on_kind = computed.emplace_back(run_stage(*tile, stage_, after));
    release_used(*tile, stage_);
  }
  if (computed.size() > 1) {
    machine_->cores_free =
        schedule_.pipelined() ? machine_->queue.join(std::move(computed)) : computed.back();
  }
  gate_ = machine_->queue.join({machine_->cores_free, machine_->sram.release_due(step_)});
  if (++step_ - tiles_.front().number() > longest_lag_ + 1) tiles_.pop_front();
  return true;
}

void GroupLowering::finish() {
  for (int index = 0; index < group_.stages.count(); ++index) {
    const GroupValue& result = group_.values[group_.stages[index].result];
    if (result.stored) machine_->stored.at(result.tensor).close(machine_->queue);
    if (result.on_chip) machine_->sram.consolidate(machine_->on_chip.at(result.tensor));
  }
}

}  // namespace cimsim
