#include "app/sweep/task_shares.h"

#include <algorithm>

namespace cimsim {

std::size_t TaskShares::join() {
  auto share = std::ranges::find(shares_, false, &Share::has_taker);
  if (share == shares_.end()) share = shares_.emplace(shares_.end());
  share->has_taker = true;
  return static_cast<std::size_t>(share - shares_.begin());
}

Count TaskShares::take(std::size_t share) {
  Share& own = shares_[share];
  if (own.size() == 0) {
    Share& largest = *std::ranges::max_element(shares_, {}, &Share::size);
    own.end = largest.end;
    own.next = largest.end = largest.next + largest.size() / 2;
  }
  --left_;
  return own.next++;
}

}  // namespace cimsim
