#include "sim/timing/noc.h"

namespace cimsim {

Noc::Noc(const Arch& arch)
    : layout_(arch),
      cores_meet_(CoreKinds(arch).any_local_sram()),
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

Pipe& Noc::pipe(const NocLink& link) {
  using Way = NocLink::Way;
  const bool along = link.way == Way::outward || link.way == Way::inward;
  if (!along || link.hop > 1 || link.spoke >= layout_.spokes()) return further_[link];
  return (link.way == Way::outward || layout_.is_bus() ? outward_ : inward_)
      .at(to_index(link.spoke));
}

Cycles Noc::to_cores(Cycles since, Cycles now, CoreSpan cores, Count flits) {
  Cycles through = now;
  const Count end = cores.first + cores.count;
  for (Count core = std::max(cores.first, end - layout_.spokes()); core < end; ++core) {
    for (Count hop = cores_meet_ ? layout_.hops(core) : 1; hop > 0; --hop) {
      through = std::max(
          through,
          pipe({NocLink::Way::outward, layout_.spoke(core), hop}).pass_on(since, now, flits));
    }
  }
  return through;
}

Cycles Noc::from_core(Cycles now, Count core, Count flits) {
  Cycles through = now;
  for (Count hop = cores_meet_ ? layout_.hops(core) : 1; hop > 0; --hop) {
    through =
        std::max(through, pipe({NocLink::Way::inward, layout_.spoke(core), hop}).pass(now, flits));
  }
  return through;
}

Cycles Noc::between(Cycles now, Count from, Count to, Count flits) {
  Cycles through = now;
  layout_.for_each_link(from, to, [&](const NocLink& link) {
    through = std::max(through, pipe(link).pass(now, flits));
  });
  return through;
}

}  // namespace cimsim
