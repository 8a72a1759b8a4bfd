#include "mapper/placement/residency.h"

#include <algorithm>
#include <deque>
#include <set>

#include "mapper/group/group_builder.h"
#include "mapper/placement/holding.h"
#include "mapper/placement/stage_cost.h"

namespace cimsim {
namespace {

// While anything is written at run time, it needs slots: a quarter, unless the plan gives a number.
constexpr Count kSharesOfSlots = 4;
// Blocks do not pack perfectly. Each time that they fail to, a sixteenth fewer are tried.
constexpr Count kPackingSteps = 16;

/// The contractions on one kind of core that have constant matrices, each alone in a group.
class Layers {
 public:
  struct Layer {
    OpId op;
    const Stage* stage;
    Count blocks;       ///< with the idle ones
    Count idle_blocks;  ///< of the experts that no token chose, which it brings along
    OpId leader;        ///< the first of the layers that the same cells can serve
  };

  Layers(const Dataflow& flow, const Chip& chip, const Assignment& kinds, int kind)
      : unplaced_{.core_kinds = kinds.core_kinds} {
    for (OpId op = 0; op < flow.graph().op_count(); ++op) {
      if (!flow.graph().op(op).contraction || kinds.kind_of(op) != kind) continue;
      contractions.push_back(op);
      const GroupGraph& group =
          groups_.emplace_back(build_group(flow, unplaced_, std::span(&op, 1)));
      const Stage& stage = group.stages.front();
      const GroupValue& matrix = group.values[stage.operands[stage.stationary].value];
      if (chip.core(kind).outputs_per_macro(stage.weight_bits) == 0) {
        too_wide = true;
      } else if (matrix.is_matrix) {
        const Count own = MatrixTile(chip, stage, stage.shape, stage.op->reduction_extent).blocks();
        const Count idle = own * flow.graph().tensor(matrix.tensor).idle_copies;
        all.push_back({op, &stage, own + idle, idle, leader_of(flow, op)});
      }
    }
  }

  std::vector<Layer> all;
  std::vector<OpId> contractions;  ///< with those that multiply activations
  bool too_wide = false;

 private:
  OpId leader_of(const Dataflow& flow, OpId op) {
    const Operator& layer = flow.graph().op(op);
    std::vector<OpId>& known = leaders_[layer.inputs[to_index(layer.contraction->stationary)]];
    const auto found = std::ranges::find_if(
        known, [&](OpId other) { return uses_matrix_alike(flow.graph().op(other), layer); });
    return found == known.end() ? known.emplace_back(op) : *found;
  }

  std::map<TensorId, std::vector<OpId>> leaders_;
  Assignment unplaced_;
  std::deque<GroupGraph> groups_;
};

std::vector<Layers::Layer> largest_within(std::vector<Layers::Layer> layers, Count blocks) {
  std::ranges::stable_sort(layers, std::greater{}, &Layers::Layer::blocks);
  std::vector<Layers::Layer> chosen;
  std::set<OpId> placed;
  for (const Layers::Layer& layer : layers) {
    if (!placed.contains(layer.leader) && layer.blocks > blocks) continue;
    if (placed.insert(layer.leader).second) blocks -= layer.blocks;
    chosen.push_back(layer);
  }
  return chosen;
}

/// With each shared matrix counted once.
Count blocks_of(const std::vector<Layers::Layer>& layers) {
  std::set<OpId> counted;
  Count blocks = 0;
  for (const Layers::Layer& layer : layers) {
    if (counted.insert(layer.leader).second) blocks += layer.blocks;
  }
  return blocks;
}

/// Chooses and places the resident layers of one kind of core.
class KindPlanner {
 public:
  KindPlanner(const Dataflow& flow, const Chip& chip, const Assignment& kinds, int kind)
      : chip_(chip),
        core_(chip.core(kind)),
        kind_(kind),
        use_(kinds.use_of(kind)),
        layers_(flow, chip, kinds, kind) {}

  std::optional<Residency> plan(const ResidencyLimits& limits, bool fills) const {
    Residency usual = fill({}, layers_.all, true).value();
    std::vector<Layers::Layer> required;
    std::vector<Layers::Layer> open;
    bool suits = true;
    for (const Layers::Layer& layer : layers_.all) {
      const auto fixed = limits.is_resident.find(layer.op);
      if (fixed == limits.is_resident.end() && fills) {
        open.push_back(layer);
        continue;
      }
      const bool resident = fixed != limits.is_resident.end() && fixed->second;
      if (resident) required.push_back(layer);
      suits = suits && usual.placements.contains(layer.op) == resident;
    }
    if (suits) return usual;
    // The file's word outweighs the rule that a share of the slots stays free.
    std::optional<Residency> found = fill(required, open, false);
    if (use_.writable_slots) return found;
    if (!found) found = place(required, core_.slots() - 1);
    if (found || needs_free_slot(limits)) return found;
    return place(required, core_.slots());
  }

 private:
  std::optional<Residency> place(const std::vector<Layers::Layer>& layers, Count slots) const {
    if (layers.empty()) return Residency{};
    Count idle_blocks = 0;
    for (const Layers::Layer& layer : layers) idle_blocks += layer.idle_blocks;
    const Count idle_slots = ceil_div(idle_blocks, core_.spec().count);
    if (idle_slots > 0 && idle_slots >= slots) return std::nullopt;

    for (const CoreUse use : {CoreUse::own, CoreUse::shared}) {
      if (use == CoreUse::own && use_.resident_cores == ResidentCores::shared) continue;
      // On shared cores, layers with the same matrix share its cells too.
      const auto owner = [use](const Layers::Layer& layer) {
        return use == CoreUse::own ? layer.op : layer.leader;
      };
      List<SlotRequest> requests;
      std::map<OpId, int> request_of;
      for (const Layers::Layer& layer : layers) {
        if (request_of.try_emplace(owner(layer), requests.count()).second)
          requests.push_back({layer.stage, layer.stage->shape});
      }
      const std::optional<Holding> holding = hold_weights(chip_, requests, slots - idle_slots, use);
      if (!holding) continue;
      Residency residency{
          .reserved = {{kind_, {holding->slots + idle_slots, use == CoreUse::own}}}};
      for (const Layers::Layer& layer : layers) {
        Placement& placement = residency.placements[layer.op] =
            holding->placements[request_of.at(owner(layer))];
        placement.resident = true;
      }
      if (use == CoreUse::own && use_.resident_cores == ResidentCores::apart)
        residency.reserved[kind_].vector_cores = least_busy_cores(requests, *holding);
      return residency;
    }
    return std::nullopt;
  }

  // Those of the quickest layer, unless more are left over.
  Interval least_busy_cores(const List<SlotRequest>& requests, const Holding& holding) const {
    std::vector<double> times;
    Count taken = 0;
    for (int index = 0; index < requests.count(); ++index) {
      const Stage& stage = *requests[index].stage;
      const Placement& placement = holding.placements[index];
      const MatrixTile tile(chip_, stage, stage.shape, stage.op->reduction_extent);
      times.push_back(macro_time(tile.with_pixels(placement.pixels), placement, {}).time);
      taken = std::max(taken, placement.first_core + placement.cores());
    }
    const Placement& quickest =
        holding.placements.at(to_index(std::ranges::min_element(times) - times.begin()));
    return std::ranges::max({Interval{taken, core_.spec().count},
                             Interval{quickest.first_core, quickest.first_core + quickest.cores()}},
                            {}, &Interval::size);
  }

  // The required layers, and as many of the open ones as fit beside them.
  std::optional<Residency> fill(const std::vector<Layers::Layer>& required,
                                const std::vector<Layers::Layer>& open, bool unconstrained) const {
    if (unconstrained && !use_.writable_slots && open.size() == layers_.contractions.size()) {
      if (auto residency = place(open, core_.slots())) return residency;
    }
    const Count slots =
        core_.slots() - use_.writable_slots.value_or(ceil_div(core_.slots(), kSharesOfSlots));
    Count blocks = slots * core_.spec().count - blocks_of(required);
    for (; blocks > 0; blocks -= ceil_div(blocks, kPackingSteps)) {
      std::vector<Layers::Layer> chosen = largest_within(open, blocks);
      if (chosen.empty()) break;
      if (!unconstrained) {
        chosen.insert(chosen.end(), required.begin(), required.end());
        std::ranges::sort(chosen, {}, &Layers::Layer::op);
      }
      if (auto residency = place(chosen, slots)) return residency;
    }
    return place(required, slots);
  }

  bool needs_free_slot(const ResidencyLimits& limits) const {
    return std::ranges::any_of(layers_.contractions, [&](OpId op) {
      const auto fixed = limits.is_resident.find(op);
      return !limits.on_vector_units.contains(op) &&
             (fixed == limits.is_resident.end() || !fixed->second);
    });
  }

  const Chip& chip_;
  const CoreModel& core_;
  int kind_;
  KindUse use_;
  Layers layers_;
};

}  // namespace

std::optional<Residency> plan_residency(const Dataflow& flow, const Chip& chip,
                                        const Assignment& kinds, const ResidencyLimits& limits,
                                        Filling filling) {
  if (limits.given) return limits.given;
  Residency all;
  bool any_keeps = false;
  for (int kind = 0; kind < chip.cores().count(); ++kind) {
    const bool non_volatile = chip.core(kind).macro().is_non_volatile();
    if (!non_volatile && !kinds.warm) continue;
    any_keeps = true;
    const bool fills =
        filling == Filling::all || (filling == Filling::non_volatile && non_volatile);
    std::optional<Residency> own = KindPlanner(flow, chip, kinds, kind).plan(limits, fills);
    if (!own) return std::nullopt;
    all.placements.merge(own->placements);
    all.reserved.merge(own->reserved);
  }
  for (const auto& [op, resident] : limits.is_resident) {
    if (resident && !all.placements.contains(op)) return std::nullopt;
  }
  const auto is_contraction = [](const Operator& op) { return op.contraction.has_value(); };
  all.complete = any_keeps && std::ssize(all.placements) ==
                                  std::ranges::count_if(flow.graph().ops, is_contraction);
  return all;
}

bool can_run(const Storage& storage, const CoreModel& kind, OpId op) {
  if (kind.spec().count == 0) return false;
  const Operator& subject = storage.graph().op(op);
  return !subject.contraction ||
         kind.outputs_per_macro(
             storage.graph()
                 .tensor(subject.inputs[to_index(subject.contraction->stationary)])
                 .bits) > 0;
}

Bytes resident_weight_bytes(const Storage& storage, const Residency& residency) {
  const Graph& graph = storage.graph();
  std::set<TensorId> matrices;
  for (const auto& [op, placement] : residency.placements) {
    const TensorId matrix =
        graph.op(op).inputs[static_cast<std::size_t>(graph.op(op).contraction->stationary)];
    const auto is_resident = [&](OpId user) { return residency.placements.contains(user); };
    if (std::ranges::all_of(graph.tensor(matrix).consumers, is_resident)) matrices.insert(matrix);
  }
  Bytes total;
  for (const TensorId matrix : matrices) {
    total += to_bytes(storage.packed_size(matrix));
  }
  return total;
}

Bytes traffic_floor(const Storage& storage, const Residency& residency) {
  std::set<TensorId> warm;
  for (const auto& [tensor, memory] : residency.warm_tensors) warm.insert(tensor);
  return traffic_floor(storage, warm) - resident_weight_bytes(storage, residency);
}

std::optional<Count> macros_for_residency(const Dataflow& flow, const Chip& chip) {
  const auto kind =
      static_cast<int>(std::ranges::max_element(chip.cores(), {}, &CoreModel::array_capacity) -
                       chip.cores().begin());
  const Layers layers(flow, chip, {.core_kinds = std::vector<int>(flow.graph().ops.size(), kind)},
                      kind);
  if (layers.too_wide) return std::nullopt;
  return ceil_div(blocks_of(layers.all), chip.core(kind).macro().weight_sets);
}

}  // namespace cimsim
