#include "sim/timing/noc.h"

namespace cimsim {

Noc::Noc(const Arch& arch)
    : layout_(arch),
      width_(arch.noc.width),
      hop_latency_(arch.noc.hop_latency),
      outward_(static_cast<std::size_t>(layout_.spokes())),
      inward_(outward_),
      from_dma_(arch.dma.ports),
      to_dma_(arch.dma.ports) {}

Count Noc::links(CoreSpan cores) const {
  // The last cores of the span are the farthest on each of its spokes.
  const Count end = cores.first + cores.count;
  Count links = 0;
  for (Count core = std::max(cores.first, end - layout_.spokes()); core < end; ++core) {
    links += layout_.hops(core);
  }
  return links;
}

Cycles Noc::to_cores(Cycles since, Cycles now, CoreSpan cores, Count flits) {
  Cycles through = now;
  for (Count i = 0; i < std::min(cores.count, layout_.spokes()); ++i) {
    Pipe& spoke = outward_[static_cast<std::size_t>(layout_.spoke(cores.first + i))];
    through = std::max(through, spoke.pass_on(since, now, flits));
  }
  return through;
}

Cycles Noc::from_core(Cycles now, Count core, Count flits) {
  std::vector<Pipe>& spokes = layout_.is_bus() ? outward_ : inward_;
  return spokes[static_cast<std::size_t>(layout_.spoke(core))].pass(now, flits);
}

}  // namespace cimsim
