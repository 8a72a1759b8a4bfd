#pragma once

#include <map>
#include <vector>

#include "arch/cost/chip.h"
#include "mapper/group/dataflow.h"
#include "mapper/plan/assignment.h"

// In a warm run, constants and state can stay in an SRAM. They are chosen operator by operator.

namespace cimsim {

/// The constants and the state that the operator would read from DDR in every inference. The rows
/// that a lookup selects differ each time, so they are not among them.
std::vector<TensorId> warmable_tensors(const Dataflow& flow, const Residency& residency, OpId op);

/// Whether these are the operator's alone, and it is a contraction on a single core with local
/// SRAM.
bool can_stay_local(const Dataflow& flow, const Chip& chip, const Assignment& assignment, OpId op);

/// Keeps the operator's warmable tensors in this memory: kSharedSram, or the operator's own kind.
void keep_warm(const Dataflow& flow, OpId op, int memory, Residency& residency);

/// Throws InputError, starting with `place`, if the warm tensors exceed an SRAM.
void check_warm_sizes(const Chip& chip, const Residency& residency, const std::string& place);

/// The operators all of whose warmable tensors stay in an SRAM, with that memory.
std::map<OpId, int> warm_operators(const Dataflow& flow, const Residency& residency);

}  // namespace cimsim
