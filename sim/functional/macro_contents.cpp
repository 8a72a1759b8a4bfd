#include "sim/functional/macro_contents.h"

#include "sim/functional/verification.h"

namespace cimsim::functional {
namespace {

std::string describe(const MacroSlots& slots) {
  return "slots " + std::to_string(slots.slots.begin) + ":" + std::to_string(slots.slots.end) +
         " of core " + std::to_string(slots.first_core);
}

Count slots_for(const MacroSpec& macro, const WeightBlock& block, Count pixels) {
  // An in-memory macro has a selector for every four bits of a row.
  const bool has_selectors = macro.is_mac_array() || block.bits() % 4 == 0;
  const Count rows = pixels == 1 && has_selectors
                         ? block.rows_without_zeros(macro.structured_sparsity)
                         : block.cell_rows(pixels);
  const Count width = macro.is_mac_array() ? round_up(block.bits(), kMultiplierBits)
                                           : ceil_div(block.bits(), macro.bits_per_cell);
  const Count side_by_side = macro.cols / width / pixels;
  if (side_by_side == 0) throw VerificationError("writes weights that are wider than a macro");
  const Interval columns = block.columns();
  const Count group_size = block.group_columns();
  const Count first_group = columns.begin / group_size;
  const Count groups = ceil_div(columns.end, group_size) - first_group;
  const Count along_diagonal = std::min(side_by_side / group_size, macro.rows / rows);
  if (along_diagonal > 0) return ceil_div(groups, along_diagonal);

  Count strips = 0;
  for (Count group = first_group; group < first_group + groups; ++group) {
    const Interval own = intersect(columns, {group * group_size, (group + 1) * group_size});
    strips += ceil_div(own.size(), side_by_side);
  }
  return strips * ceil_div(rows, macro.rows);
}

}  // namespace

void MacroContents::guard_preloads(const MacroSlots& slots, bool preloads) {
  if (!warm_ && !kinds_.at_core(slots.first_core).macro.is_non_volatile()) {
    if (preloads) throw VerificationError("preloads weights into macros that do not keep them");
    return;
  }
  for (Count core = slots.first_core; core < slots.first_core + slots.cores; ++core) {
    for (Count slot = slots.slots.begin; slot < slots.slots.end; ++slot) {
      const auto [entry, is_first] = preloaded_.try_emplace({core, slot}, preloads);
      if (!is_first && (preloads || entry->second)) {
        throw VerificationError("writes " + describe(slots) +
                                ", where resident weights and others collide");
      }
    }
  }
}

void MacroContents::write(const MacroSlots& slots, WeightBlock block, bool preloads) {
  const CoreKind* kind =
      kinds_.has_alike(slots.first_core, slots.cores) ? &kinds_.at_core(slots.first_core) : nullptr;
  if (kind == nullptr || slots.copies < 1 || slots.pixels < 1 || slots.slots.begin < 0 ||
      slots.slots.end > kind->core.macros * kind->macro.weight_sets) {
    throw VerificationError("writes " + describe(slots) + " on " + std::to_string(slots.cores) +
                            " cores, which the chip does not have");
  }
  if (const Count needed = slots_for(kind->macro, block, slots.pixels) * slots.copies;
      needed > slots.slots.size()) {
    throw VerificationError("writes weights that take " + std::to_string(needed) + " slots into " +
                            describe(slots));
  }
  guard_preloads(slots, preloads);
  const auto shared = std::make_shared<const WeightBlock>(std::move(block));
  for (Count core = slots.first_core; core < slots.first_core + slots.cores; ++core) {
    auto next = blocks_.upper_bound({core, slots.slots.begin});
    while (next != blocks_.end() && next->first.first == core &&
           next->second.slots.begin < slots.slots.end) {
      next = blocks_.erase(next);
    }
    blocks_[{core, slots.slots.end}] = {slots.slots, slots.copies, slots.pixels, shared};
  }
}

const WeightBlock& MacroContents::at(const MacroSlots& slots) const {
  const auto found = blocks_.find({slots.first_core, slots.slots.end});
  if (found == blocks_.end() || found->second.slots != slots.slots) {
    throw VerificationError("finds no block of weights in " + describe(slots));
  }
  if (slots.copies > found->second.copies || slots.pixels > found->second.pixels) {
    throw VerificationError("uses more copies than were written into " + describe(slots));
  }
  return *found->second.block;
}

}  // namespace cimsim::functional
