#include "app/report/accuracy_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "app/report/input_tables.h"
#include "app/report/run_tables.h"

namespace cimsim {
namespace {

std::optional<double> in_percent(std::optional<double> share) {
  return share ? std::optional(*share * 100) : std::nullopt;
}

void add_score(Row& row, const NetworkScore& score) {
  row.add("samples", score.samples, "Samples that were run");
  row.add_optional("top1_percent", in_percent(score.top1),
                   "Choices that equal the label, as a mean over the seeds; empty without labels");
  row.add_optional("agreement_percent", in_percent(score.agreement),
                   "Choices that equal the float network's; empty with seeded values");
  row.add_optional("logit_error", score.logit_error,
                   "The RMS of the output's errors, over the RMS of its float values");
  const std::optional<std::size_t> worst = score.worst_layer();
  row.add_or_endless("min_snr_db", worst ? score.layers[*worst].snr_db : std::nullopt,
                     "The lowest `snr_db` of any layer; empty if none errs");
}

const Operator& op_of(const AccuracyResult& result, std::size_t layer) {
  return result.run.inputs.graph->op(result.layers[layer].op);
}

void add_place(Row& row, const AccuracyResult& result, std::size_t layer) {
  const Operator& op = op_of(result, layer);
  const MappedLayer& mapped = result.layers[layer];
  const CoreModel& core =
      result.run.inputs.chip->core(result.run.plan.assignment.kind_of(mapped.op));
  row.add("op", op.name, "The contraction's name");
  row.add("type", op.type, "Its type");
  row.add("core_kind", core.name(), "The kind of core that the plan gives it");
  row.add(
      "unit",
      std::string(mapped.is_in_macros ? kMacroKindNames[static_cast<std::size_t>(core.macro().kind)]
                                      : "vector"),
      "That kind's `macro.kind`, or `vector` for its vector unit");
  row.add("rows", op.contraction ? op.contraction->reduction * op.contraction->taps : 0,
          "Products in each of its sums");
  row.add("input_bits", mapped.arithmetic.precision.input_bits, "The width of its input vectors");
  row.add("weight_bits", mapped.arithmetic.precision.weight_bits,
          "The width of the factor that macros hold");
  row.add("age_s", mapped.arithmetic.cells.age.value(),
          "For how long its cells have drifted: `--age` for resident weights in `pcm`, else 0");
}

Table layers_table(const AccuracyResult& result) {
  Table table{.name = "layers",
              .brief = {"op", "unit", "rows", "snr_db", "clipped_fraction", "input_activity",
                        "weight_sparsity", "macro_energy_uj"}};
  const auto origin = [](bool is_stated) { return is_stated ? "model" : "calibrated"; };
  for (std::size_t layer = 0; layer < result.layers.size(); ++layer) {
    const LayerScore& score = result.evaluation.score.layers[layer];
    Row row = row_of_run(result.run.id);
    add_place(row, result, layer);
    row.add_or_endless("snr_db", score.snr_db,
                       "Its float sums over their errors on the first seed's chip, for the same "
                       "inputs and without the bias; empty without any error, and at least -100");
    row.add_optional("clipped_fraction", score.clipped_conversions,
                     "The share of its conversions beyond the ADC's codes; empty without an ADC");
    row.add("clipped_input_fraction", score.clipped_inputs,
            "The share of its inputs beyond their range");
    row.add("input_max", score.input_max, "The largest magnitude of that range");
    row.add("weight_max", score.weight_max, "That of its weights, with a batchnorm folded in");
    row.add("input_scale", origin(score.has_stated_input_scale),
            "`model` where the file's quantiser sets it, else `calibrated`");
    row.add("weight_scales", origin(score.has_stated_weight_scales), "Likewise");
    row.add("adc_limits", fmt::format("{}", fmt::join(score.adc_limits, " ")),
            "The range of each slice's ADC, the lowest slice first");
    row.add("input_activity", score.input_activity,
            "The share of the input bits on its rows that are 1");
    row.add("weight_sparsity", score.weight_sparsity,
            "The share of its quantised weights that are zero");
    row.add("macro_energy_uj", result.layers[layer].macro_energy.value() * 1e6,
            "What macros spend on computing it, for one batch");
    table.add(std::move(row));
  }
  return table;
}

Table sources_table(const AccuracyResult& result) {
  Table table{.name = "sources",
              .brief = {"switched_off", "samples", "top1_percent", "agreement_percent",
                        "logit_error", "min_snr_db"}};
  for (const SourceTrial& trial : result.evaluation.sources) {
    Row row = row_of_run(result.run.id);
    row.add("switched_off", trial.switched_off,
            "A source of error, `none`, or `all`, which leaves only quantisation");
    add_score(row, trial.score);
    table.add(std::move(row));
  }
  return table;
}

Table adc_table(const AccuracyResult& result) {
  Table table{.name = "adc", .brief = {"adc_bits", "loss_percent"}};
  for (const AdcTrial& trial : result.evaluation.adc_trials) {
    Row row = row_of_run(result.run.id);
    row.add("adc_bits", trial.bits, "A width that `--max-loss` tried");
    row.add("loss_percent", trial.loss * 100,
            "Points of top-1 below the float network's, or of agreement below 100");
    table.add(std::move(row));
  }
  return table;
}

}  // namespace

Row accuracy_summary(const AccuracyResult& result) {
  const Evaluation& evaluation = result.evaluation;
  const NetworkScore& score = evaluation.score;
  Row row = summary_row(result.run);
  row.add_word("values", std::string(kValueOriginNames[static_cast<std::size_t>(result.origin)]),
               kValueOriginNames,
               "`real`, `seeded-inputs`, `seeded-weights`, or `seeded` for both");
  row.add("seeds", result.run.inputs.options.accuracy.seeds,
          "Chips that were programmed, each with errors of its own");
  add_score(row, score);
  row.add_optional("top1_sd_percent", in_percent(score.top1_deviation),
                   "The sample deviation of top-1 over the seeds; empty for one");
  row.add_optional("float_top1_percent", in_percent(score.float_top1),
                   "Of the model as its file has it, in floats");
  row.add_optional("logit_error_sd", score.logit_error_deviation,
                   "The sample deviation of `logit_error` over the seeds");
  const std::optional<std::size_t> worst = score.worst_layer();
  row.add("worst_layer", worst ? op_of(result, *worst).name : "", "The layer with `min_snr_db`");
  row.add("costliest_error", evaluation.costliest,
          "The source whose removal lowers `logit_error` most, or `quantisation`");
  row.add("fewest_adc_bits", Count{0},
          "That keep within `--max-loss`; empty without it, or if none do");
  row.values.back() = evaluation.fewest_adc_bits ? Value(*evaluation.fewest_adc_bits) : Value();
  return row;
}

std::vector<Table> accuracy_tables(const AccuracyResult& result) {
  std::vector<Table> tables = run_tables(result.run);
  tables[0] = single_row("summary", accuracy_summary(result));
  for (Table (*const make)(const AccuracyResult&) : {layers_table, sources_table, adc_table}) {
    Table table = make(result);
    if (table.rows.empty()) table.columns = make(blank_accuracy()).columns;
    tables.push_back(std::move(table));
  }
  return tables;
}

AccuracyResult blank_accuracy() {
  return {.run = blank_result(),
          .layers = {{.op = 0}},
          .evaluation = {.score = {.layers = {{}}}, .sources = {{}}, .adc_trials = {{}}}};
}

}  // namespace cimsim
