#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <ostream>

#include "arch/spec/core_kinds.h"
#include "sim/timing/record/trace.h"

namespace cimsim {
namespace {

constexpr std::array<std::string_view, 10> kCounterNames{
    "group",  "launching",     "sram_bytes",        "dma_chunks",      "loads",
    "stores", "weight_writes", "cores_multiplying", "cores_on_vector", "ddr_bytes_requested"};
enum Signal : std::size_t {
  kGroup,
  kLaunching,
  kSramBytes,
  kDmaChunks,
  kLoads,
  kStores,
  kWeightWrites,
  kMultiplying,
  kOnVector,
  kBytesRequested,
  kFirstCore
};
/// Further cores appear only in the counts.
constexpr Count kMostCoreSignals = 256;

/// A value change dump. It is written here, since SystemC's own writer needs a file name.
class Waveform : public Trace {
 public:
  Waveform(const Arch& arch, std::ostream& out)
      : clock_(arch.clock),
        out_(&out),
        values_(kFirstCore +
                static_cast<std::size_t>(std::min(CoreKinds(arch).cores(), kMostCoreSignals))),
        written_(values_.size(), -1) {
    out << "$timescale 1 ps $end\n$scope module chip $end\n";
    for (std::size_t signal = 0; signal < values_.size(); ++signal) {
      out << (signal < kFirstCore
                  ? fmt::format("$var integer 64 s{} {} $end\n", signal, kCounterNames[signal])
                  : fmt::format("$var wire 1 s{} core{}_busy $end\n", signal, signal - kFirstCore));
      changed_.push_back(signal);
    }
    out << "$upscope $end\n$enddefinitions $end\n";
  }

  void started(const ActiveCommand& active, Cycles now) override {
    if (active.kind == CommandKind::launch) at(kGroup, now) = active.group;
    count(active, 1, now);
  }
  void ended(const ActiveCommand& active, Cycles now) override { count(active, -1, now); }
  void chunk_sent(const ActiveCommand& /*active*/, std::span<const StridedRuns> runs,
                  Cycles now) override {
    ++at(kDmaChunks, now);
    for (const StridedRuns& strided : runs) at(kBytesRequested, now) += strided.bytes().value();
  }
  void chunk_arrived(Cycles now) override { --at(kDmaChunks, now); }
  void occupancy_changed(Bytes occupancy, Cycles now) override {
    at(kSramBytes, now) = occupancy.value();
  }
  /// Posted writes outlast the last command, and a viewer stops at the last time that it reads.
  void finish(const Counters& counters) override {
    flush();
    if (counters.total.cycles > stamped_) stamp(counters.total.cycles);
  }

 private:
  void count(const ActiveCommand& active, Count change, Cycles now) {
    static constexpr std::array<std::pair<CommandKind, Signal>, 6> kCounted{
        {{CommandKind::launch, kLaunching},
         {CommandKind::load, kLoads},
         {CommandKind::store, kStores},
         {CommandKind::write_weights, kWeightWrites},
         {CommandKind::multiply, kMultiplying},
         {CommandKind::vector, kOnVector}}};
    for (const auto& [kind, signal] : kCounted) {
      if (active.kind == kind) at(signal, now) += change;
    }
    if (active.computes() && active.first_core < kMostCoreSignals) {
      at(kFirstCore + static_cast<std::size_t>(active.first_core), now) += change;
    }
  }

  /// Only the value that a signal has at the end of a cycle is written.
  Count& at(std::size_t signal, Cycles now) {
    if (now > time_) flush();
    time_ = now;
    changed_.push_back(signal);
    return values_[signal];
  }

  void flush() {
    std::string changes;
    for (const std::size_t signal : changed_) {
      if (values_[signal] == written_[signal]) continue;
      written_[signal] = values_[signal];
      changes += signal < kFirstCore ? fmt::format("b{:b} s{}\n", values_[signal], signal)
                                     : fmt::format("{}s{}\n", values_[signal], signal);
    }
    changed_.clear();
    if (changes.empty()) return;
    stamp(time_);
    *out_ << changes;
  }

  void stamp(Cycles time) {
    stamped_ = time;
    *out_ << fmt::format("#{:.0f}\n", (time / clock_).value() * 1e12);
  }

  Hertz clock_;
  std::ostream* out_;
  Cycles time_;
  Cycles stamped_;
  std::vector<Count> values_;
  std::vector<Count> written_;
  std::vector<std::size_t> changed_;
};

}  // namespace

std::unique_ptr<Trace> make_waveform(const Arch& arch, const SimulationOptions& options) {
  return std::make_unique<Waveform>(arch, *options.vcd);
}

}  // namespace cimsim
