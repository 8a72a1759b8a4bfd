#include "driver/accuracy/subject.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/text.h"
#include "driver/digest.h"

namespace cimsim {
namespace {

constexpr Count kCalibratedSamples = 200;
/// Small networks get several seeded samples, so that their SNRs rest on enough outputs.
constexpr Count kSeededMacs = 100'000'000;
constexpr Count kMostSeededSamples = 64;

/// Widths come from the timed graph, and the batch changes no value.
Graph read_plainly(const std::filesystem::path& path, WorkloadOptions reading,
                   ConstantValues values) {
  reading.values = values;
  reading.batch = reading.activation_bits = reading.weight_bits = std::nullopt;
  reading.model = {};
  reading.rewrites = {};
  return read_workload(path, reading);
}

/// Those that the reader gives only where it keeps the values.
std::vector<std::string> notes_on_values(const Graph& graph, const std::filesystem::path& path,
                                         const WorkloadOptions& reading) {
  const std::vector<std::string> usual = read_plainly(path, reading, ConstantValues::small).notes;
  std::vector<std::string> notes = graph.notes;
  std::erase_if(notes,
                [&](const std::string& note) { return std::ranges::count(usual, note) > 0; });
  return notes;
}

std::shared_ptr<const Graph> graph_with_values(const std::filesystem::path& path,
                                               const WorkloadOptions& reading) {
  auto graph = std::make_shared<const Graph>(read_plainly(path, reading, ConstantValues::all));
  if (const Tensor* input = weights_among_inputs(*graph)) {
    throw InputError(path.string(),
                     fmt::format("the weights {} are an input, so the file lacks their values; "
                                 "export the model with its parameters",
                                 excerpt(input->name)));
  }
  if (const Tensor* constant = constant_without_values(*graph)) {
    throw InputError(
        path.string(),
        fmt::format("cimsim cannot work out the values of {}; export the model with its "
                    "constants folded, and as dense tensors",
                    excerpt(constant->name)));
  }
  return graph;
}

std::shared_ptr<const Graph> graph_to_evaluate(const std::filesystem::path& path,
                                               std::shared_ptr<const Graph> timed,
                                               const WorkloadOptions& reading) {
  if (timed->original || timed->has_open_methods) {
    throw InputError(
        "accuracy does not model the rounding of Winograd and FFT convs; use the method direct");
  }
  for (const Tensor& tensor : timed->tensors) {
    if (tensor.sparsity.is_dense()) continue;
    throw InputError(
        fmt::format("accuracy does not prune weights such as {}; give it a model that has been "
                    "pruned, and leave out sparsity",
                    excerpt(tensor.name)));
  }
  return can_hold_weights(path) ? graph_with_values(path, reading) : std::move(timed);
}

ValueOrigin origin_of(const Graph& graph, const AccuracyOptions& options) {
  if (constant_without_values(graph) != nullptr)
    return options.data ? ValueOrigin::seeded_weights : ValueOrigin::seeded;
  return options.data ? ValueOrigin::real : ValueOrigin::seeded_inputs;
}

Samples samples_to_run(const Graph& graph, const AccuracyOptions& options, ValueOrigin origin) {
  if (!options.data) {
    const Count batches =
        std::clamp<Count>(kSeededMacs / std::max<Count>(macs(graph), 1), 1, kMostSeededSamples);
    return {graph, options.samples.value_or(batches * graph.batch)};
  }
  const Samples all(graph, *options.data,
                    origin == ValueOrigin::real ? options.labels : std::nullopt);
  return all.first(options.samples.value_or(all.count()));
}

Samples samples_to_calibrate(const Graph& graph, const AccuracyOptions& options,
                             const Samples& data) {
  if (!options.calibration)
    return data.first(options.calibration_samples.value_or(kCalibratedSamples));
  const Samples all(graph, *options.calibration, std::nullopt);
  return all.first(options.calibration_samples.value_or(all.count()));
}

std::string values_digest(const Graph& graph) {
  Digest digest;
  for (const Tensor& tensor : graph.tensors) {
    // Seeded values follow from the name.
    digest << tensor.name << digest_of(tensor.values) << digest_of(tensor.steps);
  }
  return graph_digest(graph) + digest.text();
}

}  // namespace

AccuracySubject::AccuracySubject(const std::filesystem::path& path,
                                 std::shared_ptr<const Graph> timed, const RunOptions& options)
    : graph_(graph_to_evaluate(path, std::move(timed), options.reading)),
      origin_(origin_of(*graph_, options.accuracy)),
      network_(*graph_),
      data_(samples_to_run(*graph_, options.accuracy, origin_)),
      calibration_(samples_to_calibrate(*graph_, options.accuracy, data_)),
      digest_(
          fmt::format("{} {} {}", values_digest(*graph_), data_.digest(), calibration_.digest())),
      files_(data_.files()) {
  std::ranges::copy(calibration_.files(), std::back_inserter(files_));
  if (can_hold_weights(path)) notes_ = notes_on_values(*graph_, path, options.reading);
  if (origin_ == ValueOrigin::seeded_inputs)
    notes_.emplace_back("without --data the inputs are seeded, so there are SNRs but no top-1");
  if (origin_ == ValueOrigin::seeded || origin_ == ValueOrigin::seeded_weights) {
    notes_.push_back(fmt::format(
        "{} has no trained weights, so they are seeded{}, and there are SNRs but no top-1",
        excerpt(graph_->name), origin_ == ValueOrigin::seeded ? " like its inputs" : ""));
  }
  if (options.accuracy.data && !options.accuracy.calibration)
    notes_.push_back(fmt::format(
        "without --calibration, ranges are calibrated on the first {} samples of --data",
        calibration_.count()));
  if (options.accuracy.samples > data_.count())
    notes_.push_back(fmt::format("--data has only {} samples", data_.count()));
  if (origin_ == ValueOrigin::real) note_output();
}

void AccuracySubject::note_output() {
  const ScoredOutput& scored = network_.output();
  const Tensor& output = graph_->tensor(graph_->outputs[scored.number]);
  if (graph_->outputs.size() > 1) {
    notes_.push_back(
        fmt::format("of the {} outputs, only that of {} is scored; --outputs chooses another",
                    graph_->outputs.size(), excerpt(output.name)));
  }
  if (scored.choices > 1 && scored.classes > 1)
    notes_.push_back(fmt::format("the output is {}, and its classes are taken to be on axis {}",
                                 to_string(output.shape), scored.class_axis));
}

}  // namespace cimsim
