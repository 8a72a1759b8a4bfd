#include "mapper/estimate/overlap.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>

#include "mapper/estimate/stage_clocks.h"
#include "mapper/estimate/transfer_clocks.h"

namespace cimsim {
namespace {

/// What a pipeline takes beyond one full step for each tile. Its stages step together, so each step
/// lasts as long as its slowest stage, also while it fills and drains.
double filling_time(const TileTimes& times) {
  const List<TileTimes::Stage>& stages = times.stages;
  const int count = stages.count();
  const double tiles = times.occurrences(times.tile_counts.count() - 1);
  const int at_once = static_cast<int>(std::min(tiles, static_cast<double>(count)));
  const auto slowest = [&](int first, int end) {
    double time = 0;
    for (int index = std::max(first, 0); index < end; ++index)
      time = std::max(time, stages[index].compute);
    return time;
  };
  const double step = slowest(0, count);
  double in_steps = step * (tiles - at_once);
  double in_turn = 0;
  for (int index = 0; index < count; ++index) {
    in_steps += std::max(stages[index].first_compute, slowest(index - at_once + 1, index));
    if (index > count - at_once) in_steps += slowest(index, count);
    in_turn += stages[index].compute;
  }
  return std::max(in_steps - std::max(step, times.least_step) * tiles, in_turn - step);
}

class TileClocks {
 public:
  TileClocks(const TileTimes& times, const Handover& before)
      : times_(times),
        before_(before),
        transfers_(times.delays, before.stores),
        stages_(times, before.prefetch, transfers_),
        cores_(times.launch),
        load_gate_(before.reads_stores ? std::max(cores_, before.stores) : cores_),
        stored_(before.stores) {}

  Overlap finish() {
    follow_loop(0, kNone);
    const double quiet_end = std::max(cores_ - transfers_.memory_free(), 0.0);
    const double filling = times_.pipelined ? filling_time(times_) : 0;
    cores_ += filling;
    for (int index = 0; index < times_.stages.count(); ++index) {
      const TileTimes::Store& result = times_.stages[index].store;
      if (result.exists()) store(stages_[index].end + filling, result.last);
    }
    transfers_.flush(false);
    const double end = std::max({cores_, stored_, transfers_.memory_free()});
    return {.time = end - before_.stores + stages_.delay_before(),
            .stores = end - cores_,
            .drain = std::max(transfers_.memory_free() + times_.delays.drain - end, 0.0),
            .quiet_end = quiet_end};
  }

 private:
  // After how many tiles of the innermost loop the same waits come again. With double buffers a
  // load waits for the tile before the last, and for the store before that if a store takes a
  // while.
  Count inner_period() const {
    if (!times_.double_buffered) return 1;
    return times_.delays.store > 0 ? 3 : 2;
  }

  // `changed` is the outermost loop that has just advanced; kNone for the first tile.
  void follow_loop(int depth, int changed) {
    if (depth == times_.tile_counts.count()) {
      follow_tile(changed);
      return;
    }
    // The second tile still gains from the time in which the first was waiting.
    const bool is_innermost = depth + 1 == times_.tile_counts.count();
    const Count settling = is_innermost ? 2 : 1;
    const Count period = is_innermost ? inner_period() : 1;
    const Count tiles = times_.tile_counts[depth];
    double settled = 0;
    TransferClocks::BusyTimes busy{};
    for (Count tile = 0; tile < std::min(tiles, settling + period); ++tile) {
      if (tile == settling) {
        settled = cores_;
        busy = transfers_.busy_times();
      }
      follow_loop(depth + 1, tile == 0 ? changed : depth);
    }
    if (tiles > settling + period) {
      repeat(settled, busy,
             static_cast<double>(tiles - settling - period) / static_cast<double>(period));
    }
  }

  // Repeats what has happened since the cores were at `since`, with the lanes `busy` for so long.
  void repeat(double since, TransferClocks::BusyTimes busy, double repeats) {
    const TransferClocks::BusyTimes now = transfers_.busy_times();
    for (std::size_t way = 0; way < busy.size(); ++way)
      busy[way] = (now[way] - busy[way]) * repeats;
    skip(std::max((cores_ - since) * repeats, std::ranges::max(busy)), busy);
  }

  void skip(double time, const TransferClocks::BusyTimes& busy) {
    for (double* clock : {&cores_, &load_gate_, &stored_}) *clock += time;
    transfers_.skip(time, busy);
    stages_.skip(time);
  }

  void follow_tile(int changed) {
    const double begin = cores_;
    const double memory_before = transfers_.memory_free();
    if (!times_.double_buffered && changed != kNone) {
      for (int index = 0; index < times_.stages.count(); ++index)
        store_earlier(index, stages_[index].end, changed);
      load_gate_ = std::max(cores_, stored_);
    }
    load(changed);
    if (changed != kNone) cores_ = std::max(cores_, stored_);
    // With double buffers, the next tile's loads begin with this one's work.
    load_gate_ = std::max(load_gate_, cores_);
    if (times_.pipelined) {
      follow_pipeline(changed);
    } else if (times_.by_kind) {
      follow_kinds(changed);
    } else {
      for (int index = 0; index < times_.stages.count(); ++index)
        cores_ = follow_stage(index, cores_, changed);
    }
    if (changed != kNone && transfers_.memory_free() > memory_before)
      skip(refresh_stall(cores_ - begin), {});
  }

  void load(int changed) {
    for (int index = 0; index < times_.stages.count(); ++index) stages_[index].loaded = 0;
    const bool is_first = changed == kNone;
    bool any = false;
    for (const TileTimes::Load& load : times_.loads) {
      if (load.depth < changed) continue;
      const double latency =
          is_first ? times_.delays.first_load : times_.delays.load * load.busy_share;
      double& loaded = stages_[load.stage].loaded;
      loaded = std::max(loaded, transfers_.load(load_gate_, is_first ? load.first : load.later,
                                                latency, load.first_chunk));
      any = true;
    }
    transfers_.flush(any);
  }

  void store(double ready, const TransferTime& time) {
    stored_ = std::max(stored_, times_.double_buffered ? transfers_.store_beside_loads(ready, time)
                                                       : transfers_.store(ready, time));
  }

  // The stage's result of the tile before, if that has completed one.
  void store_earlier(int index, double ready, int changed) {
    const TileTimes::Store& result = times_.stages[index].store;
    if (changed != kNone && result.exists() && result.depth >= changed)
      store(ready, result.earlier);
  }

  // The memory's times hold its refreshes already. But one that falls between two transfers holds
  // up the second too, unless that was asked for long enough ahead. This is the mean for one step.
  double refresh_stall(double step) const {
    const double idle = std::max(step - times_.tile_memory, 0.0);
    const double ahead = times_.double_buffered ? std::max(idle - times_.delays.load, 0.0) : 0;
    const double pause = std::max(times_.delays.refresh_pause - ahead, 0.0);
    const double reach = std::min(idle, pause);
    return (pause - reach / 2) * reach / times_.delays.refresh_period;
  }

  // Weights go before the stores of another tile. Returns when the cores are free again.
  double follow_stage(int index, double free, int changed) {
    const double earlier_end = stages_[index].end;
    const double end = stages_.run(index, free, changed);
    if (times_.double_buffered) store_earlier(index, earlier_end, changed);
    return end;
  }

  // Each kind has a clock of its own until the step ends. The first tile meets them in turn.
  void follow_kinds(int changed) {
    absl::InlinedVector<double, StageClocks::kUsualMostStages> clocks;
    double latest = cores_;
    for (int index = 0; index < times_.stages.count(); ++index) {
      const std::size_t kind = to_index(times_.stages[index].core_kind);
      if (clocks.size() <= kind) clocks.resize(kind + 1, cores_);
      clocks[kind] = follow_stage(index, changed == kNone ? latest : clocks[kind], changed);
      latest = std::max(latest, clocks[kind]);
    }
    cores_ = std::max(latest, cores_ + times_.least_step);
  }

  // One step, as if the pipeline were always full. A later stage can wait for its loads and its
  // first weights while the tile is on its way to it.
  void follow_pipeline(int changed) {
    double way = 0;
    double banks = 0;
    double start = cores_;
    double step = times_.least_step;
    for (int index = 0; index < times_.stages.count(); ++index) {
      const TileTimes::Stage& stage = times_.stages[index];
      start = std::max({start, stages_[index].loaded - way,
                        stages_.write(index, changed).last - (changed == kNone ? way : 0)});
      if (stage.depth >= changed) {
        step = std::max(step, stage.compute);
        banks += stage.banks;
      }
      way += changed == kNone ? stage.first_compute : stage.compute;
    }
    cores_ = std::max(start + step, transfers_.take(TransferClocks::kBanks, start, banks) +
                                        times_.stages.front().hops);
    for (int index = 0; index < times_.stages.count(); ++index) {
      store_earlier(index, stages_[index].end, changed);
      stages_[index].end = cores_;
    }
  }

  const TileTimes& times_;
  const Handover& before_;
  TransferClocks transfers_;
  StageClocks stages_;
  double cores_;
  double load_gate_;  ///< when the next tile's loads may start
  double stored_;     ///< when the memory has taken all stores so far
};

}  // namespace

Overlap overlap(const TileTimes& times, const Handover& before) {
  return TileClocks(times, before).finish();
}

}  // namespace cimsim
