#include "driver/scenario/others_watch.h"

#include <algorithm>
#include <utility>

namespace cimsim {
namespace {

// Enough for a backlog to shrink, if it can, in spite of a refresh.
constexpr double kChunksBetweenLooks = 256;

}  // namespace

void OthersWatch::follow(bool chip_has_work, const ProgramQueues& queues) {
  if (!others_->any() || chip_has_work == spell_start_.has_value()) return;
  const OtherTally now = queues.other_traffic();
  if (!spell_start_) {
    spell_start_ = now;
    return;
  }
  at_work_.time += now.time - spell_start_->time;
  at_work_.read += now.read - spell_start_->read;
  at_work_.written += now.written - spell_start_->written;
  at_work_.missed_bytes += now.missed_bytes - spell_start_->missed_bytes;
  spell_start_.reset();
  backlog_.reset();
}

OtherTally OthersWatch::at_work() const {
  OtherTally all = at_work_;
  // A burst of a trace that is still under way is no fault, if it has had more than the mean rate.
  const double below_mean =
      others_->mean_rate().value() * all.time.value() - (all.read + all.written).real();
  all.missed_bytes = std::max(std::min(all.missed_bytes, below_mean), 0.0);
  return all;
}

Seconds OthersWatch::to_simulate(Seconds gap, bool is_last, const ProgramQueues& queues) {
  // The frames must meet the bursts of a trace where its times put them.
  if (others_->follows_trace_times()) return gap;
  if (is_last || !others_->any()) return Seconds(0);
  // The next frame must not meet a backlog that the gap has room for.
  const double backlog = queues.other_traffic().missed_bytes;
  const std::optional<double> before = std::exchange(backlog_, backlog);
  if (backlog == 0 || (before && backlog >= *before)) return Seconds(0);
  return std::min(gap,
                  Seconds(kChunksBetweenLooks * others_->chunk.real() / others_->rate.value()));
}

}  // namespace cimsim
