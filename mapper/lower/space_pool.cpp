#include "mapper/lower/space_pool.h"

#include <algorithm>

namespace cimsim {
namespace {

constexpr std::ptrdiff_t kMostLots = 256;

}  // namespace

void SpacePool::take(Bits size, Dependencies& after) {
  ensure(size <= free_, "the SRAM has no room for what was promised");
  free_ -= size;
  while (size > Bits(0)) {
    Lot& lot = lots_.front();
    const Bits taken = std::min(size, lot.size);
    after.push_back(lot.release);
    size -= taken;
    lot.size -= taken;
    if (lot.size == Bits(0)) lots_.pop_front();
  }
}

void SpacePool::give(Bits size, CommandId release) {
  if (size == Bits(0)) return;
  free_ += size;
  lots_.push_back({size, release});
  if (std::ssize(lots_) < kMostLots) return;
  // The oldest releases are long past, so merging them delays nothing.
  Bits merged;
  Dependencies releases;
  while (std::ssize(lots_) > kMostLots / 2) {
    merged += lots_.front().size;
    releases.push_back(lots_.front().release);
    lots_.pop_front();
  }
  lots_.push_front({merged, queue_->join(std::move(releases))});
}

}  // namespace cimsim
