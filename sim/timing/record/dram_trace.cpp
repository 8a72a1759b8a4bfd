#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "common/csv.h"
#include "sim/timing/record/trace.h"

namespace cimsim {
namespace {

/// The DMA's requests as CSV. A transfer says how many of its bytes are repeated but not which, so
/// its first bytes take that cause.
class DramTrace : public Trace {
 public:
  DramTrace(const Arch& arch, const SimulationOptions& options)
      : clock_(arch.clock), options_(&options) {
    *options_->dram_trace << "op,address,run_bytes,runs,stride_bytes,time_ns,cause,tensor\n";
  }

  void chunk_sent(const ActiveCommand& active, std::span<const StridedRuns> runs,
                  Cycles now) override {
    Count repeated = (active.transfer.repeated - active.bytes_sent).value();
    for (const StridedRuns& strided : runs) {
      write_split(active, strided, std::clamp<Count>(repeated, 0, strided.bytes().value()), now);
      repeated -= strided.bytes().value();
    }
  }

 private:
  void write_split(const ActiveCommand& active, const StridedRuns& strided, Count repeated,
                   Cycles now) {
    const Transfer& transfer = active.transfer;
    Count whole = repeated / strided.run.value();
    write(active, {strided.address, strided.run, whole, strided.stride}, transfer.repeat_cause,
          now);
    if (const Bytes part(repeated % strided.run.value()); part > Bytes(0)) {
      const Count address = strided.address + whole++ * strided.stride;
      write(active, {address, part, 1, strided.stride}, transfer.repeat_cause, now);
      write(active, {address + part.value(), strided.run - part, 1, strided.stride}, transfer.cause,
            now);
    }
    write(active,
          {strided.address + whole * strided.stride, strided.run, strided.runs - whole,
           strided.stride},
          transfer.cause, now);
  }

  void write(const ActiveCommand& active, const StridedRuns& strided, Cause cause, Cycles now) {
    if (strided.runs == 0) return;
    *options_->dram_trace << fmt::format(
        "{},{},{},{},{},{:.3f},{},{}\n", is_read(cause) ? 'R' : 'W', strided.address,
        strided.run.value(), strided.runs, strided.runs == 1 ? strided.run.value() : strided.stride,
        (now / clock_).value() * 1e9, name(cause),
        csv_text_cell(name_at(options_->tensor_names, active.transfer.tensor)));
  }

  Hertz clock_;
  const SimulationOptions* options_;
};

}  // namespace

std::unique_ptr<Trace> make_dram_trace(const Arch& arch, const SimulationOptions& options) {
  return std::make_unique<DramTrace>(arch, options);
}

}  // namespace cimsim
