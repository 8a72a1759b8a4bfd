#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "arch/spec/actions.h"
#include "common/strided_runs.h"
#include "mapper/plan/kernel.h"
#include "mapper/plan/memories.h"
#include "mapper/plan/traffic.h"

namespace cimsim {

/// A command's position in its program.
using CommandId = Count;
/// Names one copy of a tile in an SRAM. Never used twice in a program.
using BufferId = Count;

enum class CommandKind {
  launch,         ///< the sequencer sets a group up, for `busy` cycles
  allocate,       ///< claims `target`; takes no time
  load,           ///< DDR to SRAM: claims `target` and fills it
  store,          ///< SRAM to DDR: `operands[0]`
  write_weights,  ///< `block` into `slots`, from the SRAM (`operands`) or from DDR (`transfer`)
  multiply,       ///< on a core's macros
  vector,         ///< on a core's vector unit
  release,        ///< gives `target` back; takes no time
  join,           ///< stands for all that it comes after; takes no time
  copy,           ///< a core claims `target` in its local SRAM, and fills it from `operands[0]`
};

/// Part of a buffer, in the coordinates of its tensor.
struct SramRegion {
  BufferId buffer = kNone;
  TensorId tensor = kNone;
  Region region;
  Count bits = 0;              ///< of an element
  bool partial_sums = false;   ///< of `tensor`, not its values; they start at zero when allocated
  Count memory = kSharedSram;  ///< else the core in whose local SRAM the buffer lies

  Bits size() const { return Bits(elements(region) * bits); }
};

/// A command's DDR traffic.
struct Transfer {
  TensorId tensor = kNone;
  std::vector<StridedRuns> runs;
  /// Of the runs' bytes, `repeated` have `repeat_cause` and the others `cause`.
  Cause cause = Cause::read_input;
  Cause repeat_cause = Cause::read_halo;
  Bytes repeated;
  /// For another tile than the one at work, so that its group's weights go first.
  bool background = false;
  /// For a later group, so that it takes only the time in which nothing else waits.
  bool early = false;
  /// To or from the buffer's own spill area, not the tensor's home.
  bool spill_area = false;
  /// Of the runs' bytes, those that would not move with enough SRAM.
  Bytes eviction_bytes;
  Count base = 0;  ///< the address at which its replica's tensors begin
};

/// Bytes that a command reads or writes in a local SRAM. They cross the NoC if it is another
/// core's.
struct LocalAccess {
  Count core = kNone;
  Bytes bytes;
};

/// Part of a contraction's matrices, or of another operator's reduction.
struct MatrixBlock {
  /// The outputs concerned. For `write_weights` only the column axis and the axes that select a
  /// matrix count, and it is one matrix.
  Box outputs;
  /// Rows within each group; for the vector unit, indices of `Operator::reduction_extent`.
  Interval rows;
};

/// Places for weight blocks in the same position on several cores. Slot s of a core is weight set
/// s / macros of macro s % macros, and holds rows × cols cells.
struct MacroSlots {
  Count first_core = 0;
  Count cores = 1;  ///< consecutive; each gets a copy, by multicast
  Interval slots;
  Count copies = 1;  ///< within `slots` on each core
  Count pixels =
      1;  ///< neighbouring outputs of a conv, whose filters lie side by side in each copy
};

/// Where the sums of a multiply or vector command go.
enum class SumPlace {
  none,         ///< the command covers the whole reduction
  accumulator,  ///< added to those of the same `block.outputs` in its core's accumulator
  sram,         ///< added to `sums`; such additions commute, and each is atomic
};

/// One step of a program. It may start when all of `after` have ended: nothing else orders it.
struct Command {
  CommandId id = 0;
  CommandKind kind = CommandKind::join;
  int group = 0;
  int replica = 0;
  std::vector<CommandId> after;  ///< all earlier than `id`

  /// What it reads in the SRAM. An input of the kernel is found here under its own tensor, or, if
  /// it is a view, under the tensors that it is a view of. Several entries may share a buffer.
  std::vector<SramRegion> operands;
  /// What it claims, writes or gives back.
  std::optional<SramRegion> target;
  /// `allocate`: `target` takes over the space of the same region of this buffer, whose elements
  /// stay readable until each is overwritten. Occupancy does not change, then or at its release.
  BufferId overlays = kNone;
  /// By how much the occupancy of `target`'s memory rises at the start, or falls at the end if
  /// negative.
  Bits occupancy_change;
  /// `release`: the group still needs this data. Set once for each eviction.
  bool evicts = false;

  std::optional<Transfer> transfer;

  /// For compute and `write_weights`, and for the `load` of a tensor that it has folded into.
  std::shared_ptr<const Kernel> kernel;
  MatrixBlock block;
  /// Written by `write_weights` and used by `multiply`. Compute runs on `slots.first_core`.
  MacroSlots slots;
  /// A command with a `target` finishes the sums: it adds its own rows, if any, to those in
  /// `sum_place`, applies the bias and the inlined operators, and writes the result. That empties
  /// the accumulator's share.
  SumPlace sum_place = SumPlace::none;
  std::optional<SramRegion> sums;
  /// A softmax that takes its rows in blocks has their statistics among its `operands`, as partial
  /// sums, and brings them up to date. The contraction after it has them too. It divides by them as
  /// it finishes, and if this is set it first scales the earlier sums to the latest maximum.
  bool rescales = false;

  /// The time that it takes if data arrives and leaves as fast as it likes.
  Cycles busy;
  /// Of `busy`, the time for which the macros compute.
  Cycles array_busy;
  /// From and to the shared SRAM, over the NoC. What `write_weights` gets from DDR is in `transfer`
  /// instead.
  Bytes to_core;
  Bytes from_core;
  LocalAccess local_read;
  LocalAccess local_write;
  CoreActions actions;  ///< on all its cores together
  Count macs = 0;       ///< executed, the recomputed ones included
  Count recomputed_macs = 0;
  Bytes array_write_bytes;  ///< all copies
  /// `write_weights` or `load` of what is on chip from before the inference. It costs nothing, and
  /// has no `transfer`.
  bool preloads = false;
  /// `write_weights` that preloads: the write from DDR that brings the same weights back, if
  /// another network has overwritten them.
  std::shared_ptr<Command> refill;

  /// Turns a write from DDR into a preload, and keeps what it was as `refill`.
  void become_preload() {
    auto paid = std::make_shared<Command>(std::move(*this));
    *this = {.id = paid->id,
             .kind = paid->kind,
             .group = paid->group,
             .after = std::move(paid->after),
             .kernel = paid->kernel,
             .block = paid->block,
             .slots = paid->slots,
             .preloads = true,
             .refill = paid};
  }
};

/// A program, made as it is read.
class CommandSource {
 public:
  virtual ~CommandSource() = default;
  /// Overwrites `command` with the next one; false at the end.
  virtual bool next(Command& command) = 0;
};

}  // namespace cimsim
