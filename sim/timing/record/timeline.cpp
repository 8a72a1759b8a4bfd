#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

#include "arch/spec/core_kinds.h"
#include "common/json.h"
#include "mapper/program/command_names.h"
#include "sim/timing/record/trace.h"

namespace cimsim {
namespace {

constexpr std::array<std::string_view, 5> kFixedTracks{"groups", "sequencer", "dma weights",
                                                       "dma loads", "dma stores"};
enum Track : std::size_t {
  kGroupTrack,
  kSequencerTrack,
  kWeightTrack,
  kLoadTrack,
  kStoreTrack,
  kFirstCoreTrack
};

/// A Chrome trace, with a track for each engine.
class Timeline : public Trace {
 public:
  Timeline(const Arch& arch, const SimulationOptions& options)
      : clock_(arch.clock),
        options_(&options),
        kinds_(arch),
        track_ends_(kFirstCoreTrack + 2 * to_index(kinds_.cores()), kUnused),
        events_(*options.timeline, {{"displayTimeUnit", "ns"}}, "traceEvents") {
    events_.add(
        {{"pid", 1}, {"ph", "M"}, {"name", "process_name"}, {"args", {{"name", arch.name}}}});
  }

  void ended(const ActiveCommand& active, Cycles now) override {
    const std::size_t core = kFirstCoreTrack + 2 * static_cast<std::size_t>(active.first_core);
    if (active.kind == CommandKind::launch) add_command(kSequencerTrack, active, now);
    if (active.computes()) add_command(core, active, now);
    if (active.kind == CommandKind::write_weights) add_command(core + 1, active, now);
    if (active.ddr_bytes == Bytes(0)) return;
    const Track read_track = active.kind == CommandKind::load ? kLoadTrack : kWeightTrack;
    add_command(active.kind == CommandKind::store ? kStoreTrack : read_track, active, now);
  }

  void occupancy_changed(Bytes occupancy, Cycles now) override {
    add_counter("SRAM occupancy", now, {{"bytes", occupancy.value()}});
  }

  void finish(const Counters& counters) override {
    Cycles start;
    for (int group = 0; const Tally& tally : counters.groups) {
      add_slice(kGroupTrack, name_at(options_->group_names, group), start, start + tally.cycles,
                {{"group", group}});
      start += tally.cycles;
      ++group;
    }
    start = Cycles(0);
    for (const Sample& sample : counters.samples) {
      const Cycles length = std::min(counters.sample_period, counters.total.cycles - start);
      if (length == Cycles(0)) break;
      add_counter("DDR GB/s", start,
                  {{"read", sample.ddr_read.real() / nanoseconds(length)},
                   {"write", sample.ddr_written.real() / nanoseconds(length)}});
      start += length;
    }
    add_counter("DDR GB/s", start, {{"read", 0}, {"write", 0}});
    events_.finish();
    *options_->timeline << '\n';
  }

 private:
  static constexpr Cycles kUnused{-1};

  static constexpr double kNanosecondsInMicrosecond = 1e3;

  double nanoseconds(Cycles time) const { return (time / clock_).value() * 1e9; }
  /// In microseconds. Viewers work in whole nanoseconds, and slices that are rounded apart could
  /// overlap, so both ends are rounded first.
  double time_between(Cycles start, Cycles end) const {
    return (std::round(nanoseconds(end)) - std::round(nanoseconds(start))) /
           kNanosecondsInMicrosecond;
  }

  void add_command(std::size_t track, const ActiveCommand& active, Cycles end) {
    Json details{{"command", active.id}, {"group", name_at(options_->group_names, active.group)}};
    if (active.cores > 1) details["cores"] = active.cores;
    if (active.replica > 0) details["replica"] = active.replica;
    if (active.local_write.bytes > Bytes(0)) details["writes to core"] = active.local_write.core;
    if (active.ddr_bytes > Bytes(0)) {
      details["bytes"] = active.ddr_bytes.value();
      details["cause"] = name(active.transfer.cause);
      details["tensor"] = name_at(options_->tensor_names, active.transfer.tensor);
    }
    add_slice(track, name(active.kind), active.start, end, std::move(details));
  }

  /// Slices on a track may not overlap, so one that was pipelined starts where the last one ended.
  void add_slice(std::size_t track, std::string_view title, Cycles start, Cycles end,
                 Json details) {
    if (track_ends_[track] == kUnused) name_track(track);
    const Cycles from = std::max(start, track_ends_[track]);
    track_ends_[track] = end;
    events_.add({{"pid", 1},
                 {"ph", "X"},
                 {"tid", track + 1},
                 {"name", title},
                 {"ts", time_between(Cycles(0), from)},
                 {"dur", time_between(from, end)},
                 {"args", std::move(details)}});
  }

  std::string core_title(std::size_t track) const {
    const auto core = static_cast<Count>((track - kFirstCoreTrack) / 2);
    return fmt::format("core {}{} {}", core,
                       kinds_.count() > 1 ? " (" + kinds_.at_core(core).name + ")" : "",
                       (track - kFirstCoreTrack) % 2 == 0 ? "compute" : "weights");
  }

  void name_track(std::size_t track) {
    const std::string title =
        track < kFirstCoreTrack ? std::string(kFixedTracks[track]) : core_title(track);
    events_.add({{"pid", 1},
                 {"ph", "M"},
                 {"tid", track + 1},
                 {"name", "thread_name"},
                 {"args", {{"name", title}}}});
  }

  void add_counter(std::string_view title, Cycles time, Json values) {
    events_.add({{"pid", 1},
                 {"ph", "C"},
                 {"name", title},
                 {"ts", time_between(Cycles(0), time)},
                 {"args", std::move(values)}});
  }

  Hertz clock_;
  const SimulationOptions* options_;
  CoreKinds kinds_;
  std::vector<Cycles> track_ends_;
  JsonItemWriter events_;
};

}  // namespace

std::unique_ptr<Trace> make_timeline(const Arch& arch, const SimulationOptions& options) {
  return std::make_unique<Timeline>(arch, options);
}

}  // namespace cimsim
