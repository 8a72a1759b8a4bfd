#pragma once

#include <algorithm>

#include "arch/cost/chip.h"
#include "mapper/estimate/transfer_time.h"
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

  /// The memory's time and the energy, for one useful byte of transfers with such runs: short runs
  /// waste bursts and rows. If one transfer `follows_on` from the other, they use all the channels.
  DdrCost memory_per_byte(const RunShape& shape, bool write, bool follows_on = false) const;
  /// Likewise for one run that starts with a burst, as a whole tensor does.
  DdrCost aligned_per_byte(Bytes run, bool write) const;
  /// For a transfer between the DMA and the shared SRAM.
  TransferTime chip_time(double bytes) const;
  /// For one byte through the DMA's ports.
  double port_pace() const { return port_pace_; }
  /// For one byte of a long read in sequence, through the memory and the DMA.
  const DdrCost& sequential() const { return sequential_; }
  /// For such a read of so many bytes, with their way into the SRAM.
  DdrCost long_load(Bytes bytes) const {
    return DdrCost{std::max(sequential_.time, bank_pace()), sequential_.energy + sram_write_} *
           bytes.real();
  }
  /// No byte costs less.
  const DdrCost& cheapest() const { return cheapest_; }
  /// Nor does any take less of the memory's time.
  double least_memory_pace() const { return least_memory_pace_; }
  /// What a written byte adds among reads, since each batch of writes turns the bus round twice.
  double turnaround() const { return turnaround_; }
  double refresh_period() const { return delays_.refresh_period; }
  /// From a request to its data.
  double latency() const { return delays_.first_load; }
  /// For a group whose tiles move these bytes in all, in a network whose tensors take `in_use`.
  DdrDelays delays(Bytes read, Bytes written, double tiles, Bytes in_use) const;
  /// The chance that a load finds its row open, after these bytes have moved since it was `before`.
  double open_rows(double before, Bytes moved, Bytes in_use) const;
  /// The time of the early loads that the DMA keeps under way.
  double early_queue() const;
  /// Of `latency`.
  double row_opening() const { return row_opening_; }
  /// These two are as in DdrDelays.
  double chunk_time() const { return delays_.chunk; }
  double buffered_writes() const { return delays_.buffered; }
  /// For one byte into or out of the shared SRAM, through all its banks.
  double bank_pace() const { return replicas_ / (arch_->sram.width * arch_->sram.banks).real(); }
  /// What the whole system spends in one cycle, whatever it does.
  Joules upkeep() const { return upkeep_; }
  Joules sram_read() const { return sram_read_; }
  Joules sram_write() const { return sram_write_; }

 private:
  void set_dram_timing(double refreshed);
  void make_room_for_others();
  DdrCost dram_per_byte(const RunShape& shape, bool write, bool follows_on) const;

  const Arch* arch_;
  double replicas_;  ///< each has an equal share of the time
  double left_ = 1;  ///< the share of the memory's time that other masters leave
  double tick_ = 0;  ///< a DDR clock cycle, stretched by the time lost to refresh
  DdrDelays delays_;
  double row_opening_ = 0;   ///< of a first load's delay
  double bank_refresh_ = 0;  ///< for how long a refresh stops one bank
  double turnaround_ = 0;
  double port_pace_;
  double least_memory_pace_ = 0;
  double channel_stride_;
  Joules activate_, read_burst_, write_burst_, hop_, sram_read_, sram_write_, upkeep_;
  DdrCost sequential_;
  DdrCost cheapest_;
};

/// The bytes from one value of an address field to the next.
Count field_stride(const DdrSpec& ddr, AddressField field);

}  // namespace cimsim
