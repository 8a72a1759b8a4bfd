#include "driver/scenario/switch_program.h"

namespace cimsim {

bool SwitchProgram::next(Command& command) {
  if (read_ == commands_.size()) return false;
  command = commands_[read_++];
  return true;
}

Command& SwitchProgram::add(CommandKind kind, std::vector<CommandId> after) {
  return commands_.emplace_back(Command{.id = std::ssize(commands_),
                                        .kind = kind,
                                        .group = planned_->switch_group(),
                                        .after = std::move(after)});
}

Transfer SwitchProgram::transfer(const SramRegion& place, Bits size, Cause cause) {
  const Bytes bytes = to_bytes(size);
  // Local SRAMs can hold more than the area, which is as large as the shared one.
  if (moved_ + bytes > planned_->part.sram) moved_ = Bytes(0);
  const Count address = planned_->switch_area + std::exchange(moved_, moved_ + bytes).value();
  return {.tensor = place.tensor,
          .runs = {{address, bytes}},
          .cause = cause,
          .spill_area = true,
          .eviction_bytes = bytes};
}

CommandId SwitchProgram::release(const SramRegion& place, Bits size, std::vector<CommandId> after) {
  Command& command = add(CommandKind::release, std::move(after));
  command.target = place;
  command.occupancy_change = Bits(0) - size;
  return command.id;
}

void SwitchProgram::preload(const SramRegion& place, Bits size) {
  Command& command = add(CommandKind::load, {});
  command.preloads = true;
  command.target = place;
  command.occupancy_change = size;
}

void SwitchProgram::drop(const SramRegion& place, Bits size) { release(place, size, {}); }

void SwitchProgram::save(const SramRegion& place, Bits size) {
  Command& command = add(CommandKind::store, {});
  command.operands = {place};
  command.transfer = transfer(place, size, Cause::write_spill);
  release(place, size, {command.id});
}

void SwitchProgram::load(const SramRegion& place, Bits size, Cause cause) {
  Command& command = add(CommandKind::load, room_);
  command.target = place;
  command.occupancy_change = size;
  command.transfer = transfer(place, size, cause);
  loads_.push_back(command.id);
}

void SwitchProgram::load_local(const SramRegion& place, Bits size, Cause cause) {
  SramRegion stopover = place;
  stopover.memory = kSharedSram;
  load(stopover, size, cause);
  Command& copy = add(CommandKind::copy, {loads_.back()});
  copy.operands = {stopover};
  copy.target = place;
  copy.occupancy_change = size;
  copy.slots.first_core = place.memory;
  copy.to_core = to_bytes(size);
  copy.local_write = {place.memory, copy.to_core};
  room_ = loads_ = {release(stopover, size, {copy.id})};
}

void SwitchProgram::rewrite(Command write, Cause cause) {
  if (loads_.size() > 1) loads_ = {add(CommandKind::join, loads_).id};
  write.id = std::ssize(commands_);
  write.group = planned_->switch_group();
  write.after = write.transfer ? std::vector<CommandId>{} : loads_;
  if (write.transfer) {
    Bytes bytes;
    for (const StridedRuns& runs : write.transfer->runs) bytes += runs.bytes();
    write.transfer->cause = cause;
    write.transfer->repeated = Bytes(0);
    write.transfer->eviction_bytes = bytes;
  }
  commands_.push_back(std::move(write));
}

}  // namespace cimsim
