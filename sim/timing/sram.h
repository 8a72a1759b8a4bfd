#pragma once

#include "arch/spec/arch.h"
#include "sim/timing/pipe.h"

namespace cimsim {

/// The shared SRAM, or a core's local one. Data is striped over the banks word by word, and a bank
/// has one port, so all readers and writers share `banks` words a cycle.
class Sram {
 public:
  Sram(Bytes size, Count banks, Bytes width) : size_(size), width_(width), banks_(banks) {}

  Count words(Bytes size) const { return transfer_time(size, width_).value(); }
  /// Returns when the banks will have read or written the words.
  Cycles access(Cycles now, Count words) { return banks_.pass(now, words); }
  /// Likewise, for words that have been arriving from DDR since `since`.
  Cycles write_arriving(Cycles since, Cycles now, Count words) {
    return banks_.pass_on(since, now, words);
  }

  /// False if the SRAM now holds more than it can, or less than nothing.
  [[nodiscard]] bool change_occupancy(Bits change) {
    occupancy_ += change;
    return occupancy_ >= Bits(0) && occupancy_ <= to_bits(size_);
  }
  Bits occupancy() const { return occupancy_; }
  Bytes size() const { return size_; }

 private:
  Bytes size_;
  Bytes width_;
  Pipe banks_;
  Bits occupancy_;
};

}  // namespace cimsim
