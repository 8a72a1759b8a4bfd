#pragma once

#include <array>

#include "mapper/estimate/lane.h"
#include "mapper/estimate/transfer_time.h"

namespace cimsim {

/// The lanes that data takes between the memory and the cores. Each member that books a request
/// returns when it is through.
class TransferClocks {
 public:
  enum Way { kMemory, kInward, kOutward, kNoc, kBanks, kWays };
  using BusyTimes = std::array<double, kWays>;

  /// `delays` must outlive it. Earlier stores go on until `stores_end`.
  TransferClocks(const DdrDelays& delays, double stores_end);

  /// As far as the chip's edge. The chip's time for the first chunk passes within the latency.
  double read(double ready, const TransferTime& time, double latency, double first_chunk);
  /// Likewise, into the shared SRAM.
  double load(double ready, const TransferTime& time, double latency, double first_chunk);
  /// For a store that the next loads wait for.
  double store(double ready, const TransferTime& time);
  /// For one that they go beside. What fits the memory's queues waits there until `flush`.
  double store_beside_loads(double ready, const TransferTime& time);
  /// If it comes `among_reads`, the bus must turn round after it.
  void flush(bool among_reads);
  double take(Way way, double ready, double time) { return lanes_[way].take(ready, time); }

  double memory_free() const { return lanes_[kMemory].free_from(); }
  BusyTimes busy_times() const;
  /// Moves on by `time`, of which each lane is busy for so long.
  void skip(double time, const BusyTimes& busy);

 private:
  double cross_chip(double ready, const TransferTime& time);

  const DdrDelays* delays_;
  std::array<Lane, kWays> lanes_;
  double reads_from_;    ///< when the memory has turned its bus round after the latest store
  double buffered_ = 0;  ///< the memory's time for what waits in its queues
  double buffered_at_ = 0;
};

}  // namespace cimsim
