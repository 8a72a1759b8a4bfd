#pragma once

#include "mapper/placement/core_work.h"

namespace cimsim {

/// The NoC and the memories' banks as one core sees them, while `cores` cores of its kind are busy
/// in each replica, from its core `first` on, and each write of weights reaches `multicast` of
/// them. Times are in cycles, and a pace is the time for one byte.
class Interconnect {
 public:
  Interconnect(const Chip& chip, int kind, const Locality& locality, Count cores, Count multicast,
               Count first = 0);

  /// For traffic with the shared SRAM and the DMA.
  double time(double to_core, double from_core, double weights, bool weights_from_sram) const {
    const double shared_weight_pace =
        std::max(weights_from_sram ? weight_bank_pace_ : 0, bus_ ? weight_pace_ : 0);
    return std::max({to_core * spoke_pace_ + weights * weight_pace_, from_core * spoke_pace_,
                     (to_core + from_core) * both_ways_pace_ + weights * shared_weight_pace});
  }
  double local_time(Bytes read, Bytes written) const;
  /// A command moves whole flits and whole words.
  double time(const CoreWork& work) const;

  /// The energy of a command with its traffic.
  Joules energy(CoreActions core, const CoreWork& work) const;
  /// The links that a byte of weights crosses on its way to all the cores that hold it.
  double weight_hops() const { return weight_hops_; }

 private:
  const Chip* chip_;
  int kind_;
  Locality locality_;
  double spoke_pace_;
  double both_ways_pace_;
  double bus_pace_;
  double bank_pace_;
  double weight_pace_;
  double weight_bank_pace_;
  double hops_;
  double weight_hops_;
  bool bus_;
};

/// The cycles from one command's end to that of a dependent one that has next to nothing to do.
double command_latency(const Chip& chip, int kind);

}  // namespace cimsim
