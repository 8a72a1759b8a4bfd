#pragma once

#include "arch/spec/arch.h"
#include "sim/timing/other_masters/arbiter.h"
#include "sim/timing/other_masters/traffic_source.h"

namespace cimsim {

/// The other masters and their arbiter, put between the chip's DMA and a memory.
class OtherMasters {
 public:
  OtherMasters(Simulation& simulation, const Arch& arch, MemoryInitiator& dma, MemoryTarget& memory,
               std::function<bool()> is_over)
      : arbiter_("arbiter", simulation, arch.ddr.other_traffic.priority),
        source_("others", simulation, arch.ddr, std::move(is_over)),
        waiting_(std::max(arch.dma.chunk, arch.ddr.other_traffic.chunk) * kChunksThatWait) {
    dma.socket().bind(arbiter_.for_chip());
    source_.socket().bind(arbiter_.for_others());
    arbiter_.socket().bind(memory.socket());
  }

  void go_on() { source_.go_on(); }
  OtherTally tally() const { return source_.tally(waiting_); }

 private:
  /// A run may end while so many wait for their turn, which in a short one is more than 2%.
  static constexpr Count kChunksThatWait = 4;

  Arbiter arbiter_;
  TrafficSource source_;
  Bytes waiting_;
};

}  // namespace cimsim
