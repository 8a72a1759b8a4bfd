#pragma once

#include <algorithm>

namespace cimsim {

/// For how many cycles a transfer takes each thing on its way. Data flows through all at once.
struct TransferTime {
  double memory = 0;
  double chip = 0;   ///< the slowest of the DMA's ports, the NoC and the SRAM's banks
  double banks = 0;  ///< those alone

  double slowest() const { return std::max(memory, chip); }
  TransferTime operator*(double times) const {
    return {memory * times, chip * times, banks * times};
  }
  TransferTime& operator+=(const TransferTime& other) {
    memory += other.memory;
    chip += other.chip;
    banks += other.banks;
    return *this;
  }
};

/// The waits that one group's transfers meet, in cycles.
struct DdrDelays {
  double first_load = 0;  ///< from a request to its data, in the first tile
  double load = 0;        ///< the mean of that in later ones, which may find their rows open
  double chunk = 0;       ///< for one of the DMA's chunks to enter the chip
  double store = 0;       ///< until a store that the memory has taken counts as arrived
  double buffered = 0;    ///< the memory's work on the writes that its queues can hold
  double turnaround = 0;  ///< from the end of a write to the next read, in the mean
  double drain = 0;       ///< from a write's command to its end
  double refresh_pause = 0;
  double refresh_period = 1;
};

}  // namespace cimsim
