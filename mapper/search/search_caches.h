#pragma once

#include <map>

#include "mapper/placement/cost_cache.h"
#include "mapper/tiling/loop_tilings.h"

namespace cimsim {

/// What searches learn that depends neither on prices nor on the shared SRAM's size. It only saves
/// time: a search finds the same plan with it as without. It serves one thread.
class SearchCaches {
 public:
  explicit SearchCaches(std::size_t tiling_memory) : tilings_(tiling_memory) {}

  TilingCache& tilings() { return tilings_; }
  /// `share` is the part of the chip that an assignment uses.
  std::shared_ptr<PlacementCache> placements_on(const Chip& share);
  /// Must be called before a search on a chip whose timing or structure is another.
  void forget_placements();

  Count placements_made() const;

 private:
  struct CoresInUse {
    Count replicas = 1;
    std::vector<Count> cores;  ///< of each kind

    friend auto operator<=>(const CoresInUse&, const CoresInUse&) = default;
  };

  TilingCache tilings_;
  std::map<CoresInUse, std::shared_ptr<PlacementCache>> placements_;
  Count forgotten_placements_ = 0;
};

}  // namespace cimsim
