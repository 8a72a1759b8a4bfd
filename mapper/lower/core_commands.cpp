#include "mapper/lower/core_commands.h"

#include <algorithm>

namespace cimsim {
namespace {

// All of a command's local operands lie in one core. Padding is read like data, from its own.
LocalAccess local_reads(const Command& command, Bytes bytes) {
  if (bytes == Bytes(0)) return {};
  for (const SramRegion& operand : command.operands) {
    if (operand.memory != kSharedSram) return {operand.memory, bytes};
  }
  return {command.slots.first_core, bytes};
}

}  // namespace

CoreCommands::CoreCommands(MachineState& machine, const GroupSchedule& schedule, int stage)
    : machine_(&machine),
      group_(&schedule.group()),
      chip_(&schedule.costs().chip()),
      stage_(&group_->stages[stage]),
      how_(&schedule.stage(stage)),
      core_(&chip_->core(stage_->core_kind)),
      slots_(&machine.slots[stage_->core_kind]) {}

void CoreCommands::add_needs(int operand, const Piece& piece, std::vector<Need>& needs) const {
  add_needs(operand, piece.outputs, piece.reduction, piece, needs);
}

void CoreCommands::add_needs(int operand, const Box& work, Interval reduction, const Piece& piece,
                             std::vector<Need>& needs) const {
  const Stage::Operand& link = stage_->operands[operand];
  add_value_needs(*group_, link.value, needed_box(*link.access, link.shape, work, reduction),
                  *piece.buffers, needs);
}

Box CoreCommands::statistics_of(const Box& outputs) const {
  const Stage::Operand& rows = stage_->operands[0];
  if (stage_->is_contraction())
    return needed_box(*rows.access, rows.shape, outputs, {0, kRowStatistics});
  Box box = outputs;
  box[stage_->op->running->axis] = {0, kRowStatistics};
  return box;
}

std::vector<SramRegion> CoreCommands::operands(int first, int end, const Piece& piece,
                                               const Box& outputs, Interval reduction) {
  scratch_.clear();
  for (int i = first; i < end; ++i) {
    add_needs(i, outputs, reduction, piece, scratch_);
  }
  std::vector<SramRegion> regions;
  regions.reserve(scratch_.size());
  for (const Need& need : scratch_) {
    regions.push_back(machine_->sram.buffer(need.buffer).region(need.box));
  }
  return regions;
}

MatrixTile CoreCommands::tile_of(const Piece& piece, const Placement& placement) const {
  return MatrixTile(*chip_, *stage_, extents(piece.outputs), piece.reduction.size(), how_->locality)
      .with_pixels(placement.pixels);
}

Box CoreCommands::panel_box(const Box& outputs, const Panel& panel) const {
  const int column_axis = stage_->op->contraction->column_axis;
  Count matrix = panel.matrix;
  Box box = outputs;
  for (int axis = box.rank() - 1; axis >= 0; --axis) {
    const Count begin = outputs[axis].begin;
    if (axis == column_axis) {
      box[axis] = {begin + panel.columns.begin, begin + panel.columns.end};
    } else if (stage_->matrix_axes[axis]) {
      const Count index = begin + matrix % outputs[axis].size();
      matrix /= outputs[axis].size();
      box[axis] = {index, index + 1};
    }
  }
  return box;
}

template <class Visit>
void CoreCommands::for_each_job(const MatrixTile& tile, const Placement& placement,
                                const Piece& piece, const Visit& visit) {
  const Count first_row = matrix_rows(*stage_, piece.reduction).begin;
  Count first_slot = 0;
  MacroJobs(tile, placement, piece.role).for_each([&](const JobSite& site) {
    // Jobs that run side by side use the same slots, each on its own cores.
    if (site.team == 0) {
      first_slot = placement.held ? placement.first_slot + site.round * placement.job_slots()
                                  : slots_->next_in_ring(placement.first_slot,
                                                         ring_slots(core_->spec(), placement));
    }
    const MacroJob& job = site.job;
    const Count slots = tile.blocks(job.strips, job.rows) * job.copies;
    visit(PlacedJob{job,
                    {panel_box(piece.outputs, site.panel),
                     {first_row + site.rows.begin, first_row + site.rows.end}},
                    {core_->first_core() + site.first_core, placement.vector_cores,
                     placement.resident ? Interval{first_slot, first_slot + slots}
                                        : slots_->locate(first_slot, slots),
                     job.copies, placement.pixels}});
  });
}

Interval CoreCommands::reduction_of(Interval rows) const {
  const Count rows_per_index = matrix_rows(*stage_, {0, 1}).end;
  return {rows.begin / rows_per_index, ceil_div(rows.end, rows_per_index)};
}

// Weights are laid out ahead of time in the order of use, so a piece's blocks follow each other.
Count CoreCommands::matrix_address(const Piece& piece) const {
  const GroupValue& matrix = group_->values[stage_->operands[stage_->stationary].value];
  Count columns_before = 0;
  Count columns = 1;
  for (int axis = 0; axis < piece.outputs.rank(); ++axis) {
    if (!stage_->matrix_axes[axis]) continue;
    columns_before = columns_before * stage_->shape[axis] + piece.outputs[axis].begin * columns;
    columns *= piece.outputs[axis].size();
  }
  const auto column = [&](Count reduction) {
    return column_bytes(matrix_rows(*stage_, {0, reduction}), matrix.bits).value();
  };
  return group_->storage->address(matrix.tensor) +
         columns_before * column(stage_->op->reduction_extent) +
         columns * column(piece.reduction.begin);
}

Transfer CoreCommands::weight_transfer(const PlacedJob& placed) {
  const Stage::Operand& operand = stage_->operands[stage_->stationary];
  const GroupValue& matrix = group_->values[operand.value];
  Transfer transfer{.tensor = matrix.tensor};
  if (matrix.is_matrix) {
    const Bytes bytes = column_bytes(placed.block.rows, matrix.bits) * placed.job.columns;
    transfer.runs.push_back({next_address_, bytes});
    next_address_ += bytes.value();
  } else {
    const Box box = needed_box(*operand.access, matrix.shape, placed.block.outputs,
                               reduction_of(placed.block.rows));
    group_->storage->append_runs(matrix.tensor, to_region(box), transfer.runs);
  }
  return transfer;
}

CommandId CoreCommands::write(const MatrixTile& tile, const PlacedJob& placed, const Piece& piece,
                              ByteBudget& budget) {
  Dependencies after{piece.weights_ready};
  slots_->add_last_users(placed.slots, after);
  Command& command = machine_->queue.add(CommandKind::write_weights, std::move(after));
  command.kernel = stage_->kernel;
  command.block = placed.block;
  command.slots = placed.slots;
  slots_->record_write(placed.slots, command.id);
  command.busy = tile.write_time(placed.job);
  command.actions.macro.cell_writes =
      tile.write_actions(placed.job).cell_writes * placed.slots.cores;
  command.array_write_bytes =
      tile.array_bytes(placed.job) * (placed.slots.cores * placed.job.copies * tile.pixels());
  if (how_->home == WeightHome::resident) {
    command.transfer = weight_transfer(placed);
    command.become_preload();
  } else if (how_->bypasses_sram) {
    command.transfer = weight_transfer(placed);
    budget.charge(*command.transfer);
  } else {
    command.operands = operands(stage_->stationary, stage_->stationary + 1, piece,
                                placed.block.outputs, reduction_of(placed.block.rows));
    if (how_->locality.has(stage_->stationary)) {
      command.local_read = local_reads(command, tile.weight_bytes(placed.job));
    } else {
      command.to_core = tile.weight_bytes(placed.job);
    }
  }
  return command.id;
}

CommandId CoreCommands::write_held_weights(const Piece& piece, ByteBudget& budget) {
  const MatrixTile tile = tile_of(piece, how_->placement);
  next_address_ = matrix_address(piece);
  Dependencies writes;
  for_each_job(tile, how_->placement, piece, [&](const PlacedJob& placed) {
    writes.push_back(write(tile, placed, piece, budget));
  });
  return machine_->queue.join(std::move(writes));
}

void CoreCommands::describe(Command& command, const Piece& piece, const MatrixBlock& block,
                            SumRole role, const CoreWork& work, BufferId input) {
  const bool on_macros = command.kind == CommandKind::multiply;
  command.kernel = stage_->kernel;
  command.block = block;
  command.busy = work.busy;
  command.array_busy = work.array_busy;
  command.to_core = work.to_core;
  command.from_core = work.from_core;

  const Interval reduction = on_macros ? reduction_of(block.rows) : block.rows;
  if (!reduction.empty()) {
    command.operands =
        operands(0, on_macros ? 1 : stage_->reduced_operands, piece, block.outputs, reduction);
  }
  if (input != kNone) {
    for (SramRegion& part : command.operands) {
      part.buffer = input;
      part.memory = command.slots.first_core;
    }
  }
  if (role.finishes) {
    const std::vector<SramRegion> finishing = operands(
        stage_->reduced_operands, stage_->operands.count(), piece, block.outputs, piece.reduction);
    command.operands.insert(command.operands.end(), finishing.begin(), finishing.end());
    command.target = machine_->sram.buffer((*piece.buffers)[stage_->result]).region(block.outputs);
    if (work.local_written > Bytes(0))
      command.local_write = {command.target->memory, work.local_written};
  }
  if (role.running) {
    command.operands.push_back(
        machine_->sram.buffer(piece.row_statistics).region(statistics_of(block.outputs)));
    command.rescales = role.rescales;
  }
  command.local_read = local_reads(command, work.local_read);
  if (!role.starts || !role.finishes) {
    command.sum_place = role.in_sram ? SumPlace::sram : SumPlace::accumulator;
    if (role.in_sram) command.sums = machine_->sram.buffer(piece.sums).region(block.outputs);
  }
  if (stage_->is_contraction()) {
    const Interval rows = on_macros ? block.rows : matrix_rows(*stage_, block.rows);
    const Count skip = on_macros && command.slots.pixels == 1
                           ? rows_per_cell_row(core_->macro(), stage_->op->contraction->sparsity,
                                               stage_->weight_bits)
                           : 1;
    command.macs = macs_of(*stage_, block.outputs, rows) / skip;
    command.recomputed_macs =
        command.macs - macs_of(*stage_, intersect(block.outputs, piece.fresh), rows) / skip;
  }
}

// Returns the copy of each core that has jobs, or none at all. `latest` then has their commands.
std::vector<BufferId> CoreCommands::copy_inputs(const MatrixTile& tile, const Placement& placement,
                                                const Piece& piece, Dependencies& latest) {
  if (!piece.may_copy || input_copy(tile, placement) == Bytes(0)) return {};
  SramAllocator& sram = machine_->sram;
  const Shape parts = split_evenly(tile.positions(), placement.vector_cores);
  const Count first_core = core_->first_core() + placement.first_core;
  std::vector<std::pair<Count, Need>> wanted;
  for (Count part = 0; part < elements(parts); ++part) {
    std::vector<Need> needs;
    add_needs(stage_->moving, part_of(piece.outputs, parts, part), piece.reduction, piece, needs);
    for (Count team = 0; !needs.empty() && team < MacroJobs(tile, placement, {}).teams(0); ++team) {
      const Count core = team * placement.vector_cores + part;
      const Need& need = wanted.emplace_back(core, needs.front()).second;
      // A strided input has elements between those that are read, which take room too.
      if (sram.buffer(need.buffer).size(need.box) > sram.local_room(first_core + core)) return {};
    }
  }
  std::vector<BufferId> copies(latest.size(), kNone);
  for (const auto& [core, need] : wanted) {
    const Command& command = sram.copy(need, first_core + core, piece.ready);
    copies[to_index(core)] = command.target->buffer;
    latest[to_index(core)] = command.id;
  }
  return copies;
}

CommandId CoreCommands::multiply(const Piece& piece, const Placement& placement,
                                 ByteBudget& budget) {
  MatrixTile tile = tile_of(piece, placement);
  Dependencies latest(to_index(placement.cores()), piece.ready);
  const std::vector<BufferId> copies = copy_inputs(tile, placement, piece, latest);
  if (!copies.empty()) tile = tile.with_local_input();
  const Shape parts = split_evenly(tile.positions(), placement.vector_cores);
  std::vector<VectorShare> shares;
  shares.reserve(static_cast<std::size_t>(elements(parts)));
  for (Count part = 0; part < elements(parts); ++part) {
    shares.push_back(tile.share(extents(part_of(whole(tile.positions()), parts, part))));
  }
  if (!placement.held) next_address_ = matrix_address(piece);

  for_each_job(tile, placement, piece, [&](const PlacedJob& placed) {
    if (!placement.held) write(tile, placed, piece, budget);
    for (Count part = 0; part < elements(parts); ++part) {
      MacroSlots own = placed.slots;
      own.first_core += part;
      own.cores = 1;
      const std::size_t core =
          to_index(own.first_core - core_->first_core() - placement.first_core);
      CommandId& previous = latest[core];
      Command& command =
          machine_->queue.add(CommandKind::multiply, {previous, slots_->writer(own)});
      const VectorShare& share = shares[static_cast<std::size_t>(part)];
      command.slots = own;
      command.actions = tile.multiply_actions(placed.job, share);
      describe(command, piece, {part_of(placed.block.outputs, parts, part), placed.block.rows},
               placed.job.role, tile.multiply_work(placed.job, share),
               copies.empty() ? kNone : copies[core]);
      slots_->record_use(own, command.id);
      previous = command.id;
    }
  });

  for (std::size_t core = 0; core < copies.size(); ++core) {
    if (copies[core] != kNone) machine_->sram.close_copy(copies[core], latest[core]);
  }
  Piece rest = piece;
  rest.ready = machine_->queue.join(std::move(latest));
  if (placement.row_cores == 1) return rest.ready;
  rest.reduction = {};
  rest.role.starts = false;
  return compute_on_vector_units(rest, split_evenly(extents(piece.outputs), placement.cores()),
                                 placement.first_core);
}

CommandId CoreCommands::compute_on_vector_units(const Piece& piece, const Shape& parts,
                                                Count first_core) {
  Dependencies commands;
  for (Count part = 0; part < elements(parts); ++part) {
    const Box outputs = part_of(piece.outputs, parts, part);
    Command& command = machine_->queue.add(CommandKind::vector, {piece.ready});
    command.slots.first_core = core_->first_core() + first_core + part;
    describe(command, piece, {outputs, piece.reduction}, piece.role,
             vector_work(core_->spec(), *stage_, how_->locality, extents(outputs),
                         piece.reduction.size(), piece.role, command.actions));
    commands.push_back(command.id);
  }
  return machine_->queue.join(std::move(commands));
}

}  // namespace cimsim
