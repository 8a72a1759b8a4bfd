#pragma once

#include <map>
#include <vector>

#include "arch/spec/noc_layout.h"
#include "sim/timing/pipe.h"

namespace cimsim {

/// Consecutive cores.
struct CoreSpan {
  Count first = 0;
  Count count = 1;
};

/// The spokes between the SRAM and the cores, and the DMA's ports. All that a spoke carries to or
/// from the SRAM crosses its first link, so the other links matter only where cores pass data to
/// each other. Sizes are in flits, each as wide as a link.
class Noc {
 public:
  explicit Noc(const Arch& arch);

  Bytes width() const { return width_; }
  Count flits(Bytes size) const { return transfer_time(size, width_).value(); }
  /// The links that a byte crosses on its way to all the cores.
  Count links(CoreSpan cores) const;
  /// To the farthest of the cores.
  Cycles latency(CoreSpan cores) const {
    return hop_latency_ * layout_.hops(cores.first + cores.count - 1);
  }

  Count links_between(Count from, Count to) const { return layout_.hops_between(from, to); }
  Cycles latency_between(Count from, Count to) const {
    return hop_latency_ * links_between(from, to);
  }

  /// Each books flits and returns when they have passed. Those with `since` are for data that has
  /// been arriving from DDR since then.
  Cycles to_cores(Cycles since, Cycles now, CoreSpan cores, Count flits);
  Cycles from_core(Cycles now, Count core, Count flits);
  Cycles between(Cycles now, Count from, Count to, Count flits);
  Cycles from_dma(Cycles since, Cycles now, Count flits) {
    return from_dma_.pass_on(since, now, flits);
  }
  Cycles to_dma(Cycles now, Count flits) { return to_dma_.pass(now, flits); }

 private:
  Pipe& pipe(const NocLink& link);

  NocLayout layout_;
  bool cores_meet_;  ///< some have local SRAM
  Bytes width_;
  Cycles hop_latency_;
  std::vector<Pipe> outward_;
  std::vector<Pipe> inward_;  ///< unused on a bus
  std::map<NocLink, Pipe> further_;
  Pipe from_dma_;
  Pipe to_dma_;
};

}  // namespace cimsim
