#include "driver/planning.h"

#include "mapper/mapping_file/reader.h"
#include "mapper/placement/residency.h"
#include "mapper/schedule/mappability.h"
#include "mapper/search/planner.h"

namespace cimsim {

Plan make_plan(const Storage& storage, const Chip& chip, const PlanOptions& options) {
  if (!options.mapping) return make_plan(storage, chip, options, nullptr);
  const YamlNode mapping = YamlNode::read_file(*options.mapping);
  return make_plan(storage, chip, options, &mapping);
}

Plan make_plan(const Storage& storage, const Chip& chip, const PlanOptions& options,
               const YamlNode* mapping) {
  const Dataflow flow(storage);
  check_mappable(flow, chip);
  const auto best_of = [&](const SearchSpace& space) {
    return best_plan(flow, chip, space, options.objective);
  };
  if (mapping == nullptr) {
    return best_of(fusion_space(flow, chip, plan_residency(flow, chip), options));
  }
  try {
    return best_of(read_mapping(*mapping, flow, chip, options, true));
  } catch (const InputError&) {
    // The layers that the file leaves open may have taken slots or cores that its groups need.
    return best_of(read_mapping(*mapping, flow, chip, options, false));
  }
}

}  // namespace cimsim
