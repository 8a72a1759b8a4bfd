#include "sim/functional/executor.h"

#include "mapper/program/command_names.h"
#include "sim/functional/verification.h"

namespace cimsim::functional {
namespace {

/// Whether a command has the fields that its kind needs, and no transfer that it cannot make.
bool is_complete(const Command& command, const Graph& graph) {
  const bool contracts = command.kernel && graph.op(command.kernel->main).contraction;
  switch (command.kind) {
    case CommandKind::allocate:
    case CommandKind::release:
      return command.target && !command.transfer;
    case CommandKind::load:
      return command.target && command.transfer.has_value() != command.preloads;
    case CommandKind::copy:
      return command.target && command.operands.size() == 1 && !command.transfer;
    case CommandKind::store:
      return command.operands.size() == 1 && command.transfer;
    case CommandKind::write_weights:
      return contracts;
    case CommandKind::multiply:
      return contracts && !command.transfer;
    case CommandKind::vector:
      return command.kernel && !command.transfer;
    default:
      return !command.transfer;
  }
}

/// The simulator times only the accesses that a command declares, so these must be its real ones.
void check_local_accesses(const Command& command) {
  const auto check = [](const SramRegion& part, const LocalAccess& declared) {
    if (part.memory == kSharedSram || (declared.core == part.memory && declared.bytes > Bytes(0)))
      return;
    throw VerificationError("uses the local SRAM of core " + std::to_string(part.memory) +
                            " without declaring it");
  };
  for (const SramRegion& operand : command.operands) check(operand, command.local_read);
  const bool only_reserves = command.kind == CommandKind::allocate ||
                             command.kind == CommandKind::release || command.preloads;
  if (command.target && !only_reserves) check(*command.target, command.local_write);
}

}  // namespace

Executor::Executor(const Storage& storage, const Arch& arch, const SourceValues& sources, bool warm)
    : storage_(storage),
      arch_(arch),
      warm_(warm),
      ddr_(storage, sources),
      sram_(storage, arch),
      macros_(arch, warm),
      cores_(storage.graph(), arch, sram_, macros_) {}

std::string Executor::describe(const Command& command) const {
  std::string text =
      "command " + std::to_string(command.id) + " (" + std::string(name(command.kind));
  if (command.kernel) text += " for " + storage_.graph().op(command.kernel->main).name;
  return text + " in group " + std::to_string(command.group) + ") ";
}

void Executor::execute(const Command& command) {
  try {
    if (!is_complete(command, storage_.graph())) throw VerificationError("is malformed");
    check_local_accesses(command);
    const Count memory = command.target ? command.target->memory : kSharedSram;
    const Bits before = sram_.occupancy(memory);
    dispatch(command);
    if (const Bits change = sram_.occupancy(memory) - before; change != command.occupancy_change) {
      throw VerificationError("changes the SRAM's occupancy by " + std::to_string(change.value()) +
                              " bits, but declares " +
                              std::to_string(command.occupancy_change.value()));
    }
  } catch (const VerificationError& error) {
    throw VerificationError(describe(command) + error.what());
  } catch (const MissingElement& error) {
    throw VerificationError(describe(command) +
                            "reads more than its region function asks for: " + error.what());
  }
}

void Executor::dispatch(const Command& command) {
  switch (command.kind) {
    case CommandKind::allocate:
      sram_.claim(*command.target, command.overlays);
      break;
    case CommandKind::release:
      sram_.release(*command.target);
      break;
    case CommandKind::load:
      command.preloads ? preload(command) : load(command);
      break;
    case CommandKind::copy:
      copy(command);
      break;
    case CommandKind::store:
      store(command);
      break;
    case CommandKind::write_weights:
      write_weights(command);
      break;
    case CommandKind::multiply:
    case CommandKind::vector:
      cores_.compute(command);
      break;
    case CommandKind::launch:
    case CommandKind::join:
      break;
  }
}

Bytes Executor::transfer_size(const Transfer& transfer, const SramRegion& part) const {
  if (part.partial_sums && !transfer.spill_area) {
    throw VerificationError("takes partial sums for the values of their tensor");
  }
  return part.partial_sums ? to_bytes(part.size())
                           : storage_.transfer_bytes(part.tensor, part.region);
}

void Executor::count_transfer(const Transfer& transfer, Bytes moved, bool read) {
  Bytes declared;
  for (const StridedRuns& runs : transfer.runs) {
    declared += runs.bytes();
    const Bytes end = Bytes(runs.address + (runs.runs - 1) * runs.stride) + runs.run;
    if (runs.address < 0 || end > (transfer.spill_area ? arch_.ddr.capacity()
                                                       : Bytes(transfer.base) + storage_.size())) {
      throw VerificationError("reaches address " + std::to_string(end.value() - 1) +
                              ", outside the network's part of the DDR");
    }
  }
  if (declared != moved) {
    throw VerificationError("moves " + std::to_string(moved.value()) +
                            " bytes, but its runs have " + std::to_string(declared.value()));
  }
  if (is_read(transfer.cause) != read || transfer.repeated < Bytes(0) ||
      transfer.repeated > moved ||
      (transfer.repeated > Bytes(0) && is_read(transfer.repeat_cause) != read)) {
    throw VerificationError("gives causes that do not suit its bytes");
  }
  (read ? ddr_read_ : ddr_written_) += moved;
}

void Executor::load(const Command& command) {
  const SramRegion& target = *command.target;
  sram_.claim(target);
  const Block values = command.transfer->spill_area
                           ? ddr_.spill_area(target).read(target.region)
                           : ddr_.read(target.tensor, target.region, command.kernel.get());
  require_present(values);
  sram_.write(target, values);
  count_transfer(*command.transfer, transfer_size(*command.transfer, target), true);
}

void Executor::preload(const Command& command) {
  const SramRegion& target = *command.target;
  const Tensor& tensor = storage_.graph().tensor(target.tensor);
  const bool lasts =
      tensor.is_constant() || (tensor.role == TensorRole::state && tensor.producer == kNone);
  if (!warm_ || !lasts || tensor.lookup) {
    throw VerificationError("preloads " + tensor.name +
                            ", which no earlier inference has left in an SRAM");
  }
  sram_.claim(target);
  sram_.write(target, ddr_.read(target.tensor, target.region, command.kernel.get()));
  sram_.keep_warm(target.buffer);
}

void Executor::copy(const Command& command) {
  const SramRegion& source = command.operands[0];
  const SramRegion& target = *command.target;
  if (source.tensor != target.tensor || source.region != target.region || source.partial_sums ||
      target.memory != command.slots.first_core) {
    throw VerificationError(
        "copies other elements than it claims, or into another core than its own");
  }
  if (const Bytes moved = to_bytes(target.size());
      command.local_write.bytes != moved || command.to_core + command.local_read.bytes != moved) {
    throw VerificationError("copies " + std::to_string(moved.value()) +
                            " bytes, but declares others");
  }
  const Block values = sram_.read(source);
  require_present(values);
  sram_.claim(target);
  sram_.write(target, values);
}

void Executor::store(const Command& command) {
  const SramRegion& source = command.operands[0];
  const Block values = sram_.read(source);
  require_present(values);
  count_transfer(*command.transfer, transfer_size(*command.transfer, source), false);
  if (command.transfer->spill_area) {
    ddr_.spill_area(source).write(values);
  } else {
    ddr_.write(source.tensor, values);
  }
}

void Executor::write_weights(const Command& command) {
  const Graph& graph = storage_.graph();
  const Operator& op = graph.op(command.kernel->main);
  const TensorId tensor = op.inputs[static_cast<std::size_t>(op.contraction->stationary)];
  const Region region = to_region(WeightBlock::source(graph, op, command.block));
  WeightBlock block(storage_, command.kernel->main, command.block,
                    command.transfer || command.preloads
                        ? ddr_.read(tensor, region, command.kernel.get())
                        : sram_.read(command.operands, tensor, region));
  if (command.transfer) {
    const Bytes column = to_bytes(Bits(block.rows().end * storage_.bits(tensor))) -
                         to_bytes(Bits(block.rows().begin * storage_.bits(tensor)));
    count_transfer(*command.transfer,
                   graph.tensor(tensor).is_constant() ? column * block.columns().size()
                                                      : storage_.transfer_bytes(tensor, region),
                   true);
  }
  if (command.preloads && !graph.tensor(tensor).is_constant()) {
    throw VerificationError("preloads a matrix that is not constant");
  }
  macros_.write(command.slots, std::move(block), command.preloads);
}

void Executor::finish() const {
  const Graph& graph = storage_.graph();
  if (const OpId op = cores_.any_unfinished(); op != kNone) {
    throw VerificationError("the program leaves partial sums of " + graph.op(op).name +
                            " in an accumulator");
  }
  if (const TensorId tensor = sram_.any_held(); tensor != kNone) {
    throw VerificationError("the program never releases part of " + graph.tensor(tensor).name);
  }
}

}  // namespace cimsim::functional
