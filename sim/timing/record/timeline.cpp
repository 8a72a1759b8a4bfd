#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <ostream>

#include "common/json_string.h"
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
        track_ends_(kFirstCoreTrack + 2 * static_cast<std::size_t>(arch.core.count), kUnused) {
    *options_->timeline << R"({"displayTimeUnit":"ns","traceEvents":[)" << '\n'
                        << R"({"ph":"M","pid":1,"name":"process_name","args":{"name":)"
                        << json_string(arch.name) << "}}";
  }

  void ended(const Job& job, Cycles now) override {
    const std::size_t core = kFirstCoreTrack + 2 * static_cast<std::size_t>(job.first_core);
    if (job.kind == CommandKind::launch) add_command(kSequencerTrack, job, now);
    if (job.computes()) add_command(core, job, now);
    if (job.kind == CommandKind::write_weights) add_command(core + 1, job, now);
    if (job.ddr_bytes == Bytes(0)) return;
    const Track read_track = job.kind == CommandKind::load ? kLoadTrack : kWeightTrack;
    add_command(job.kind == CommandKind::store ? kStoreTrack : read_track, job, now);
  }

  void occupancy_changed(Bytes occupancy, Cycles now) override {
    add_counter("SRAM occupancy", now, fmt::format(R"("bytes":{})", occupancy.value()));
  }

  void finish(const Counters& counters) override {
    Cycles start;
    for (int group = 0; const Tally& tally : counters.groups) {
      add_slice(kGroupTrack, name_at(options_->group_names, group), start, start + tally.cycles,
                fmt::format(R"("group":{})", group));
      start += tally.cycles;
      ++group;
    }
    start = Cycles(0);
    for (const Sample& sample : counters.samples) {
      const Cycles length = std::min(counters.sample_period, counters.total.cycles - start);
      if (length == Cycles(0)) break;
      const double nanoseconds = microseconds(length) * 1e3;
      add_counter(
          "DDR GB/s", start,
          fmt::format(R"("read":{:.6g},"write":{:.6g})", sample.ddr_read.real() / nanoseconds,
                      sample.ddr_written.real() / nanoseconds));
      start += length;
    }
    add_counter("DDR GB/s", start, R"("read":0,"write":0)");
    *options_->timeline << "\n]}\n";
  }

 private:
  static constexpr Cycles kUnused{-1};

  double microseconds(Cycles time) const { return (time / clock_).value() * 1e6; }
  /// Viewers work in whole nanoseconds, and slices that are rounded apart could overlap.
  double timestamp(Cycles time) const { return std::round(microseconds(time) * 1e3) / 1e3; }

  void add_command(std::size_t track, const Job& job, Cycles end) {
    std::string details = fmt::format(R"("command":{},"group":{})", job.id,
                                      json_string(name_at(options_->group_names, job.group)));
    if (job.cores > 1) details += fmt::format(R"(,"cores":{})", job.cores);
    if (job.ddr_bytes > Bytes(0)) {
      details += fmt::format(R"(,"bytes":{},"cause":"{}","tensor":{})", job.ddr_bytes.value(),
                             name(job.transfer.cause),
                             json_string(name_at(options_->tensor_names, job.transfer.tensor)));
    }
    add_slice(track, name(job.kind), job.start, end, details);
  }

  /// Slices on a track may not overlap, so one that was pipelined starts where the last one ended.
  void add_slice(std::size_t track, std::string_view title, Cycles start, Cycles end,
                 const std::string& details) {
    if (track_ends_[track] == kUnused) name_track(track);
    const double from = timestamp(std::max(start, track_ends_[track]));
    track_ends_[track] = end;
    add(fmt::format(R"("ph":"X","tid":{},"name":{},"ts":{:.3f},"dur":{:.3f},"args":{{{}}})",
                    track + 1, json_string(title), from, timestamp(end) - from, details));
  }

  void name_track(std::size_t track) {
    const std::string title =
        track < kFirstCoreTrack
            ? std::string(kFixedTracks[track])
            : fmt::format("core {} {}", (track - kFirstCoreTrack) / 2,
                          (track - kFirstCoreTrack) % 2 == 0 ? "compute" : "weights");
    add(fmt::format(R"("ph":"M","tid":{},"name":"thread_name","args":{{"name":"{}"}})", track + 1,
                    title));
  }

  void add_counter(std::string_view title, Cycles time, const std::string& values) {
    add(fmt::format(R"("ph":"C","name":"{}","ts":{:.3f},"args":{{{}}})", title, timestamp(time),
                    values));
  }

  void add(const std::string& fields) { *options_->timeline << ",\n{\"pid\":1," << fields << '}'; }

  Hertz clock_;
  const SimulationOptions* options_;
  std::vector<Cycles> track_ends_;
};

}  // namespace

std::unique_ptr<Trace> make_timeline(const Arch& arch, const SimulationOptions& options) {
  return std::make_unique<Timeline>(arch, options);
}

}  // namespace cimsim
