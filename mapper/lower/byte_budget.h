#pragma once

#include <algorithm>

#include "mapper/program/command.h"

namespace cimsim {

/// The DDR bytes that the plan foresees for a buffer or a matrix: `fresh` ones that move for the
/// first time, and `repeated` ones, such as halos. Transfers use them up in that order, and what
/// goes beyond them is counted as the cost of evictions.
struct ByteBudget {
  Cause cause = Cause::read_input;
  Cause repeat_cause = Cause::read_reread;
  Bytes fresh;
  Bytes repeated;

  /// Gives a transfer its causes, from its runs.
  void charge(Transfer& transfer) {
    Bytes bytes;
    for (const StridedRuns& runs : transfer.runs) bytes += runs.bytes();
    const Bytes first_time = std::min(bytes, fresh);
    const Bytes foreseen = std::min(bytes - first_time, repeated);
    fresh -= first_time;
    repeated -= foreseen;
    transfer.cause = cause;
    transfer.repeat_cause = repeat_cause;
    transfer.repeated = bytes - first_time;
    transfer.eviction_bytes = transfer.repeated - foreseen;
  }
};

/// Why something that was first read for `cause` is read again, if not as a halo.
inline Cause cause_of_rereading(Cause cause) {
  const bool constant = cause == Cause::read_weight || cause == Cause::read_weight_reload;
  return constant ? Cause::read_weight_reload : Cause::read_reread;
}

}  // namespace cimsim
