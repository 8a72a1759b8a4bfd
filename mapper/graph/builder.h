#pragma once

#include <map>
#include <optional>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include "mapper/graph/graph.h"

namespace cimsim {

#ifdef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION
/// A fuzzer could not tell a large, legal network from a hang.
inline constexpr Count kMaxOperators = 2'000;
#else
inline constexpr Count kMaxOperators = 1'000'000;
#endif
inline constexpr const char* kTooManyOperators =
    "the network exceeds the limit of one million operators";
inline constexpr Count kMaxTensorElements = Count{1} << 48;
inline constexpr Count kMaxElementBits = 64;

/// An input, a state tensor or a constant.
struct TensorSpec {
  std::string name;
  Shape shape;                ///< no axes stands for [1]
  std::optional<Count> bits;  ///< default: the graph's width for weights, or for activations
  Layout layout = Layout::automatic;
  std::vector<double> values;  ///< of a constant: none, one for all elements, or all, row-major
  std::string place;           ///< for messages
};

/// docs/workloads.md lists the types with their operands and attributes. A flag is the Count 0 or
/// 1, one number may stand for a list, and a Count for a real.
struct OperatorSpec {
  std::string name;
  std::string type;
  /// Weights and parameters that are left out are created as the attributes describe them.
  std::vector<TensorId> inputs;
  Attributes attributes;
  /// Of the result. Default: the data's for a layout operator, else the graph's activation width.
  std::optional<Count> bits;
  std::optional<Count> weight_bits;  ///< of the weights or the table that the operator creates
  Layout layout = Layout::automatic;
  std::string place;  ///< for messages
};

/// The width of a result for which the workload sets none.
Count default_result_bits(const Graph& graph, const Operator& op);

/// What `finish` does with operators, inputs and constants on which no output depends.
enum class Unused { refuse, drop };

/// Builds a graph in topological order, and infers each operator's shape, work and region
/// functions. Every call throws InputError with the spec's place, and then has changed nothing.
/// A result has its operator's name. Names that are taken get a suffix: "conv", "conv#2".
class GraphBuilder {
 public:
  explicit GraphBuilder(std::string name, Count activation_bits = 8, Count weight_bits = 8);

  TensorId add_input(TensorSpec spec);
  /// An input that an earlier inference left, such as a KV cache.
  TensorId add_state(TensorSpec spec);
  /// Its use makes it a weight, a parameter or a plain constant; several kinds of use get a copy
  /// each. An operator needs at least one operand that is not constant.
  TensorId add_constant(TensorSpec spec);
  /// Returns the result.
  TensorId add(OperatorSpec spec);

  /// The tensor is an operator's result. Marking it again changes nothing.
  void mark_output(TensorId tensor);
  /// The result is written to DDR as state for later inferences.
  void mark_state(TensorId tensor);
  void set_batch(Count batch);
  void add_note(std::string note);

  /// References last until the next change. Widths that are left to default are set by `finish`.
  const Tensor& tensor(TensorId id) const { return graph_.tensor(id); }
  const Graph& graph() const { return graph_; }

  /// Ids may differ in the finished graph; names stay.
  Graph finish(Unused unused) &&;

 private:
  /// What the graph does not record about a tensor.
  struct Origin {
    std::string place;
    std::optional<Count> bits;
    bool has_role = false;
  };

  TensorId add_source(TensorSpec spec, TensorRole role);
  TensorId add_tensor(Tensor tensor, Origin origin);
  TensorId in_role(TensorId constant, TensorRole role);
  TensorId add_lookup(TensorId table, TensorId indices, const Shape& shape);
  void resolve_bits();
  void refuse_unused(const std::vector<bool>& used) const;

  Graph graph_;
  std::vector<Origin> origins_;
  std::unordered_map<std::string, Count> name_uses_;
  std::map<std::pair<TensorId, TensorRole>, TensorId> copies_;
};

}  // namespace cimsim
