#include "sim/timing/other_masters/demand.h"

#include <algorithm>
#include <cmath>

#include "common/arithmetic.h"

namespace cimsim {
namespace {

// Both lie far from the network's tensors, which start at address 0. Streams of equal rates that
// started in one bank would meet there for good, so the three start a third of the banks apart.
std::array<Count, 2> stream_starts(const DdrSpec& ddr) {
  const Count rows = ddr.capacity().value() / ddr.row_size.value();
  const Count banks = ddr.channels * ddr.bank_groups * ddr.banks_per_group;
  const auto address = [&](Count row) { return row % rows * ddr.row_size.value(); };
  return {address(rows / 2 + banks / 3), address(rows / 4 * 3 + 2 * banks / 3)};
}

}  // namespace

Demand::Demand(const DdrSpec& ddr)
    : ddr_(&ddr),
      others_(&ddr.other_traffic),
      chunk_(round_up(others_->chunk.value(), ddr.burst.value())),
      streams_(stream_starts(ddr)) {
  next_line();
}

Seconds Demand::due() const {
  if (others_->follows_trace_times()) return line_.arrival;
  // With half a chunk's delay, they are as often behind their rate as ahead of it.
  return Seconds((taken_ + chunk_ / 2).real() / others_->rate.value());
}

void Demand::take(std::vector<StridedRuns>& runs) {
  const Bytes bytes = chunker_.next(runs);
  taken_ += bytes;
  if (!line_.write) taken_reads_ += bytes;
  if (chunker_.done()) next_line();
}

void Demand::next_line() {
  if (const TrafficTrace* trace = others_->trace.get()) {
    const Count rounds = lines_ / std::ssize(trace->accesses);
    line_ = trace->accesses[to_index(lines_ % std::ssize(trace->accesses))];
    line_.arrival += trace->period * static_cast<double>(rounds);
  } else {
    line_ = next_of_streams();
  }
  ++lines_;
  chunker_ = Chunker(std::span(&line_.runs, 1), chunk_, ddr_->burst);
}

/// Each request goes the way that keeps the reads nearest to their share.
DdrAccess Demand::next_of_streams() {
  const bool write =
      taken_reads_.real() + chunk_.real() / 2 > others_->read_share * (taken_ + chunk_).real();
  Count& address = streams_.at(write ? 1 : 0);
  const Count capacity = ddr_->capacity().value();
  const DdrAccess access{write, {address, std::min(chunk_, Bytes(capacity - address))}};
  address = (address + access.runs.run.value()) % capacity;
  return access;
}

double Demand::owed_by(Seconds time) const {
  const double at_mean_rate = others_->mean_rate().value() * time.value();
  if (!others_->follows_trace_times()) return at_mean_rate;
  const TrafficTrace& trace = *others_->trace;
  const double rounds = std::floor(time / trace.period);
  double due = rounds * trace.bytes.real();
  for (const DdrAccess& access : trace.accesses) {
    if (access.arrival + trace.period * rounds > time) break;
    due += access.runs.bytes().real();
  }
  return std::min(due, at_mean_rate);
}

}  // namespace cimsim
