#include "sim/timing/record/time_split.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cimsim {
namespace {

constexpr std::array kChunkPlaces{Activity::ddr, Activity::sram, Activity::noc};

double real(Count count) { return static_cast<double>(count); }

}  // namespace

void TimeSplit::share_out(Cycles now) {
  const double span = (now - time_).real();
  time_ = now;
  Count chunks = 0;
  for (const Activity place : kChunkPlaces) chunks += chunks_[index(place)];
  if (chunks + writes_ + launches_ == 0) {
    if (working_ > 0) core_share_ += span / real(working_);
    return;
  }
  const Count cores = std::max(cores_in_use_, working_);
  const double each = span / real(cores);
  core_share_ += each;
  const Count written = std::min(cores - working_, cores_written_from_sram_);
  shares_[index(Activity::weight_write)] += each * real(written);
  // A queue builds up at the narrowest place.
  Activity awaited =
      std::ranges::max(kChunkPlaces, {}, [this](Activity place) { return chunks_[index(place)]; });
  if (chunks == 0) awaited = Activity::weight_write;
  if (launches_ > 0) awaited = Activity::launch;
  shares_[index(awaited)] += each * real(cores - working_ - written);
}

void TimeSplit::count(const ActiveCommand& active, Count change) {
  if (active.computes()) working_ += change;
  if (active.kind == CommandKind::launch) launches_ += change;
  if (active.kind != CommandKind::write_weights) return;
  writes_ += change;
  if (active.ddr_bytes == Bytes(0)) cores_written_from_sram_ += change * active.cores;
}

void TimeSplit::started(ActiveCommand& active, Count cores_of_group) {
  count(active, 1);
  active.share_at_start = core_share_;
  if (active.computes()) cores_in_use_ = cores_of_group;
}

void TimeSplit::ended(const ActiveCommand& active, Cycles now) {
  count(active, -1);
  if (!active.computes() || now == active.start) return;
  const double each = (core_share_ - active.share_at_start) / (now - active.start).real();
  const Cycles on_macros = std::min(active.array_busy, active.busy);
  shares_[index(Activity::compute)] += each * on_macros.real();
  shares_[index(Activity::vector)] += each * (active.busy - on_macros).real();
  shares_[index(active.held_by_sram ? Activity::sram : Activity::noc)] +=
      each * (now - active.start - active.busy).real();
}

std::array<Cycles, kActivityNames.size()> apportion(const TimeSplit::Shares& shares, Cycles total) {
  const double sum = std::accumulate(shares.begin(), shares.end(), 0.0);
  std::array<Cycles, kActivityNames.size()> parts{};
  Cycles given;
  double running = 0;
  for (std::size_t i = 0; i < parts.size(); ++i) {
    running += shares[i];
    const Cycles so_far =
        running < sum ? Cycles(std::llround(total.real() * running / sum)) : total;
    parts[i] = so_far - given;
    given = so_far;
  }
  return parts;
}

}  // namespace cimsim
