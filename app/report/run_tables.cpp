#include "app/report/run_tables.h"

#include "app/report/figures.h"
#include "app/report/input_tables.h"
#include "driver/operator_shares.h"

namespace cimsim {
namespace {

void add_footprint(Row& row, const FootprintParts& footprint) {
  row.add("resident_bytes", footprint.total,
          "What the group needs in the SRAM at its fullest, if nothing is evicted");
  row.add("resident_input_bytes", footprint.inputs, "Input tiles, with their halos");
  row.add("resident_weight_bytes", footprint.weights, "Weights that wait in the SRAM");
  row.add("resident_parameter_bytes", footprint.parameters, "Biases and norm parameters");
  row.add("resident_intermediate_bytes", footprint.intermediates, "Results within the group");
  row.add("resident_partial_sum_bytes", footprint.partial_sums, "Sums that no accumulator holds");
  row.add("resident_output_bytes", footprint.outputs, "Output tiles");
  row.add("resident_kept_bytes", footprint.kept,
          "Tensors that wait on chip between groups, or between inferences");
}

void add_share(Row& row, const OperatorShare& share) {
  row.add("energy_uj", share.energy.value() * 1e6,
          "Its share of its group's energy; 0 for a view, and if it is folded or inlined");
  row.add("latency_ms", share.time.value() * 1e3, "Likewise of the time");
  row.add("ddr_total_bytes", share.ddr_bytes, "Likewise of the DDR traffic");
}

Table ops_table(const RunResult& result) {
  const Graph& graph = *result.inputs.graph;
  std::vector<Count> group_of(graph.ops.size());
  for (std::size_t group = 0; group < result.plan.groups.size(); ++group) {
    for (const OpId op : result.plan.groups[group].ops) {
      group_of[static_cast<std::size_t>(op)] = static_cast<Count>(group);
    }
  }
  Table table{.name = "ops",
              .brief = {"op", "type", "group", "output_shape", "macs", "recomputed_macs",
                        "busy_cycles", "array_write_bytes"}};
  if (result.inputs.chip->cores().count() > 1) table.brief.emplace_back("core_kind");
  const std::vector<OperatorShare> shares = operator_shares(result);
  for (std::size_t op = 0; op < graph.ops.size(); ++op) {
    const OpTally& tally = result.counters.ops.at(op);
    Row row = op_row(result.id, result.inputs, graph.ops[op]);
    row.add("group", group_of[op], "The group that runs it");
    row.add("busy_cycles", tally.busy,
            "Computing and writing weights, summed over cores; with the operators folded or "
            "inlined into it, which show 0");
    row.add("recomputed_macs", tally.recomputed_macs, "MACs repeated for halos");
    row.add("array_write_bytes", tally.array_write_bytes, "Written into macros, with all copies");
    const int kind = result.plan.assignment.kind_of(static_cast<OpId>(op));
    row.add(
        "core_kind",
        result.storage->is_view(static_cast<OpId>(op)) ? "" : result.inputs.chip->core(kind).name(),
        "The kind of core that runs it: `core` on a chip that names none, and empty for a view");
    add_share(row, shares[op]);
    table.add(std::move(row));
  }
  return table;
}

Table cores_table(const RunResult& result) {
  const Tally& total = result.counters.total;
  Table table{.name = "cores",
              .brief = {"core_kind", "macro_kind", "core_count", "utilization", "mac_fraction",
                        "energy_uj", "area_mm2"}};
  for (std::size_t kind = 0; kind < total.kinds.size(); ++kind) {
    const CoreModel& core = result.inputs.chip->cores().at(kind);
    const KindTally& tally = total.kinds[kind];
    Row row = row_of_run(result.id);
    row.add("core_kind", core.name(), "Its name under `cores`, or `core`");
    row.add_word("macro_kind",
                 std::string(kMacroKindNames[static_cast<std::size_t>(core.macro().kind)]),
                 kMacroKindNames, "Its `macro.kind`");
    row.add("core_count", core.spec().count, "On the chip");
    row.add("utilization",
            ratio(tally.actions.busy.real(),
                  total.cycles.real() * static_cast<double>(core.spec().count)),
            "The share of the time in which the average core computes, from 0 to 1");
    row.add("mac_fraction",
            ratio(static_cast<double>(tally.executed_macs),
                  static_cast<double>(total.executed_macs * total.replicas)),
            "Its share of the MACs that were executed");
    row.add("cell_writes", tally.actions.macro.cell_writes / total.replicas, "For one batch");
    row.add("energy_uj", result.price.kinds[kind].energy.value() * 1e6,
            "Of these cores for one batch, with their memories and leakage");
    row.add("area_mm2", result.price.kinds[kind].area.value(), "Of all these cores");
    table.add(std::move(row));
  }
  return table;
}

Table energy_table(const RunResult& result) {
  constexpr std::array kBoundaryNames{"macro", "chip", "system"};
  Table table{.name = "energy", .brief = {"component", "boundary", "energy_uj", "energy_fraction"}};
  for (const ComponentEnergy& part : result.price.components) {
    Row row = row_of_run(result.id);
    row.add("component", part.component, "The same components for every chip");
    row.add("boundary", kBoundaryNames[static_cast<std::size_t>(part.boundary)],
            "The narrowest of `macro`, `chip` and `system` whose TOPS/W includes it");
    row.add("energy_uj", part.energy.value() * 1e6, "For one batch");
    row.add("energy_fraction", ratio(part.energy.value(), result.price.total.energy.value()),
            "Of the run's energy");
    table.add(std::move(row));
  }
  return table;
}

}  // namespace

Row identity_row(const RunInputs& inputs) {
  const RunOptions& options = inputs.options;
  const PlanOptions& plan = options.planning;
  Row row = row_of_run(run_id(inputs));
  row.add("label", options.label, "From `--label`");
  add_version(row);
  row.add("workload", inputs.graph ? inputs.graph->name : options.workload, "The network's name");
  row.add("arch", inputs.chip ? inputs.chip->arch().name : options.arch, "The chip's name");
  row.add("overrides", overrides_text(options),
          "`--set`, `--param`, `--input`, `--value`, `--op-as`, `--conv`, `--override` and "
          "`--outputs`, joined by `;`");
  std::vector<std::string_view> modes(kFusionNames.begin(), kFusionNames.end());
  modes.push_back(kMappingFileMode);
  row.add_word("fusion", fusion_name(plan), modes,
               "The fusion mode, or `mapping` for a mapping file");
  row.add_word("tiling", std::string(kTilingNames[static_cast<std::size_t>(plan.chosen_tiling())]),
               kTilingNames, "`fit` or `io-only`");
  row.add_word("objective", std::string(kObjectiveNames[static_cast<std::size_t>(plan.objective)]),
               kObjectiveNames, "What the mapper optimised");
  row.add("keep_on_chip", plan.mapping && !plan.keep_on_chip ? Value() : plan.keeps_on_chip(),
          "Whether results could wait in the SRAM; empty where a mapping file decides");
  row.add("sram_share", plan.sram_share, "From `--sram-share`");
  row.add("prefetch", plan.prefetch, "From `--prefetch`");
  if (inputs.graph) add_precision(row, *inputs.graph);
  return row;
}

Row summary_row(const RunResult& result) {
  Row row = identity_row(result.inputs);
  row.add("group_count", std::ssize(result.plan.groups), "Sets of operators that run together");
  Figures(result).add_columns(row);
  return row;
}

Table groups_table(const RunResult& result) {
  const Graph& graph = *result.inputs.graph;
  Table table{.name = "groups",
              .brief = {"group", "op_names", "tile", "tile_count", "resident_bytes", "cycles",
                        "ddr_read_bytes", "ddr_write_bytes", "spill_count", "bound"}};
  for (std::size_t index = 0; index < result.plan.groups.size(); ++index) {
    const GroupPlan& group = result.plan.groups[index];
    const Shape& whole_result = graph.tensor(graph.op(group.ops.back()).output).shape;
    Row row = row_of_run(result.id);
    row.add("group", static_cast<Count>(index), "Its place in the run, from 0");
    row.add("op_names", op_names(graph, group.ops), "Joined by `;`");
    row.add("tile", to_string(group.schedule.tile.rank() > 0 ? group.schedule.tile : whole_result),
            "Of the group's last result, such as `1x64x14x14`");
    row.add("tile_count", result.group(index).tile_count(), "0 for a group of free views");
    add_footprint(row, result.group(index).footprint);
    Figures(result, index).add_columns(row);
    table.add(std::move(row));
  }
  return table;
}

std::vector<Table> run_tables(const RunResult& result) {
  return {single_row("summary", summary_row(result)),
          groups_table(result),
          ops_table(result),
          energy_table(result),
          area_table(result.id, *result.inputs.chip),
          cores_table(result)};
}

}  // namespace cimsim
