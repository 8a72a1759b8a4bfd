#include "app/explain/pattern_baseline.h"

#include <set>

#include "mapper/search/replan.h"

namespace cimsim {
namespace {

using Groups = std::set<std::size_t>;

/// The groups of `to` that share an operator with these of `from`. Views cost nothing wherever
/// they are put, so they tie no groups together.
Groups groups_meeting(const RunResult& from, const Groups& groups, const RunResult& to) {
  Groups met;
  for (const std::size_t group : groups) {
    for (const OpId op : from.plan.groups[group].ops) {
      if (!from.storage->is_view(op)) met.insert(group_of(to.plan, op));
    }
  }
  return met;
}

Tally tally_of_groups(const RunResult& result, const Groups& groups) {
  Tally sum;
  for (const std::size_t group : groups) sum += result.counters.groups[group];
  return sum;
}

}  // namespace

SameOperators same_operators(const RunResult& own, std::size_t group, const RunResult& other) {
  Groups own_groups{group};
  Groups other_groups;
  for (std::size_t known = 0; known < own_groups.size();) {
    known = own_groups.size();
    other_groups = groups_meeting(own, own_groups, other);
    own_groups.merge(groups_meeting(other, other_groups, own));
  }
  return {{own_groups.begin(), own_groups.end()},
          tally_of_groups(own, own_groups),
          tally_of_groups(other, other_groups)};
}

}  // namespace cimsim
