#pragma once

#include <algorithm>
#include "arch/cost/chip.h"
#include "mapper/graph/storage.h"

namespace cimsim {

/// The time, in the chip's cycles, and the energy of DDR traffic.
struct DdrCost {
  double time = 0;
  Joules energy;

  DdrCost operator*(double times) const { return {time * times, energy * times}; }
};

/// How long transfers take and what they cost, in closed form. A pace is cycles for one byte.
/// It stands in for the DDR and DMA models of sim/timing, and is tested against arithmetic.
class DdrPace {
 public:
  /// `refreshed` is the share of the time that lies in whole refresh intervals. A run ends before
  /// the refresh of its last interval, which matters if it is short.
  explicit DdrPace(const Chip& chip, double refreshed = 1);

  /// For one useful byte of transfers with such runs: short runs waste bursts and rows.
  DdrCost per_byte(const RunShape& shape, bool write) const;
  /// For one byte of a long read in sequence.
  const DdrCost& sequential() const { return sequential_; }
  /// For such a read of so many bytes, with their way into the SRAM.
  DdrCost long_load(Bytes bytes) const {
    return DdrCost{std::max(sequential_.time, bank_pace()), sequential_.energy + sram_write_} *
           bytes.real();
  }
  /// No byte costs less.
  const DdrCost& cheapest() const { return cheapest_; }
  /// What a written byte adds among reads, since each batch of writes turns the bus round twice.
  double turnaround() const { return turnaround_; }
  /// How long a refresh stops the DDR, and how often.
  double refresh_pause() const { return refresh_pause_; }
  double refresh_period() const { return refresh_period_; }
  /// From a request to its first data.
  double latency() const { return latency_; }
  /// The mean of that over a group's tiles, which move these bytes in all. A tile finds its row
  /// open unless it is the first, or the tiles before it have used the row up.
  double latency(Bytes moved, Count tiles) const;
  /// Of that, what a load of this size hides. Where the chip takes data more slowly than the memory
  /// gives it, only the slower of the two counts.
  double hidden_latency(double bytes) const {
    return std::min(bytes, arch_->dma.chunk.real()) * chip_lag_;
  }
  /// Until a store counts as arrived, which for DRAM is when its controller has taken it.
  double store_latency() const { return store_latency_; }

  /// For one byte into or out of the shared SRAM, through all its banks.
  double bank_pace() const { return replicas_ / (arch_->sram.width * arch_->sram.banks).real(); }
  /// What the whole system spends in one cycle, whatever it does.
  Joules upkeep() const { return upkeep_; }
  Joules sram_read() const { return sram_read_; }
  Joules sram_write() const { return sram_write_; }

 private:
  void set_dram_timing(double refreshed);
  void make_room_for_others();
  DdrCost memory_per_byte(const RunShape& shape, bool write) const;
  DdrCost dram_per_byte(const RunShape& shape, bool write) const;

  const Arch* arch_;
  double replicas_;  ///< each has an equal share of the time
  double left_ = 1;  ///< the share of the memory's time that other masters leave
  double tick_ = 0;  ///< a DDR clock cycle, stretched by the time lost to refresh
  double latency_ = 0;
  double row_opening_ = 0;  ///< of `latency_`
  double store_latency_ = 0;
  double refresh_pause_ = 0;
  double refresh_period_ = 1;
  double turnaround_ = 0;
  double chip_lag_ = 0;  ///< for each byte
  Joules activate_, read_burst_, write_burst_, hop_, sram_read_, sram_write_, upkeep_;
  DdrCost sequential_;
  DdrCost cheapest_;
};

/// The bytes from one value of an address field to the next.
Count field_stride(const DdrSpec& ddr, AddressField field);

}  // namespace cimsim
