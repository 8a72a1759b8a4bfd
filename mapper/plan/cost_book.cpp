#include "mapper/plan/cost_book.h"

namespace cimsim {
namespace {

// Placements of the tiles that lose are never asked for again, so a large search starts afresh.
constexpr std::size_t kMostRemembered = 100'000;

template <class T, class Make>
const T& recall(Memo<T>& memo, const Fingerprint& key, const Make& make) {
  if (memo.size() == kMostRemembered) memo.clear();
  return memo.recall(key, make);
}

StageFloor vector_floor(const Chip& chip, const Stage& stage) {
  const Arch& arch = chip.arch();
  const Operator& op = *stage.op;
  const double operations =
      (op.contraction ? static_cast<double>(macs(op)) / static_cast<double>(elements(stage.shape))
                      : static_cast<double>(op.vector_operations)) +
      static_cast<double>(stage.finishing_operations);
  return {operations / static_cast<double>(arch.core.count * arch.core.vector_lanes),
          chip.energy({.core = {.vector_operations = 1}}, Seconds(0)) * operations};
}

StageFloor macro_floor(const Chip& chip, const Stage& stage) {
  const Arch& arch = chip.arch();
  const MatrixTile tile(chip, stage, stage.shape, stage.op->reduction_extent);
  VectorShare share = tile.share(tile.positions());
  if (share.vectors != share.outputs) --share.vectors;
  CoreActions actions =
      tile.multiply_actions({tile.strips(), tile.columns(), tile.rows(), 1, {}}, share);
  actions.input_buffer_written = Bytes(0);
  const auto outputs = static_cast<double>(share.outputs * tile.columns());
  const double array_time = static_cast<double>(actions.macro.cycles) *
                            (arch.clock / chip.macro_clock()) / outputs /
                            static_cast<double>(arch.core.macros);
  const double vector_time =
      static_cast<double>(stage.finishing_operations) / static_cast<double>(arch.core.vector_lanes);
  return {std::max(array_time, vector_time) / static_cast<double>(arch.core.count),
          chip.energy({.core = actions}, Seconds(0)) / outputs};
}

}  // namespace

const Placement& CostBook::placement(const Stage& stage, const StageSchedule& how,
                                     const Shape& extents, Count reduction, bool splits_reduction) {
  if (how.placement.held) return how.placement;
  Fingerprint key(stage.fingerprint);
  key.add_shape(extents).add(reduction, splits_reduction, how.placement.first_slot,
                             how.placement.slots);
  return recall(placements_, key, [&] {
    return place_streamed(MatrixTile(*chip_, stage, extents, reduction), how.placement.first_slot,
                          how.placement.slots, splits_reduction);
  });
}

const StageCost& CostBook::cost(const Stage& stage, const StageSchedule& how, const Shape& extents,
                                const ReductionPart& part) {
  const Placement& given = how.placement;
  Fingerprint key(stage.fingerprint);
  key.add_shape(extents).add(part.size, part.nominal, given.vector_cores);
  key.add((part.role.starts ? 1 : 0) + (part.role.finishes ? 2 : 0) + (how.on_macros() ? 4 : 0) +
          (how.bypasses_sram ? 8 : 0) + (given.held ? 16 : 32 * given.slots));
  if (given.held) {
    key.add(given.panel_cores, given.job_strips, given.job_blocks, given.copies);
  }
  return recall(costs_, key, [&] {
    const bool splits = !part.role.starts || !part.role.finishes;
    if (!how.on_macros()) {
      return vector_cost(*chip_, stage, extents, part.size,
                         place_on_vector_units(arch(), stage, extents, given.vector_cores, splits),
                         part.role);
    }
    return macro_cost(MatrixTile(*chip_, stage, extents, part.size),
                      placement(stage, how, extents, part.nominal, splits),
                      {part.role, !how.bypasses_sram});
  });
}

const std::optional<Holding>& CostBook::holding(const List<Claim>& claims, Count slots,
                                                bool pipelined) {
  Fingerprint key;
  key.add(slots, pipelined);
  for (const Claim& claim : claims) {
    key.add(claim.stage->fingerprint, claim.on_macros).add_shape(claim.extents);
  }
  return recall(holdings_, key, [&] { return hold_weights(*chip_, claims, slots, pipelined); });
}

const StageFloor& CostBook::floor(const Stage& stage, bool on_macros) {
  return recall(floors_, Fingerprint(stage.fingerprint).add(on_macros), [&] {
    StageFloor least = on_macros ? macro_floor(*chip_, stage) : vector_floor(*chip_, stage);
    const Joules byte = chip_->energy({.sram_written = Bytes(1), .noc_byte_hops = 1}, Seconds(0));
    least.energy += byte * (static_cast<double>(stage.result_bits) / 8);
    return least;
  });
}

}  // namespace cimsim
