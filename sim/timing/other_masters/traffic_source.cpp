#include "sim/timing/other_masters/traffic_source.h"

#include <fmt/core.h>

#include <cmath>

#include "common/error.h"

namespace cimsim {
namespace {

// A slow chip beside fast masters could otherwise ask for days of simulation.
constexpr Count kMostOtherRequests = 100'000'000;
// Later than any run can end, and within 64 bits.
constexpr double kNeverDue = 0x1.8p62;

}  // namespace

TrafficSource::TrafficSource(const sc_core::sc_module_name& name, Simulation& simulation,
                             const DdrSpec& ddr, std::function<bool()> is_over)
    : Process(name, simulation),
      demand_(ddr),
      queue_depth_(ddr.other_traffic.queue_depth),
      is_over_(std::move(is_over)),
      tick_(tick_length()) {}

void TrafficSource::run() {
  if (is_over_()) return;
  while (has_place()) {
    const Tick due = std::llround(std::min(demand_.due() / tick_, kNeverDue));
    if (due > current_tick()) {
      wake_at(due);
      return;
    }
    send_next();
  }
}

void TrafficSource::send_next() {
  if (++sent_ > kMostOtherRequests) {
    throw InputError(
        fmt::format("the other masters send more than {} requests during the run, which is the "
                    "limit; raise ddr.other_traffic.chunk, or use a faster chip",
                    kMostOtherRequests));
  }
  if (unused_.empty()) unused_.push_back(&requests_.emplace_back());
  Request& request = *unused_.back();
  unused_.pop_back();
  request.due = demand_.due();
  request.set_command(demand_.is_write() ? tlm::TLM_WRITE_COMMAND : tlm::TLM_READ_COMMAND);
  demand_.take(request.runs);
  send(request);
}

void TrafficSource::on_taken(MemoryRequest& request, const sc_core::sc_time& time) {
  taken_ += request.bytes();
  if (request.posted) note_wait(request, time);
}

void TrafficSource::on_response(MemoryRequest& request) {
  (request.is_write() ? tally_.written : tally_.read) += request.bytes();
  tally_.actions += request.actions;
  if (!request.posted) note_wait(request, sc_core::sc_time_stamp());
  if (!has_place()) wake_at(current_tick());
  unused_.push_back(static_cast<Request*>(&request));
}

void TrafficSource::note_wait(const MemoryRequest& request, const sc_core::sc_time& served) {
  const Seconds wait = Seconds(served.to_seconds()) - static_cast<const Request&>(request).due;
  tally_.longest_wait = std::max(tally_.longest_wait, wait);
}

OtherTally TrafficSource::tally(Bytes waiting) const {
  OtherTally all = tally_;
  all.time = Seconds(sc_core::sc_time_stamp().to_seconds());
  all.missed_bytes = std::max(demand_.owed_by(all.time) - (taken_ + waiting).real(), 0.0);
  return all;
}

}  // namespace cimsim
