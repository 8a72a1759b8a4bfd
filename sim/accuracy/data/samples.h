#pragma once

#include <optional>

#include "mapper/graph/graph.h"
#include "sim/accuracy/data/array_file.h"
#include "sim/accuracy/data/scored_output.h"

namespace cimsim {

/// What one run of the network takes.
struct Batch {
  Count number = 0;
  Count samples = 0;  ///< the last batch repeats its own to fill the inputs
  std::vector<std::pair<TensorId, std::vector<double>>> inputs;
  std::vector<double> labels;
};

/// Values for a network's inputs, with labels or without. None are kept in memory.
class Samples {
 public:
  /// Seeded ones. The graph must outlive this.
  Samples(const Graph& graph, Count count);
  /// Reads the files to their ends. Throws InputError if they are faulty or do not fit the network.
  Samples(const Graph& graph, const std::string& data, const std::optional<std::string>& labels);

  Count count() const { return count_; }
  Count batch_count() const;
  /// Of all inputs together, in one batch.
  Count batch_elements() const;
  bool is_seeded() const { return arrays_.empty(); }
  bool has_labels() const { return labels_.has_value(); }
  /// Of the values, however they are stored, and of their count.
  std::uint64_t digest() const;
  std::vector<std::filesystem::path> files() const;
  Samples first(Count count) const;

  /// Gives the batches in turn.
  std::function<Batch()> reader() const;

 private:
  void add_labels(const std::string& location);
  void read_through(const ArrayPlace& array, std::optional<Count> classes);

  const Graph* graph_;
  std::vector<TensorId> inputs_;
  std::vector<ArrayPlace> arrays_;  ///< for each of them
  std::optional<ArrayPlace> labels_;
  Count count_ = 0;
  std::uint64_t digest_ = 0;
};

}  // namespace cimsim
