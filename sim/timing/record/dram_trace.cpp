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

  void chunk_sent(const Job& job, std::span<const StridedRuns> runs, Cycles now) override {
    Count repeated = (job.transfer.repeated - job.bytes_sent).value();
    for (const StridedRuns& piece : runs) {
      write_split(job, piece, std::clamp<Count>(repeated, 0, piece.bytes().value()), now);
      repeated -= piece.bytes().value();
    }
  }

 private:
  void write_split(const Job& job, const StridedRuns& piece, Count repeated, Cycles now) {
    const Transfer& transfer = job.transfer;
    Count whole = repeated / piece.run.value();
    write(job, {piece.address, piece.run, whole, piece.stride}, transfer.repeat_cause, now);
    if (const Bytes part(repeated % piece.run.value()); part > Bytes(0)) {
      const Count address = piece.address + whole++ * piece.stride;
      write(job, {address, part, 1, piece.stride}, transfer.repeat_cause, now);
      write(job, {address + part.value(), piece.run - part, 1, piece.stride}, transfer.cause, now);
    }
    write(job, {piece.address + whole * piece.stride, piece.run, piece.runs - whole, piece.stride},
          transfer.cause, now);
  }

  void write(const Job& job, const StridedRuns& piece, Cause cause, Cycles now) {
    if (piece.runs == 0) return;
    *options_->dram_trace << fmt::format(
        "{},{},{},{},{},{:.3f},{},{}\n", is_read(cause) ? 'R' : 'W', piece.address,
        piece.run.value(), piece.runs, piece.runs == 1 ? piece.run.value() : piece.stride,
        (now / clock_).value() * 1e9, name(cause),
        csv_text_cell(name_at(options_->tensor_names, job.transfer.tensor)));
  }

  Hertz clock_;
  const SimulationOptions* options_;
};

}  // namespace

std::unique_ptr<Trace> make_dram_trace(const Arch& arch, const SimulationOptions& options) {
  return std::make_unique<DramTrace>(arch, options);
}

}  // namespace cimsim
