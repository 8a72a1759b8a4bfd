#include "mapper/lower/eviction.h"

#include <algorithm>

namespace cimsim {

Victim choose_victim(std::map<BufferId, Buffer>& buffers, Eviction policy, const Forecast& forecast,
                     Count now) {
  Victim victim;
  std::pair<Count, Count> strongest_claim;
  for (auto& [id, buffer] : buffers) {
    if (!buffer.competes()) continue;
    const Count distance = policy == Eviction::farthest ? forecast(buffer) : 0;
    for (auto part = buffer.fragments.begin(); part != buffer.fragments.end(); ++part) {
      if (!part->in_sram || part->last_touch == now) continue;
      // Of one buffer's parts, the one just used is the last to be needed again.
      const std::pair claim(distance,
                            policy == Eviction::lru ? -part->last_touch : part->last_touch);
      if (victim.buffer != nullptr && claim <= strongest_claim) continue;
      victim = {&buffer, part};
      strongest_claim = claim;
    }
  }
  ensure(victim.buffer != nullptr, "nothing in the SRAM can be evicted");
  return victim;
}

Box tail(const Storage& storage, const Buffer& buffer, const Box& box, Bits size) {
  const Region region = clip(buffer.span, box);
  Box part = box;
  Count slice = buffer.size(box).value();
  for (const int axis : storage.memory_order(buffer.tensor)) {
    const Range& range = region[axis];
    slice /= range.count;
    const Count slices = std::min(ceil_div(size.value(), slice), range.count);
    part[axis].begin = range.start + (range.count - slices) * range.step;
    if (slices > 1) break;
  }
  return part;
}

}  // namespace cimsim
