#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>

#include "mapper/graph/graph.h"
#include "sim/reference/block.h"

namespace cimsim {

/// The values of the tensors that no operator produces: inputs, state and constants. Those given
/// by the caller come first, then those in the graph. The rest follow from the seed, scaled so
/// that activations stay alive through a deep network, and valid where they serve as indices.
/// Sparse weights keep the largest of each run. A rewritten graph gets the values of its original,
/// with the filters transformed. Nothing is stored: asking again gives the same values. The graph
/// must outlive this.
class SourceValues {
 public:
  SourceValues(const Graph& graph, std::uint64_t seed);

  /// All of the tensor's elements, row-major.
  void give(TensorId tensor, std::vector<double> values);

  /// A `Lookup` constant gets the rows that its indices select.
  Block of(TensorId tensor) const;
  Block of(TensorId tensor, const Region& region) const;

 private:
  Block look_up(const Tensor& rows, const Region& region) const;
  std::vector<double> at(TensorId tensor, const std::vector<Count>& positions) const;
  std::vector<double> dense_at(TensorId tensor, const std::vector<Count>& positions) const;
  std::vector<double> pruned_at(TensorId tensor, const std::vector<Count>& positions) const;
  std::vector<double> transformed_at(const Tensor& matrices,
                                     const std::vector<Count>& positions) const;

  const Graph* graph_;
  std::uint64_t seed_;
  std::map<TensorId, std::vector<double>> given_;
  std::shared_ptr<const SourceValues> original_;
  std::map<std::string, TensorId> original_ids_;
};

/// Sees each operator's whole result as it is computed.
using ResultObserver = std::function<void(OpId op, const Block& result)>;

/// An operator's input with this number. Source values are only worked out when they are asked for.
using OperandGetter = std::function<const Block&(int input)>;
/// May compute an operator's whole result in the interpreter's place.
using OperatorHook = std::function<std::optional<Block>(OpId op, const OperandGetter& operand)>;

/// Runs the network on whole tensors, one operator after another. Returns a block for each of
/// `Graph::outputs`.
std::vector<Block> interpret(const Graph& graph, const SourceValues& sources,
                             const ResultObserver& observer = {}, const OperatorHook& hook = {});

}  // namespace cimsim
