#include "sim/timing/noc.h"

namespace cimsim {

Noc::Noc(const Arch& arch)
    : layout_(arch),
      width_(arch.noc.width),
      hop_latency_(arch.noc.hop_latency),
      outward_(static_cast<std::size_t>(layout_.lanes())),
      inward_(outward_),
      from_dma_(arch.dma.ports),
      to_dma_(arch.dma.ports) {}

Count Noc::links(CoreSpan cores) const {
  // The last cores of the span are the farthest on each of its lanes.
  const Count end = cores.first + cores.count;
  Count links = 0;
  for (Count core = std::max(cores.first, end - layout_.lanes()); core < end; ++core) {
    links += layout_.hops(core);
  }
  return links;
}

Cycles Noc::to_cores(Cycles since, Cycles now, CoreSpan cores, Count flits) {
  Cycles through = now;
  for (Count i = 0; i < std::min(cores.count, layout_.lanes()); ++i) {
    Pipe& lane = outward_[static_cast<std::size_t>(layout_.lane(cores.first + i))];
    through = std::max(through, lane.pass_on(since, now, flits));
  }
  return through;
}

Cycles Noc::from_core(Cycles now, Count core, Count flits) {
  std::vector<Pipe>& lanes = layout_.is_bus() ? outward_ : inward_;
  return lanes[static_cast<std::size_t>(layout_.lane(core))].pass(now, flits);
}

}  // namespace cimsim
