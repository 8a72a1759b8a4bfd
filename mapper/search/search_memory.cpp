#include "mapper/search/search_memory.h"

namespace cimsim {

SearchMemory::SearchMemory(Chip share, SearchCaches* caches, std::shared_ptr<GroupShapes> shapes)
    : chip_(std::move(share)),
      tilings_(caches != nullptr ? &caches->tilings() : &own_tilings_),
      costs_(chip_,
             caches != nullptr ? caches->placements_on(chip_) : std::make_shared<PlacementCache>()),
      shapes_(std::move(shapes)) {}

Count SearchMemory::schedules_priced() const {
  Count priced = 0;
  for (const auto& [key, cache] : caches_) priced += cache.priced();
  return priced;
}

}  // namespace cimsim
