#include "app/explain/explanation.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "app/explain/diagnosis.h"
#include "app/report/input_tables.h"
#include "app/report/run_tables.h"
#include "app/report/table.h"
#include "driver/digest.h"
#include "driver/roofline.h"
#include "mapper/search/replan.h"

namespace cimsim {
namespace {

constexpr double kGiga = 1e9;

RunResult run_baseline(const RunResult& fused, Fusion fusion) {
  RunInputs inputs = fused.inputs;
  PlanOptions& planning = inputs.options.planning;
  planning.warm = fused.plan.assignment.warm;
  planning.replicas = fused.plan.assignment.replicas;
  planning.fusion = fusion;
  planning.tiling.reset();
  planning.keep_on_chip.reset();
  planning.mapping.reset();
  return run(inputs);
}

// A kernel needs the operands of all its operators at once, which a tiny SRAM may not hold.
std::optional<RunResult> run_pattern(const RunResult& fused) {
  try {
    return run_baseline(fused, Fusion::pattern);
  } catch (const UnmappableError&) {
    return std::nullopt;
  }
}

// A group's work can start before its own share of the time does, so it may exceed that share.
double idle_share(double used, double offered) {
  return offered == 0 ? 0 : std::max(1 - used / offered, 0.0);
}

void add_use(Row& row, const Chip& chip, const Tally& tally, double macs) {
  double macro_cycles_a_second = 0;
  Count lanes = 0;
  for (const CoreModel& kind : chip.cores()) {
    macro_cycles_a_second +=
        kind.macro_clock().value() * static_cast<double>(kind.spec().count * kind.spec().macros);
    lanes += kind.spec().count * kind.spec().vector_lanes;
  }
  const double seconds = (tally.cycles / chip.arch().clock).value();
  row.add("reads_per_input_byte", reads_per_input_byte(tally.traffic),
          "1 if every input is read from DDR once; 0 if none is");
  row.add("reads_per_weight_byte", reads_per_weight_byte(tally.traffic), "Likewise for weights");
  row.add("operations_per_byte", ratio(2 * macs, tally.traffic.total().real()),
          "2 x `macs` / `ddr_total_bytes`");
  row.add("macro_idle_fraction",
          idle_share(static_cast<double>(tally.actions.core.macro.cycles),
                     seconds * macro_cycles_a_second),
          "The share of the group's time in which the average macro does not compute");
  row.add("vector_idle_fraction",
          idle_share(static_cast<double>(tally.actions.core.vector_operations),
                     tally.cycles.real() * static_cast<double>(lanes)),
          "Likewise for vector lanes");
}

void add_unfused(Row& row, const Tally& unfused) {
  constexpr std::string_view kMeaning = "Of the same operators under `--fusion none`";
  row.add("unfused_cycles", unfused.cycles, kMeaning);
  row.add("unfused_ddr_read_bytes", unfused.traffic.read(), kMeaning);
  row.add("unfused_ddr_write_bytes", unfused.traffic.written(), kMeaning);
  row.add("unfused_ddr_total_bytes", unfused.traffic.total(), kMeaning);
  for (std::size_t cause = 0; cause < kCauseNames.size(); ++cause) {
    row.add(fmt::format("unfused_{}_bytes", kCauseNames[cause]),
            unfused.traffic[static_cast<Cause>(cause)], kMeaning);
  }
}

void add_pattern(Row& row, const std::optional<SameOperators>& pattern) {
  constexpr std::string_view kMeaning = "Of those groups' operators under `--fusion pattern`";
  const auto& [groups, own, other] = pattern.value_or(SameOperators{});
  const auto add = [&](const char* name, Value value, std::string_view meaning) {
    row.add(name, pattern ? std::move(value) : Value(), meaning);
  };
  add("pattern_compared_groups", fmt::format("{}", fmt::join(groups, ";")),
      "This group, and any that `--fusion pattern` fuses with it, joined by `;`. Empty, like the "
      "next columns, if that cannot be mapped");
  add("pattern_cycles", other.cycles.value(), kMeaning);
  add("pattern_ddr_read_bytes", other.traffic.read().value(), kMeaning);
  add("pattern_ddr_write_bytes", other.traffic.written().value(), kMeaning);
  add("pattern_ddr_total_bytes", other.traffic.total().value(), kMeaning);
  add("pattern_latency_ratio", ratio(own.cycles.real(), other.cycles.real()),
      "Those groups' cycles / `pattern_cycles`");
  add("pattern_ddr_total_ratio", ratio(own.traffic.total().real(), other.traffic.total().real()),
      "Those groups' DDR bytes / `pattern_ddr_total_bytes`");
}

Table diagnosis_table(const Explanation& explanation) {
  const RunResult& result = explanation.result;
  const Table groups = groups_table(result);
  Table table{.name = "diagnosis"};
  for (const auto& [group, unfused, pattern, advice] : explanation.groups) {
    const Tally& tally = result.counters.groups[group];
    const Diagnosis diagnosis = diagnose(result, group);
    Row row{groups.columns, groups.rows[group]};
    row.add("trap", std::string(name(diagnosis.trap)),
            "The largest source of excess bytes, or `none`");
    row.add("diagnosis", diagnosis.sentence, "The same in a sentence");
    row.add("excess_bytes", excess_bytes(tally.traffic),
            "Halos, rereads, weight reloads, spills and layout copies");
    add_use(row, *result.inputs.chip, tally, groups.number(group, "macs"));
    add_unfused(row, unfused);
    row.add("not_fused_because", advice ? advice->seam : "",
            "Why the next group is a separate one; empty past `--top`");
    add_pattern(row, pattern);
    table.add(std::move(row));
  }
  return table;
}

Row remedy_row(const RunResult& result, std::size_t group, const Remedy& remedy) {
  const Tally& total = remedy.total;
  Row row = row_of_run(result.id);
  row.add("group", static_cast<Count>(group), "The group that is changed");
  row.add("remedy", remedy.kind, "`sram`, `tile`, `schedule`, `cut`, `join` or `layout`");
  row.add("action", remedy.action, "The change, in words");
  row.add("mapping_file", mapping_file_name(group, remedy),
          "For `--mapping`, in the `--out` folder; empty if the workload must change");
  row.add("sram_size_bytes", remedy.sram_size.value_or(result.inputs.chip->arch().sram.size),
          "For `--set sram.size`");
  row.add("ddr_total_bytes", total.traffic.total(), "Of the whole network, with this one change");
  row.add("saved_ddr_bytes", result.counters.total.traffic.total() - total.traffic.total(),
          "Negative if the change adds traffic");
  row.add("cycles", total.cycles, "Of the whole network, with this one change");
  row.add("latency_ms", remedy.price.time.value() * 1e3, "`cycles` as time");
  row.add("energy_uj", remedy.price.energy.value() * 1e6,
          "Of the whole network, with this one change");
  row.add("group_spill_count", remedy.spill_count, "Evictions that remain among its operators");
  return row;
}

Table remedies_table(const Explanation& explanation) {
  Table table{.name = "remedies",
              .columns = remedy_row(explanation.result, 0, {}).columns,
              .brief = {"group", "remedy", "saved_ddr_bytes", "latency_ms", "action"}};
  for (const GroupExplanation& explained : explanation.groups) {
    if (!explained.advice) continue;
    for (const Remedy& remedy : explained.advice->remedies) {
      table.add(remedy_row(explanation.result, explained.group, remedy));
    }
  }
  return table;
}

Table budget_table(const Explanation& explanation) {
  const RunResult& result = explanation.result;
  const Table summary = single_row("summary", summary_row(result));
  Row row;
  for (const char* column :
       {"run_id", "fps", "inferences_per_s", "meets_fps", "required_read_gb_per_s",
        "required_write_gb_per_s", "required_total_gb_per_s"}) {
    const std::size_t index = summary.index_of(column);
    row.add(column, summary.rows[0][index], summary.columns[index].meaning);
  }
  const double bus_rate = summary.number(0, "ddr_bus_bytes") * result.inputs.options.fps /
                          static_cast<double>(result.inputs.graph->batch);
  const double sustained = explanation.sustained_bytes_per_second;
  row.add("required_bus_gb_per_s", bus_rate / kGiga, "With the unused part of each burst");
  row.add("ddr_peak_gb_per_s", result.inputs.chip->arch().ddr.peak_bytes_per_second() / kGiga,
          "Of the pins");
  row.add("ddr_sustained_gb_per_s", sustained / kGiga,
          "Simulated on one long read, with refresh; scattered or mixed traffic gets less");
  row.add(
      "budget_fraction", ratio(bus_rate, sustained),
      "`required_bus_gb_per_s` / `ddr_sustained_gb_per_s`; above 1, no overlap can reach `fps`");
  return single_row("budget", std::move(row));
}

Explanation explain_groups(RunResult result, const std::vector<std::size_t>& groups,
                           std::size_t advised, std::string_view cut_by) {
  Explanation explanation;
  const RunResult unfused = run_baseline(result, Fusion::none);
  const std::optional<RunResult> pattern = run_pattern(result);
  for (const std::size_t group : groups) {
    explanation.groups.push_back({group, tally_of(unfused, result.plan.groups[group].ops)});
    if (pattern) explanation.groups.back().pattern = same_operators(result, group, *pattern);
    if (explanation.groups.size() <= advised) {
      explanation.groups.back().advice = advise(result, group, cut_by);
    }
  }
  explanation.sustained_bytes_per_second = sustained_rate(result.inputs.chip->arch().ddr);
  explanation.result = std::move(result);
  return explanation;
}

}  // namespace

Explanation explain(RunResult result, const std::vector<std::size_t>& groups, std::size_t advised) {
  const std::string_view rule = cutting_rule(result.inputs.options.planning);
  return explain_groups(std::move(result), groups, advised, rule);
}

Explanation explain_span(const RunInputs& inputs, OpId from, OpId to) {
  const RunResult usual = run(inputs);
  RunResult fused = run(inputs, with_span_fused(baseline_of(usual), from, to, "--from and --to"));
  // Its figures are not those of the run with the same options, so its rows must not join that.
  Digest digest;
  digest << fused.id << inputs.graph->op(from).name << inputs.graph->op(to).name;
  fused.id = "r" + digest.text();
  const std::size_t group = group_of(fused.plan, from);
  return explain_groups(std::move(fused), {group}, 1, "The span that was asked for ends here");
}

std::vector<Table> explanation_tables(const Explanation& explanation) {
  return {diagnosis_table(explanation), remedies_table(explanation), budget_table(explanation)};
}

Explanation blank_explanation() { return {blank_result(), {GroupExplanation{}}}; }

std::string mapping_file_name(std::size_t group, const Remedy& remedy) {
  return remedy.mapping.empty() ? "" : fmt::format("group{}_{}.yaml", group, remedy.kind);
}

}  // namespace cimsim
