#include "mapper/placement/residency.h"

#include <algorithm>
#include <deque>
#include <set>

#include "mapper/group/group_builder.h"
#include "mapper/placement/holding.h"

namespace cimsim {
namespace {

// While anything is written at run time, it needs slots: an assumed quarter of them.
constexpr Count kSharesOfSlots = 4;
// Blocks do not pack perfectly. Each time that they fail to, a sixteenth fewer are tried.
constexpr Count kPackingSteps = 16;

/// The contractions with constant matrices, each alone in a group.
class Layers {
 public:
  struct Layer {
    OpId op;
    const Stage* stage;
    Count blocks;
  };

  Layers(const Dataflow& flow, const Chip& chip) {
    for (OpId op = 0; op < flow.graph().op_count(); ++op) {
      if (!flow.graph().op(op).contraction) continue;
      const GroupGraph& group = groups_.emplace_back(build_group(flow, std::span(&op, 1)));
      const Stage& stage = group.stages.front();
      const GroupValue& matrix = group.values[stage.operands[stage.stationary].value];
      if (chip.core().outputs_per_macro(matrix.bits) == 0) {
        too_wide = true;
      } else if (matrix.is_matrix) {
        all.push_back({op, &stage,
                       MatrixTile(chip, stage, stage.shape, stage.op->reduction_extent).blocks()});
      }
    }
    multiplies_activations = all.size() < groups_.size();
  }

  std::vector<Layer> all;
  bool multiplies_activations = false;
  bool too_wide = false;

 private:
  std::deque<GroupGraph> groups_;
};

std::optional<Residency> place(const Chip& chip, const std::vector<Layers::Layer>& layers,
                               Count slots) {
  if (layers.empty()) return Residency{};
  List<SlotRequest> requests;
  for (const Layers::Layer& layer : layers) requests.push_back({layer.stage, layer.stage->shape});
  for (const bool own_cores : {true, false}) {
    const std::optional<Holding> holding = hold_weights(chip, requests, slots, own_cores);
    if (!holding) continue;
    Residency residency{.slots = holding->slots, .own_cores = own_cores};
    for (std::size_t i = 0; i < layers.size(); ++i) {
      Placement& placement = residency.placements[layers[i].op] = holding->placements.at(i);
      placement.resident = true;
    }
    return residency;
  }
  return std::nullopt;
}

std::vector<Layers::Layer> largest_within(std::vector<Layers::Layer> layers, Count blocks) {
  std::ranges::stable_sort(layers, std::greater{}, &Layers::Layer::blocks);
  std::vector<Layers::Layer> chosen;
  for (const Layers::Layer& layer : layers) {
    if (layer.blocks > blocks) continue;
    blocks -= layer.blocks;
    chosen.push_back(layer);
  }
  return chosen;
}

Count slots_for_some(const Chip& chip) {
  return chip.core().slots() - ceil_div(chip.core().slots(), kSharesOfSlots);
}

// The required layers, and as many of the open ones as fit beside them.
std::optional<Residency> place_with_open(const Chip& chip,
                                         const std::vector<Layers::Layer>& required,
                                         const std::vector<Layers::Layer>& open) {
  const Count slots = slots_for_some(chip);
  Count blocks = slots * chip.arch().core.count;
  for (const Layers::Layer& layer : required) blocks -= layer.blocks;
  for (; blocks > 0; blocks -= ceil_div(blocks, kPackingSteps)) {
    std::vector<Layers::Layer> chosen = largest_within(open, blocks);
    if (chosen.empty()) break;
    chosen.insert(chosen.end(), required.begin(), required.end());
    std::ranges::sort(chosen, {}, &Layers::Layer::op);
    if (auto residency = place(chip, chosen, slots)) return residency;
  }
  return place(chip, required, slots);
}

bool needs_free_slot(const Graph& graph, const ResidencyLimits& limits) {
  for (OpId op = 0; op < graph.op_count(); ++op) {
    if (!graph.op(op).contraction || limits.on_vector_units.contains(op)) continue;
    const auto fixed = limits.is_resident.find(op);
    if (fixed == limits.is_resident.end() || !fixed->second) return true;
  }
  return false;
}

}  // namespace

Residency plan_residency(const Dataflow& flow, const Chip& chip) {
  const Arch& arch = chip.arch();
  if (!arch.macro.is_non_volatile()) return {};
  const Layers layers(flow, chip);
  if (layers.too_wide) return {};
  Count slots = chip.core().slots();
  if (!layers.multiplies_activations) {
    if (std::optional<Residency> residency = place(chip, layers.all, slots)) {
      residency->complete = true;
      return *residency;
    }
  }
  slots = slots_for_some(chip);
  for (Count blocks = slots * arch.core.count; blocks > 0;
       blocks -= ceil_div(blocks, kPackingSteps)) {
    if (auto residency = place(chip, largest_within(layers.all, blocks), slots)) return *residency;
  }
  return {};
}

std::optional<Residency> plan_residency(const Dataflow& flow, const Chip& chip,
                                        const ResidencyLimits& limits) {
  Residency own = plan_residency(flow, chip);
  if (limits.fills_room && std::ranges::all_of(limits.is_resident, [&](const auto& fixed) {
        return own.placements.contains(fixed.first) == fixed.second;
      })) {
    return own;
  }
  const Layers layers(flow, chip);
  std::vector<Layers::Layer> required;
  std::vector<Layers::Layer> open;
  for (const Layers::Layer& layer : layers.all) {
    const auto fixed = limits.is_resident.find(layer.op);
    if (fixed == limits.is_resident.end()) {
      if (limits.fills_room) open.push_back(layer);
    } else if (fixed->second) {
      required.push_back(layer);
    }
  }
  // The file's word outweighs the rule that a share of the slots stays free.
  std::optional<Residency> found = place_with_open(chip, required, open);
  if (!found) found = place(chip, required, chip.core().slots() - 1);
  if (found || needs_free_slot(flow.graph(), limits)) return found;
  return place(chip, required, chip.core().slots());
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
    total += to_bytes(Bits(elements(graph.tensor(matrix).shape) * storage.bits(matrix)));
  }
  return total;
}

std::optional<Count> macros_for_residency(const Dataflow& flow, const Chip& chip) {
  const Layers layers(flow, chip);
  if (layers.too_wide) return std::nullopt;
  Count blocks = 0;
  for (const Layers::Layer& layer : layers.all) blocks += layer.blocks;
  return ceil_div(blocks, chip.arch().macro.weight_sets);
}

}  // namespace cimsim
