#include "mapper/estimate/transfer_clocks.h"

#include <algorithm>
#include <utility>

namespace cimsim {

TransferClocks::TransferClocks(const DdrDelays& delays, double stores_end)
    : delays_(&delays), reads_from_(stores_end > 0 ? stores_end + delays.turnaround : 0) {
  lanes_[kMemory] = lanes_[kOutward] = Lane(stores_end);
}

double TransferClocks::read(double ready, const TransferTime& time, double latency,
                            double first_chunk) {
  const double asked = std::max(ready, reads_from_);
  return std::max(take(kMemory, asked, time.memory) + latency,
                  lanes_[kInward].take(asked, time.chip, std::max(latency - first_chunk, 0.0)));
}

double TransferClocks::load(double ready, const TransferTime& time, double latency,
                            double first_chunk) {
  return take(kBanks, read(ready, time, latency, first_chunk) - time.banks, time.banks);
}

double TransferClocks::cross_chip(double ready, const TransferTime& time) {
  return std::max(take(kOutward, ready, time.chip), take(kBanks, ready, time.banks));
}

double TransferClocks::store(double ready, const TransferTime& time) {
  const double served = take(kMemory, ready, time.memory);
  reads_from_ = served + delays_->turnaround;
  return std::max(cross_chip(ready, time), served - delays_->buffered) + delays_->store;
}

double TransferClocks::store_beside_loads(double ready, const TransferTime& time) {
  const double buffered = std::min(time.memory, delays_->buffered);
  buffered_ += buffered;
  buffered_at_ = time.memory > buffered ? take(kMemory, ready, time.memory - buffered) : ready;
  return std::max(cross_chip(ready, time), buffered_at_) + delays_->store;
}

void TransferClocks::flush(bool among_reads) {
  if (buffered_ == 0) return;
  take(kMemory, buffered_at_,
       std::exchange(buffered_, 0) + (among_reads ? delays_->turnaround : 0));
}

TransferClocks::BusyTimes TransferClocks::busy_times() const {
  BusyTimes times{};
  std::ranges::transform(lanes_, times.begin(), &Lane::busy);
  return times;
}

void TransferClocks::skip(double time, const BusyTimes& busy) {
  reads_from_ += time;
  buffered_at_ += time;
  for (std::size_t way = 0; way < lanes_.size(); ++way) lanes_[way].skip(time, busy[way]);
}

}  // namespace cimsim
