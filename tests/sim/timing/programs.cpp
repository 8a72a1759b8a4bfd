#include "tests/sim/timing/programs.h"

#include <iterator>

#include "arch/file/hardware_file.h"

namespace cimsim {

Arch simple_chip(const std::vector<std::string>& overrides) {
  return parse_arch(R"(
extends: reference/hbm2_1ch
clock: 1 GHz
dma: {ports: 1, queue_depth: 8, chunk: 1 KiB}
sram: {size: 64 KiB, banks: 4, width: 32 B}
noc: {topology: mesh, width: 32 B, hop_latency: 3}
core: {count: 16}
)",
                    overrides);
}

Command& ListedProgram::add(CommandKind kind, std::vector<CommandId> after) {
  commands_.push_back({.id = std::ssize(commands_), .kind = kind, .after = std::move(after)});
  return commands_.back();
}

Command& ListedProgram::multiply(Count core, Count busy, Count to_core, Count from_core) {
  Command& command = add(CommandKind::multiply);
  command.slots.first_core = core;
  command.busy = command.array_busy = Cycles(busy);
  command.to_core = Bytes(to_core);
  command.from_core = Bytes(from_core);
  return command;
}

Command& ListedProgram::load(Count address, Count bytes) {
  Command& command = add(CommandKind::load);
  command.transfer = Transfer{.runs = {{address, Bytes(bytes)}}, .cause = Cause::read_input};
  return command;
}

Command& ListedProgram::store(Count address, Count bytes) {
  Command& command = add(CommandKind::store);
  command.transfer = Transfer{.runs = {{address, Bytes(bytes)}}, .cause = Cause::write_output};
  return command;
}

Command& ListedProgram::write_from_sram(Count first_core, Count cores, Count busy, Count bytes) {
  Command& command = add(CommandKind::write_weights);
  command.slots = {.first_core = first_core, .cores = cores};
  command.busy = Cycles(busy);
  command.to_core = Bytes(bytes);
  return command;
}

Command& ListedProgram::write_from_ddr(Count first_core, Count cores, Count busy, Count address,
                                       Count bytes) {
  Command& command = write_from_sram(first_core, cores, busy, 0);
  command.transfer = Transfer{.runs = {{address, Bytes(bytes)}}, .cause = Cause::read_weight};
  return command;
}

bool ListedProgram::next(Command& command) {
  if (position_ == commands_.size()) return false;
  command = commands_[position_++];
  return true;
}

Counters ListedProgram::run(const Arch& arch, SimulationOptions options) {
  position_ = 0;
  for (const Command& command : commands_) {
    options.group_count = std::max(options.group_count, command.group + 1);
  }
  return simulate(arch, *this, options);
}

}  // namespace cimsim
