#pragma once

#include <memory>

#include "mapper/placement/holding.h"
#include "mapper/placement/stage_bound.h"
#include "mapper/placement/stage_cost.h"

namespace cimsim {

/// Stands for all stages that cost the same, within one CostCache.
enum class StageId : int {};

/// How a stage uses the cores, whatever its tile.
struct StageSchedule {
  StageId id{};
  WeightHome home = WeightHome::vector;  ///< also for a stage that is no contraction
  bool bypasses_sram = false;            ///< its matrix goes from DDR straight to the macros
  /// Complete only if the weights are held. Rotating weights are placed tile by tile, and this has
  /// just their slots. A stage on the vector units has just its cores.
  Placement placement;
  int lag = 0;  ///< by how many tiles it trails the loads
  Locality locality;

  bool on_macros() const { return home != WeightHome::vector; }
};

/// A part of a stage's reduction.
struct ReductionPart {
  Count size = 1;     ///< indices
  Count nominal = 1;  ///< of the largest part, by which all parts are placed
  SumRole role;

  friend bool operator==(const ReductionPart&, const ReductionPart&) = default;
};

/// What a CostCache knows whatever an action costs, and however large the shared SRAM is. Caches
/// may share one if they are on one thread, and their chips differ in nothing else.
class PlacementCache {
 public:
  PlacementCache();
  PlacementCache(const PlacementCache&) = delete;
  PlacementCache& operator=(const PlacementCache&) = delete;
  ~PlacementCache();

  /// How many were worked out, not found.
  Count placements_made() const { return placements_made_; }

 private:
  friend class CostCache;
  struct Tables;

  std::unique_ptr<Tables> tables_;
  Count placements_made_ = 0;
};

/// Caches placements and their costs on one chip, because a search asks for the same ones millions
/// of times. A reference that it returns is good until the same member is called again.
class CostCache {
 public:
  explicit CostCache(const Chip& chip, std::shared_ptr<PlacementCache> placements =
                                           std::make_shared<PlacementCache>());
  CostCache(const CostCache&) = delete;
  CostCache& operator=(const CostCache&) = delete;
  ~CostCache();

  const Chip& chip() const { return *chip_; }
  const Arch& arch() const { return chip_->arch(); }

  StageId id_of(const Stage& stage);
  /// For a stage on macros. `cost` may call it too.
  const Placement& placement(const Stage& stage, const StageSchedule& how, const Shape& extents,
                             Count reduction, bool splits_reduction);
  const StageCost& cost(const Stage& stage, const StageSchedule& how, const Shape& extents,
                        const ReductionPart& part);
  /// As `hold_weights`. `ids` has the id of each request's stage.
  const std::optional<Holding>& holding(const List<SlotRequest>& requests, const List<StageId>& ids,
                                        Count slots, CoreUse use);
  const StageBound& lower_bound(const Stage& stage, StageId id, bool on_macros);

 private:
  struct Tables;

  const Chip* chip_;
  std::shared_ptr<PlacementCache> placements_;
  std::unique_ptr<Tables> tables_;
};

}  // namespace cimsim
