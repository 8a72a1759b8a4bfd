#pragma once

#include <span>

#include "common/list.h"
#include "mapper/group/dataflow.h"

namespace cimsim {

/// The operators from `begin` up to `end` in an order: a candidate for a group.
struct OpRange {
  int begin = 0;
  int end = 0;

  friend auto operator<=>(const OpRange&, const OpRange&) = default;
};

/// The one topological order that all fusion modes cut into groups. It is the workload's, except
/// that element-wise operators and views follow their producers at once, and that contractions on
/// the same input are neighbours, unless one of them feeds an element-wise join.
List<OpId> mapping_order(const Dataflow& flow);

inline std::span<const OpId> ops_of(const List<OpId>& order, OpRange range) {
  return {order.begin() + range.begin, order.begin() + range.end};
}

/// The positions at which units begin, and the order's end. A unit is an operator with the
/// element-wise operators that run on its result in the core, and the views after them.
List<int> unit_bounds(const Dataflow& flow, const List<OpId>& order);

}  // namespace cimsim
