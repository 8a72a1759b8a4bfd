#include "mapper/mapping_file/staging_reader.h"

#include <fmt/core.h>

#include <algorithm>

#include "common/error.h"
#include "mapper/graph/op_names.h"
#include "mapper/group/staged_constants.h"

namespace cimsim {
namespace {

class StagingReader {
 public:
  StagingReader(const Dataflow& flow, SearchSpace& space)
      : flow_(flow),
        graph_(flow.graph()),
        space_(space),
        names_(graph_),
        positions_(graph_.ops.size()) {
    for (int at = 0; at < space.order.count(); ++at) positions_[space.order[at]] = at;
    for (TensorId id = 0; id < std::ssize(graph_.tensors); ++id) {
      if (graph_.tensor(id).is_constant()) constants_[graph_.tensor(id).name] = id;
    }
  }

  void read(const std::string& name, const YamlNode& from) {
    const TensorId tensor = constant(name, from);
    const OpId reader = earliest(flow_.readers(tensor));
    const OpId start = earliest(names_.read(from));
    if (listed_start(start) > positions_[reader]) {
      from.fail(
          fmt::format("is {}, which runs after {} has read that constant; name an earlier operator",
                      excerpt(from.text()), excerpt(graph_.op(reader).name)));
    }
    space_.staged[tensor] = space_.prefetch ? start : reader;
    for (const OpId op : flow_.readers(tensor)) {
      const std::optional<Contraction>& contraction = graph_.op(op).contraction;
      if (!contraction || graph_.op(op).inputs[to_index(contraction->stationary)] != tensor)
        continue;
      if (space_.fixed.residency.is_resident.emplace(op, false).first->second)
        from.fail("is staged, but its group calls it resident; keep one");
    }
  }

 private:
  TensorId constant(const std::string& name, const YamlNode& place) const {
    const auto found = constants_.find(name);
    if (found == constants_.end()) {
      std::vector<std::string_view> known;
      known.reserve(constants_.size());
      for (const auto& entry : constants_) known.push_back(entry.first);
      place.fail("is no constant of the workload; " + suggestion(name, known));
    }
    if (!can_be_staged(flow_, {}, found->second)) {
      place.fail(
          "cannot be staged, because it is read through a view or a lookup, or may be folded "
          "into a contraction; remove it");
    }
    return found->second;
  }

  OpId earliest(const std::vector<OpId>& ops) const {
    return std::ranges::min(ops, {}, [this](OpId op) { return positions_[op]; });
  }

  // The position at which the operator's group begins, as far as the file has settled it.
  int listed_start(OpId op) const {
    return std::ranges::upper_bound(space_.last_resort, positions_[op], {}, &OpRange::end)->begin;
  }

  const Dataflow& flow_;
  const Graph& graph_;
  SearchSpace& space_;
  OpNames names_;
  List<int> positions_;
  std::map<std::string_view, TensorId> constants_;
};

}  // namespace

void read_staging(const YamlNode& staged, const Dataflow& flow, SearchSpace& space) {
  StagingReader reader(flow, space);
  for (const auto& [name, from] : staged.entries()) reader.read(name, from);
  space.fixed.staged_place = staged.place();
}

}  // namespace cimsim
