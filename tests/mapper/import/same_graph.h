#pragma once

#include <algorithm>

#include "mapper/import/workload.h"
#include "tests/support/catch.h"

namespace cimsim {

inline bool same_tensor(const Tensor& a, const Tensor& b) {
  return a.shape == b.shape && a.role == b.role && a.layout == b.layout &&
         (a.bits == b.bits || a.role == TensorRole::parameter) && a.consumers == b.consumers &&
         a.is_output == b.is_output && a.lookup.has_value() == b.lookup.has_value();
}

inline bool same_operator(const Operator& a, const Operator& b) {
  return a.name == b.name && a.type == b.type && a.inputs == b.inputs && a.output == b.output &&
         a.access == b.access && a.vector_operations == b.vector_operations &&
         a.folds_along == b.folds_along && a.view.has_value() == b.view.has_value() &&
         macs(a) == macs(b) && std::ranges::includes(b.attributes, a.attributes);
}

/// Checks that the graph, written as YAML, reads back with everything that figures depend on.
inline void check_round_trip(const Graph& graph) {
  const std::string text = workload_yaml(graph);
  INFO(text.substr(0, 2000));
  const Graph again = parse_workload_yaml(text, "written.yaml");
  CHECK(again.name == graph.name);
  CHECK(again.batch == graph.batch);
  CHECK(again.inputs == graph.inputs);
  CHECK(again.outputs == graph.outputs);
  CHECK(std::ranges::equal(graph.tensors, again.tensors, same_tensor));
  CHECK(std::ranges::equal(graph.ops, again.ops, same_operator));
}

}  // namespace cimsim
