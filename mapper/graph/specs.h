#pragma once

#include <optional>
#include <string>
#include <vector>

#include "mapper/graph/graph.h"
#include "mapper/graph/routing.h"

// What a reader hands to the GraphBuilder, and the limits that it is held to.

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

/// What applies to a whole network, whatever file it comes from.
struct ModelSettings {
  std::optional<Count> weight_group;  ///< the `group` of linear layers and matmuls that have none
  std::optional<Count> state_bits;    ///< in place of what the file gives its state
  Routing routing;
};

/// An input, a state tensor or a constant.
struct TensorSpec {
  std::string name;
  Shape shape;                ///< no axes stands for [1]
  std::optional<Count> bits;  ///< default: the graph's width for weights, or for activations
  Layout layout = Layout::automatic;
  std::vector<double> values;  ///< of a constant: none, one for all elements, or all, row-major
  std::string place;           ///< for messages
  std::vector<double> steps;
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

}  // namespace cimsim
