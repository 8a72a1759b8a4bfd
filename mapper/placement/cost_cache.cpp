#include "mapper/placement/cost_cache.h"

#include "common/cache.h"
#include "mapper/group/group_keys.h"
#include "mapper/placement/rotation.h"

namespace cimsim {

namespace {

// Tiles that lose are never asked for again, so a large search forgets them and starts afresh.
constexpr std::size_t kMostRemembered = 50'000;

}  // namespace

struct PlacementCache::Tables {
  struct RotationKey {
    StageId stage;
    Shape extents;
    Count reduction;
    bool splits_reduction;
    Count first_slot;
    Count slots;

    friend bool operator==(const RotationKey&, const RotationKey&) = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const RotationKey& key) {
      return Hash::combine(std::move(hash), key.stage, key.extents, key.reduction, key.slots);
    }
  };

  struct HoldingKey {
    struct Request {
      StageId stage;
      Shape extents;
      bool on_macros;

      friend bool operator==(const Request&, const Request&) = default;
    };

    std::vector<Request> requests;
    Count slots;
    CoreUse use;

    friend bool operator==(const HoldingKey&, const HoldingKey&) = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const HoldingKey& key) {
      for (const Request& each : key.requests) {
        hash = Hash::combine(std::move(hash), each.stage, each.extents, each.on_macros);
      }
      return Hash::combine(std::move(hash), key.slots, key.use);
    }
  };

  Numbering<StageKey, StageId> stages;
  Cache<RotationKey, Placement> rotations{kMostRemembered};
  Cache<HoldingKey, std::optional<Holding>> holdings{kMostRemembered};
};

struct CostCache::Tables {
  struct CostKey {
    StageId stage;
    bool on_macros;
    bool bypasses_sram;
    Shape extents;
    ReductionPart part;
    Placement placement;
    Locality locality;

    friend bool operator==(const CostKey&, const CostKey&) = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const CostKey& key) {
      const Placement& placed = key.placement;
      // A search hashes more of these than of anything else, so the fields are mixed only once.
      std::uint64_t sum = 0;
      const auto add = [&sum](auto field) {
        sum = sum * 1'000'003 + static_cast<std::uint64_t>(field);
      };
      for (const Count extent : key.extents) add(extent);
      for (const Count field : {key.part.size, placed.vector_cores, placed.first_core,
                                placed.panel_cores, placed.job_slots(), placed.slots})
        add(field);
      add(key.stage);
      add((key.bypasses_sram ? 1 : 0) + (key.on_macros ? 2 : 0) + (key.part.role.starts ? 4 : 0) +
          (key.part.role.finishes ? 8 : 0));
      return Hash::combine(std::move(hash), sum);
    }
  };

  struct BoundKey {
    StageId stage;
    bool on_macros;

    friend bool operator==(const BoundKey&, const BoundKey&) = default;
    template <class Hash>
    friend Hash AbslHashValue(Hash hash, const BoundKey& key) {
      return Hash::combine(std::move(hash), key.stage, key.on_macros);
    }
  };

  Cache<CostKey, StageCost> costs{kMostRemembered};
  Cache<BoundKey, StageBound> bounds;
};

PlacementCache::PlacementCache() : tables_(std::make_unique<Tables>()) {}

PlacementCache::~PlacementCache() = default;

CostCache::CostCache(const Chip& chip, std::shared_ptr<PlacementCache> placements)
    : chip_(&chip), placements_(std::move(placements)), tables_(std::make_unique<Tables>()) {}

CostCache::~CostCache() = default;

StageId CostCache::id_of(const Stage& stage) {
  return placements_->tables_->stages.id_of(StageKey(stage));
}

const Placement& CostCache::placement(const Stage& stage, const StageSchedule& how,
                                      const Shape& extents, Count reduction,
                                      bool splits_reduction) {
  const Placement& given = how.placement;
  if (given.held) return given;
  const PlacementCache::Tables::RotationKey key{how.id,           extents,          reduction,
                                                splits_reduction, given.first_slot, given.slots};
  return placements_->tables_->rotations.get(key, [&] {
    ++placements_->placements_made_;
    return place_rotating(MatrixTile(*chip_, stage, extents, reduction), given.first_slot,
                          given.slots, splits_reduction);
  });
}

const StageCost& CostCache::cost(const Stage& stage, const StageSchedule& how, const Shape& extents,
                                 const ReductionPart& part) {
  const Tables::CostKey key{how.id,
                            how.on_macros(),
                            how.bypasses_sram,
                            extents,
                            part,
                            how.placement.in_first_slots(),
                            how.locality};
  return tables_->costs.get(key, [&] {
    const bool splits = part.role.splits(stage);
    if (!how.on_macros()) {
      const VectorPlacement split =
          place_on_vector_units(*chip_, stage, extents, how.placement.vector_cores, splits);
      return vector_cost(*chip_, stage, extents, part.size, split, part.role, how.locality);
    }
    const Placement& placed = placement(stage, how, extents, part.nominal, splits);
    return macro_cost(
        MatrixTile(*chip_, stage, extents, part.size, how.locality).with_pixels(placed.pixels),
        placed, {part.role, !how.bypasses_sram});
  });
}

const std::optional<Holding>& CostCache::holding(const List<SlotRequest>& requests,
                                                 const List<StageId>& ids, Count slots,
                                                 CoreUse use) {
  PlacementCache::Tables::HoldingKey key{{}, slots, use};
  key.requests.reserve(requests.size());
  for (int index = 0; index < requests.count(); ++index) {
    key.requests.push_back({ids[index], requests[index].extents, requests[index].on_macros});
  }
  return placements_->tables_->holdings.get(key, [&] {
    ++placements_->placements_made_;
    return hold_weights(*chip_, requests, slots, use);
  });
}

const StageBound& CostCache::lower_bound(const Stage& stage, StageId id, bool on_macros) {
  return tables_->bounds.get({id, on_macros},
                             [&] { return stage_bound(*chip_, stage, on_macros); });
}

}  // namespace cimsim
