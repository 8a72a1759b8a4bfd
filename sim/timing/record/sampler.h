#pragma once

#include <vector>

#include "arch/spec/arch.h"
#include "sim/timing/counters.h"

namespace cimsim {

/// Keeps DDR traffic and SRAM occupancy for equal windows of the run. Windows double in length
/// whenever there would be too many.
class Sampler {
 public:
  explicit Sampler(const Arch& arch);

  /// Bytes that were asked for at `sent` and whose last has crossed the DDR's bus `now`.
  void add_traffic(bool write, Bytes bytes, Cycles sent, Cycles now);
  void set_occupancy(Bytes occupancy, Cycles now);
  void finish(Cycles end, Counters& counters);

 private:
  /// Makes the windows reach this cycle.
  void cover(Count cycle);
  void merge_pairs();
  Count most_between(Count begin, Count end) const;

  double peak_bytes_per_cycle_;
  bool is_port_;
  int period_bits_;
  std::vector<Sample> samples_;
  Bytes occupancy_;
  Cycles last_traffic_;
};

}  // namespace cimsim
