#include "sim/accuracy/data/samples.h"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <numeric>

#include "common/arithmetic.h"
#include "common/split_mix.h"
#include "common/text.h"
#include "sim/reference/interpreter.h"

namespace cimsim {
namespace {

using Extents = std::vector<Count>;

Extents without_ones(Extents extents) {
  std::erase(extents, 1);
  return extents;
}

/// A flat input takes samples of any shape with as many elements.
bool fits(const ArrayHeader& header, const Extents& wanted) {
  const Extents axes = without_ones(wanted);
  return without_ones({header.shape.begin() + 1, header.shape.end()}) == axes ||
         axes == Extents{header.sample_elements()};
}

/// An archive may also hold names of classes, or single numbers.
bool can_fit(const ArrayPlace& array, const Extents& wanted) {
  try {
    return fits(ArrayReader(array).header(), wanted);
  } catch (const InputError&) {
    return false;
  }
}

/// The array with this name, or the only one, or the only one that fits.
ArrayPlace choose_array(std::vector<ArrayPlace> arrays, const std::string& name,
                        const Extents& wanted) {
  const auto named = std::ranges::find(arrays, name, &ArrayPlace::name);
  if (named != arrays.end()) return *named;
  if (arrays.size() == 1) return arrays[0];
  const ArrayPlace first = arrays[0];
  std::erase_if(arrays, [&](const ArrayPlace& array) { return !can_fit(array, wanted); });
  if (arrays.size() == 1) return arrays[0];
  throw InputError(first.path.string(),
                   fmt::format("{} of its arrays have samples of {}; name one, as in {}",
                               arrays.empty() ? "none" : "several", shape_text(wanted),
                               excerpt((arrays.empty() ? first : arrays[0]).text())));
}

void check_shape(const ArrayPlace& array, const ArrayHeader& header, const Extents& wanted,
                 const std::string& user) {
  if (fits(header, wanted)) return;
  const Extents found(header.shape.begin() + 1, header.shape.end());
  const char* remedy = "the first axis must count the samples";
  if (header.sample_elements() ==
      std::reduce(wanted.begin(), wanted.end(), Count{1}, std::multiplies()))
    remedy = "reshape the array";
  if (std::ranges::is_permutation(without_ones(found), without_ones(wanted)))
    remedy = "transpose the array";
  throw InputError(array.text(), fmt::format("its samples are {}, but {} {}; {}", shape_text(found),
                                             user, shape_text(wanted), remedy));
}

std::vector<TensorId> open_inputs(const Graph& graph) {
  std::vector<TensorId> inputs = graph.inputs;
  std::erase_if(inputs, [&](TensorId id) { return !graph.tensor(id).values.empty(); });
  return inputs;
}

std::vector<double> read_samples(ArrayReader& reader, Count count) {
  std::vector<double> values;
  values.reserve(to_index(count * reader.header().sample_elements()));
  for (Count sample = 0; sample < count; ++sample) reader.read_sample(values);
  return values;
}

}  // namespace

Samples::Samples(const Graph& graph, Count count)
    : graph_(&graph), inputs_(open_inputs(graph)), count_(count) {}

Samples::Samples(const Graph& graph, const std::string& data,
                 const std::optional<std::string>& labels)
    : Samples(graph, 0) {
  const std::vector<ArrayPlace> arrays = arrays_at(data);
  for (const TensorId id : inputs_) {
    const Tensor& input = graph.tensor(id);
    if (inputs_.size() > 1 && std::ranges::count(arrays, input.name, &ArrayPlace::name) == 0) {
      throw InputError(
          data, fmt::format(
                    "the model has {} inputs, and this has no array for {}; give a .npz file with "
                    "an array named as each, or export weights as initializers",
                    inputs_.size(), excerpt(input.name)));
    }
    const Extents wanted = sample_shape(graph, input);
    const ArrayPlace& array = arrays_.emplace_back(choose_array(arrays, input.name, wanted));
    const ArrayHeader header = ArrayReader(array).header();
    check_shape(array, header, wanted, "input " + excerpt(input.name) + " takes");
    if (count_ != 0 && count_ != header.shape[0]) {
      throw InputError(array.text(), fmt::format("it has {} samples, but {} has {}",
                                                 header.shape[0], arrays_[0].text(), count_));
    }
    count_ = header.shape[0];
    read_through(array, std::nullopt);
  }
  if (labels) add_labels(*labels);
}

void Samples::add_labels(const std::string& location) {
  const ScoredOutput axis(*graph_);
  if (axis.classes == 1)
    throw InputError(location,
                     "the model's output has no scores to choose among; leave the labels out");
  labels_ = choose_array(arrays_at(location), "labels", {axis.choices});
  const ArrayHeader header = ArrayReader(*labels_).header();
  if (header.sample_elements() != axis.choices) {
    throw InputError(labels_->text(),
                     fmt::format("it is {}, but a sample chooses among {} classes at {} place{}; "
                                 "give the numbers of classes, not one-hot rows",
                                 shape_text(header.shape), axis.classes, axis.choices,
                                 axis.choices == 1 ? "" : "s"));
  }
  if (header.shape[0] != count_) {
    throw InputError(labels_->text(), fmt::format("too {} labels: it has {}, for {} samples",
                                                  header.shape[0] < count_ ? "few" : "many",
                                                  header.shape[0], count_));
  }
  read_through(*labels_, axis.classes);
}

void Samples::read_through(const ArrayPlace& array, std::optional<Count> classes) {
  ArrayReader reader(array);
  for (Count sample = 0; sample < count_; ++sample) {
    for (const double value : read_samples(reader, 1)) {
      digest_ = split_mix(digest_, std::bit_cast<std::uint64_t>(value));
      if (!classes ||
          (value >= 0 && value < static_cast<double>(*classes) && value == std::floor(value)))
        continue;
      throw InputError(
          array.text(),
          fmt::format("sample {} has the label {}, but the model's classes are 0 to {}", sample,
                      value, *classes - 1));
    }
  }
}

Count Samples::batch_count() const { return ceil_div(count_, graph_->batch); }

Count Samples::batch_elements() const {
  Count total = 0;
  for (const TensorId id : inputs_) total += elements(graph_->tensor(id).shape);
  return total;
}

std::uint64_t Samples::digest() const {
  return split_mix(digest_, static_cast<std::uint64_t>(count_));
}

std::vector<std::filesystem::path> Samples::files() const {
  std::vector<std::filesystem::path> paths(arrays_.size());
  std::ranges::transform(arrays_, paths.begin(), &ArrayPlace::path);
  if (labels_) paths.push_back(labels_->path);
  return paths;
}

Samples Samples::first(Count count) const {
  Samples fewer = *this;
  fewer.count_ = std::min(count, count_);
  return fewer;
}

std::function<Batch()> Samples::reader() const {
  std::vector<ArrayReader> readers(arrays_.begin(), arrays_.end());
  if (labels_) readers.emplace_back(*labels_);
  return [this, readers = std::move(readers), number = Count{0}]() mutable {
    Batch batch{number, std::min(graph_->batch, count_ - number * graph_->batch)};
    ++number;
    for (std::size_t index = 0; index < inputs_.size(); ++index) {
      const TensorId id = inputs_[index];
      std::vector<double> values;
      if (is_seeded()) {
        const Block seeded = SourceValues(*graph_, static_cast<std::uint64_t>(number)).of(id);
        values.assign(seeded.values().begin(), seeded.values().end());
      } else {
        values = read_samples(readers[index], batch.samples);
      }
      const std::size_t real = values.size();
      values.resize(to_index(elements(graph_->tensor(id).shape)));
      for (std::size_t at = real; at < values.size(); ++at) values[at] = values[at - real];
      batch.inputs.emplace_back(id, std::move(values));
    }
    if (labels_) batch.labels = read_samples(readers.back(), batch.samples);
    return batch;
  };
}

}  // namespace cimsim
