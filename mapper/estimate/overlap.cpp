#include "mapper/estimate/overlap.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <map>
#include <utility>

namespace cimsim {
namespace {

// The first tile fills the buffers, and the third is the first to meet the stores of another.
constexpr Count kTilesFollowed = 3;
constexpr std::size_t kUsualMostStages = 16;

class Clocks {
 public:
  Clocks(const TileTimes& times, double head_start) : times_(times), head_start_(head_start) {
    for (const TileTimes::StageTimes& stage : times.stages) {
      lookahead_ = std::max(lookahead_, stage.early_fetch);
    }
  }

  Overlap finish() {
    follow_loop(0, kNone);
    const double quiet_end = std::max(cores_ - ddr_, 0.0);
    double stores = 0;
    for (const TileTimes::Transfers& transfers : times_.transfers) stores += transfers.stores;
    // The last result is stored with nothing left to hide behind.
    const double end = std::max(cores_ + fill_ + stores, ddr_ + stores + owed_store_);
    return {end + (stores > 0 ? times_.store_latency : 0), quiet_end, early_writes_};
  }

 private:
  /// While the stages work on one tile each.
  struct Step {
    int changed = kNone;
    double slots_free = 0;
    double noc = 0;
    double slowest = 0;  ///< of a pipeline's stages
  };

  // `changed` is the outermost loop that has just advanced; kNone for the first tile.
  void follow_loop(int depth, int changed) {
    if (depth == times_.tile_counts.count()) {
      follow_tile(changed);
      return;
    }
    const Count tiles = times_.tile_counts[depth];
    double pace = 0;
    for (Count tile = 0; tile < std::min(tiles, kTilesFollowed); ++tile) {
      const double cores = cores_;
      const double ddr = ddr_;
      follow_loop(depth + 1, tile == 0 ? changed : depth);
      pace = std::max(cores_ - cores, ddr_ - ddr);
    }
    const double rest = pace * static_cast<double>(std::max<Count>(tiles - kTilesFollowed, 0));
    cores_ += rest;
    ddr_ += rest;
    gate_ += rest;
  }

  // Returns when they end. Weights may have used the DDR's idle time before them.
  double transfer(double ready, double time, double latency) {
    ddr_ = std::max(ddr_, ready - lookahead_) + time;
    return std::max(ddr_, ready + time) + latency;
  }

  void follow_tile(int changed) {
    TileTimes::Transfers due;
    for (int depth = changed; depth < times_.tile_counts.count(); ++depth) {
      due.loads += times_.at(depth).loads;
      due.stores += times_.at(depth).stores;
    }
    if (changed == kNone) due.stores = 0;  // these are the stores of the tile before

    double ready = cores_;
    if (times_.double_buffered) {
      const double both = due.loads + std::exchange(owed_store_, due.stores);
      if (both > 0)
        ready = transfer(gate_, both, due.loads > 0 ? times_.latency : times_.store_latency);
      gate_ = cores_;
    } else {
      if (due.stores > 0) ready = transfer(ready, due.stores, times_.store_latency);
      if (due.loads > 0) ready = transfer(ready, due.loads, times_.latency);
    }
    const double start = std::max(cores_, ready);
    follow_stages(changed, start);
    if (times_.double_buffered && due.loads > 0) {
      // One tile ahead is too little to ride out a refresh, if tiles are short.
      const double step = cores_ - start;
      const double stall =
          std::min(times_.refresh_pause + due.loads + times_.latency - step, times_.refresh_pause);
      cores_ += std::max(stall, 0.0) * step / times_.refresh_period;
    }
  }

  double after_head_start(double fetch, double most) {
    const double done = std::min({head_start_, fetch, most});
    head_start_ -= done;
    return done;
  }

  void follow_stages(int changed, double start) {
    Step step{.changed = changed, .slots_free = cores_, .noc = cores_};
    cores_ = start;
    if (times_.by_kind) {
      follow_kinds(step);
    } else {
      for (const TileTimes::StageTimes& stage : times_.stages) follow_stage(stage, step);
    }
    cores_ = std::max(cores_ + std::max(step.slowest, times_.pipelined ? times_.least_step : 0),
                      start + times_.least_step);
    head_start_ = 0;
  }

  // Each kind has a clock of its own until the step ends.
  void follow_kinds(Step& step) {
    const double start = cores_;
    std::map<int, double> clocks;
    for (const TileTimes::StageTimes& stage : times_.stages) {
      double& clock = clocks.try_emplace(stage.core_kind, start).first->second;
      cores_ = clock;
      follow_stage(stage, step);
      clock = cores_;
    }
    double in_turn = start;
    for (const auto& [kind, clock] : clocks) {
      cores_ = std::max(cores_, clock);
      in_turn += clock - start;
    }
    if (step.changed == kNone) fill_ = in_turn - cores_;
  }

  void write_held(const TileTimes::StageTimes& stage, Step& step) {
    const double early = after_head_start(stage.fetch, stage.fetch);
    const double left = stage.fetch > 0 ? 1 - early / stage.fetch : 1;
    double begin = stage.makes_matrix && !times_.pipelined ? cores_ : step.slots_free;
    if (stage.fetch > early) {
      begin = std::max(ddr_, begin);
      step.noc = std::max(step.noc, begin);
      ddr_ = begin + stage.fetch - early;
    }
    written_.resize(times_.stages.size());
    const auto index = static_cast<int>(&stage - times_.stages.data());
    for (int before = 0; before < index; ++before) {
      const TileTimes::StageTimes& other = times_.stages[before];
      if (other.core_kind == stage.core_kind && !intersect(other.cores, stage.cores).empty())
        begin = std::max(begin, written_[to_index(before)]);
    }
    early_writes_ += stage.write_feed * (1 - left);
    // Held weights share the NoC with the inputs of the stages before.
    step.noc += stage.write_feed * left;
    written_[to_index(index)] =
        std::max(step.noc, begin + std::max(stage.write * left, stage.write - times_.write_lead));
    cores_ = std::max({cores_, written_[to_index(index)], stage.fetch > early ? ddr_ : 0});
  }

  void follow_stage(const TileTimes::StageTimes& stage, Step& step) {
    if (stage.held && stage.matrix_depth >= step.changed) write_held(stage, step);
    if (stage.depth < step.changed) return;
    if (times_.pipelined) {
      if (step.changed == kNone) fill_ += std::min(step.slowest, stage.compute);
      step.slowest = std::max(step.slowest, stage.compute);
    } else if (stage.held || stage.fetch == 0) {
      cores_ += stage.compute;
      step.noc += stage.feed;
    } else {
      rotate(stage);
    }
  }

  void rotate(const TileTimes::StageTimes& stage) {
    const double early = after_head_start(stage.fetch, stage.first_fetch + stage.early_fetch);
    const double begin = std::max(ddr_ - early, cores_ - std::max(stage.early_fetch, early));
    ddr_ = begin + stage.fetch;
    cores_ = std::max(std::max(cores_, begin + stage.first_fetch) + stage.compute,
                      ddr_ + stage.last_job);
  }

  const TileTimes& times_;
  double head_start_;
  double lookahead_ = 0;
  double cores_ = 0;
  double ddr_ = 0;
  double gate_ = 0;  ///< when the next tile's loads may start, if they are double-buffered
  double owed_store_ = 0;
  double early_writes_ = 0;
  absl::InlinedVector<double, kUsualMostStages>
      written_;      ///< when each stage last had its held weights
  double fill_ = 0;  ///< of a pipeline
};

}  // namespace

Overlap overlap(const TileTimes& times, double head_start) {
  return Clocks(times, head_start).finish();
}

}  // namespace cimsim
