#include "mapper/search/search_caches.h"

namespace cimsim {
namespace {

// A search tries the usual number of cores first, and then a few smaller ones.
constexpr std::size_t kMostCoreCounts = 4;

}  // namespace

std::shared_ptr<PlacementCache> SearchCaches::placements_on(const Chip& share) {
  CoresInUse key{share.replicas()};
  key.cores.reserve(share.cores().size());
  for (const CoreModel& kind : share.cores()) key.cores.push_back(kind.spec().count);
  if (const auto known = placements_.find(key); known != placements_.end()) return known->second;
  auto fresh = std::make_shared<PlacementCache>();
  if (placements_.size() < kMostCoreCounts) placements_.emplace(std::move(key), fresh);
  return fresh;
}

void SearchCaches::forget_placements() {
  forgotten_placements_ = placements_made();
  placements_.clear();
}

Count SearchCaches::placements_made() const {
  Count made = forgotten_placements_;
  for (const auto& [cores, cache] : placements_) made += cache->placements_made();
  return made;
}

}  // namespace cimsim
