#include "mapper/graph/operators/types.h"

#include <algorithm>
#include <map>
#include <string>

namespace cimsim {
namespace {

std::string simplified(std::string_view name) {
  std::string letters;
  for (const char c : name) {
    if (c != '_') letters += c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  }
  return letters;
}

}  // namespace

const std::vector<OperatorType>& operator_types() {
  static const std::vector<OperatorType> types = [] {
    std::vector<OperatorType> all;
    for (const auto family : {contraction_types, elementwise_types, window_types, reduction_types,
                              selection_types, layout_types}) {
      for (OperatorType& type : family()) all.push_back(std::move(type));
    }
    return all;
  }();
  return types;
}

const std::vector<OperatorType>& writable_types() {
  static const std::vector<OperatorType> types = [] {
    std::vector<OperatorType> all = operator_types();
    all.insert(all.end(), {attention_type(), experts_type()});
    return all;
  }();
  return types;
}

const OperatorType* find_operator_type(std::string_view name) {
  static const auto by_name = [] {
    std::map<std::string, const OperatorType*> index;
    for (const OperatorType& type : writable_types()) index[simplified(type.name)] = &type;
    return index;
  }();
  const auto found = by_name.find(simplified(name));
  return found == by_name.end() ? nullptr : found->second;
}

AttributeKind attribute_kind(std::string_view name) {
  const auto among = [name](std::initializer_list<std::string_view> names) {
    return std::ranges::find(names, name) != names.end();
  };
  if (among({"alpha", "beta", "gamma", "epsilon", "value", "factor", "offset", "min", "max",
             "scale", "cubic_a", "softcap", "max_overlap", "min_score"})) {
    return AttributeKind::real;
  }
  if (among({"bias", "affine", "transpose_a", "transpose_b", "ceil_mode", "count_pad", "keep_dims",
             "last_index", "exclude_outside", "exclusive", "reverse", "causal", "smallest",
             "indices", "centres"})) {
    return AttributeKind::flag;
  }
  if (among({"mode", "coordinates", "rounding", "to", "approximate", "activation", "method",
             "sparsity"}))
    return AttributeKind::word;
  return name == "pad" ? AttributeKind::padding : AttributeKind::integer;
}

}  // namespace cimsim
