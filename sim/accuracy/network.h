#pragma once

#include <functional>
#include <set>

#include "sim/accuracy/data/samples.h"
#include "sim/accuracy/layer.h"

namespace cimsim {

/// Of matrices, in all. Each takes memory as a real number, as a code and as cells.
inline constexpr Count kMostWeights = Count{1} << 29;

/// A graph on the reference interpreter, whose contractions the caller computes.
class Network {
 public:
  /// Constants without values get seeded ones. The graph must outlive this. Throws InputError.
  explicit Network(const Graph& graph);

  const Graph& graph() const { return *graph_; }
  const ScoredOutput& output() const { return output_; }
  const std::vector<Layer>& layers() const { return layers_; }

  /// Gives the sums of the layer with this number, without its bias.
  using Product = std::function<std::vector<double>(std::size_t layer, LayerOperands operands)>;
  /// Returns the scored output, without a zero-point.
  std::vector<double> run(const Batch& batch, const Product& product) const;
  std::vector<double> run_in_floats(const Batch& batch) const;

 private:
  void add_layer(OpId id);
  std::vector<double> fold_norms(Layer& layer);

  const Graph* graph_;
  ScoredOutput output_;
  std::vector<Layer> layers_;
  std::map<OpId, std::size_t> layer_numbers_;
  std::set<OpId> folded_;
};

/// The first input that stands where a layer has its weights, or null.
const Tensor* weights_among_inputs(const Graph& graph);
/// The first constant that has no values, or null.
const Tensor* constant_without_values(const Graph& graph);

}  // namespace cimsim
