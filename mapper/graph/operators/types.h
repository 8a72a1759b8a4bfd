#pragma once

#include <string_view>
#include <vector>

#include "mapper/graph/graph.h"

namespace cimsim {

class GraphBuilder;
class Inference;
struct OperatorSpec;

/// Vector-unit operations. An addition, multiply-add, comparison, selection or copy is one. Any
/// other function of one value is assumed to be interpolated: a table look-up and a multiply-add.
inline constexpr Count kSimpleStep = 1;
inline constexpr Count kTableStep = 2;

/// All that is known about a type of operator, but for its arithmetic.
struct OperatorType {
  std::string_view name;
  OpKind kind;
  /// Checks operands and attributes, and gives the result's shape, region functions and traits.
  void (*infer)(Inference&);
  std::vector<std::string_view> attributes;
  /// For each output element, unless `infer` works it out.
  Count vector_operations = kSimpleStep;
  /// Files that are older than the type may have a block of its name, which then comes first.
  bool yields_to_blocks = false;
  /// Of a composite: adds the operators that it stands for, once `infer` has checked its spec.
  TensorId (*expand)(GraphBuilder&, const OperatorSpec&, const Inference&) = nullptr;
};

/// Those that a graph can hold.
const std::vector<OperatorType>& operator_types();
/// Those, and the composites.
const std::vector<OperatorType>& writable_types();
/// Ignores letter case and underscores, so that "BatchNorm" is found. Null if there is none.
const OperatorType* find_operator_type(std::string_view name);

enum class AttributeKind { integer, real, flag, word, padding };

/// An attribute's name means the same kind of value in every type.
AttributeKind attribute_kind(std::string_view name);

std::vector<OperatorType> contraction_types();
std::vector<OperatorType> elementwise_types();
std::vector<OperatorType> window_types();
std::vector<OperatorType> reduction_types();
std::vector<OperatorType> selection_types();
std::vector<OperatorType> layout_types();
OperatorType attention_type();
OperatorType experts_type();

}  // namespace cimsim
