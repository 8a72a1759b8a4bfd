#include "sim/functional/verify.h"

#include <fmt/core.h>

#include <cmath>

#include "sim/functional/executor.h"
#include "sim/functional/shuffled_program.h"

namespace cimsim {
namespace {

using namespace functional;

/// Of a tensor's largest value. Sums in another order differ by far less, even in deep networks.
constexpr double kTolerance = 1e-8;
/// A tensor whose values cancel holds only the rounding errors of its inputs.
constexpr double kSmallestScale = 1e-3;

/// Holds the values that a program left in DDR against the reference, and returns the worst error.
double compare(const Block& stored, const Block& expected) {
  double scale = kSmallestScale;
  for (const double value : expected.values()) {
    if (std::isfinite(value)) scale = std::max(scale, std::abs(value));
  }
  const auto error = [&](double value, double wanted) {
    const bool same = value == wanted || (std::isnan(value) && std::isnan(wanted));
    return same || is_missing(value) ? 0 : std::abs(value - wanted) / scale;
  };
  double worst = 0;
  bool agrees = true;
  for_each_shared(stored, expected, stored.region(), [&](double value, double wanted) {
    worst = std::max(worst, error(value, wanted));
    agrees = agrees && error(value, wanted) <= kTolerance;
  });
  if (agrees) return worst;
  for_each_index(stored.region(), [&](const Index& index) {
    if (error(stored.at(index), expected.at(index)) <= kTolerance) return;
    throw VerificationError(fmt::format("the program makes {}{} {}, and the reference {}",
                                        stored.name(), index_text(index), stored.at(index),
                                        expected.at(index)));
  });
  return worst;
}

/// Reports a phase's progress in steps of a hundredth.
class Progress {
 public:
  Progress(const VerifyOptions& options, std::string_view phase, const Graph& graph)
      : options_(options), phase_(phase), total_(static_cast<double>(macs(graph))) {
    if (options_.progress) options_.progress(phase_, 0);
  }

  void advance(Count work) {
    if (!options_.progress || work == 0) return;
    done_ += static_cast<double>(work) / total_;
    if (done_ < reported_ + 0.01) return;
    reported_ = done_;
    options_.progress(phase_, std::min(done_, 1.0));
  }

 private:
  const VerifyOptions& options_;
  std::string_view phase_;
  double total_;
  double done_ = 0;
  double reported_ = 0;
};

Block stored_output(const Graph& graph, DdrContents& ddr, TensorId output) {
  Block values = ddr.read(output, to_region(whole(graph.tensor(output).shape)));
  try {
    require_present(values);
  } catch (const VerificationError& error) {
    throw VerificationError(std::string("at its end, the program ") + error.what() + " in DDR");
  }
  return values;
}

}  // namespace

Verification verify(const Storage& storage, const Arch& arch, CommandSource& program,
                    const VerifyOptions& options) {
  const Graph& graph = storage.graph();
  const SourceValues sources(graph, options.seed);
  Executor executor(storage, arch, sources, options.warm);
  Verification result;

  Progress executing(options, "executing", graph);
  ShuffledProgram shuffled(program, options.seed);
  for (Command command; shuffled.next(command); ++result.commands) {
    executor.execute(command);
    executing.advance(command.macs - command.recomputed_macs);
  }
  executor.finish();
  result.ddr_read = executor.ddr_read();
  result.ddr_written = executor.ddr_written();
  result.sram_peak = executor.sram_peak();

  // Every stored result is compared, so that a message names the first one that went wrong.
  const Graph& written = graph.as_written();
  std::map<std::string, TensorId> results;
  for (const Operator& op : graph.ops) results[op.name] = op.output;
  Progress interpreting(options, "interpreting", written);
  const std::vector<Block> outputs =
      interpret(written, {written, options.seed}, [&](OpId op, const Block& expected) {
        if (const Block* stored = executor.ddr().stored(results.at(written.op(op).name)))
          compare(*stored, expected);
        interpreting.advance(macs(written.op(op)));
      });
  for (std::size_t i = 0; i < outputs.size(); ++i) {
    const Block stored =
        stored_output(graph, executor.ddr(), results.at(written.tensor(written.outputs[i]).name));
    result.worst_error = std::max(result.worst_error, compare(stored, outputs[i]));
    result.compared_values += elements(stored.region());
  }
  return result;
}

}  // namespace cimsim
