#include "app/report/input_tables.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

#include "arch/cost/buildable.h"
#include "arch/cost/error_bands.h"
#include "arch/cost/provenance.h"
#include "driver/roofline.h"
#include "mapper/placement/residency.h"

namespace cimsim {
namespace {

constexpr Count kSchemaVersion = 1;
constexpr std::array kKindNames{"contraction", "elementwise", "window", "reduction", "layout"};

Bytes size_of(const Tensor& tensor, const Chip& chip) {
  const Count bits =
      tensor.role == TensorRole::parameter ? chip.parameter_bits() : tensor.stored_bits();
  return to_bytes(Bits(elements(tensor.shape) * bits));
}

struct Operands {
  Bytes data;
  Bytes constants;
  Count weight_elements = 0;
};

Operands operands_of(const Graph& graph, const Operator& op, const Chip& chip) {
  const std::set<TensorId> distinct(op.inputs.begin(), op.inputs.end());
  Operands operands;
  for (const TensorId id : distinct) {
    const Tensor& tensor = graph.tensor(id);
    (tensor.is_constant() ? operands.constants : operands.data) += size_of(tensor, chip);
    if (tensor.role == TensorRole::weight) operands.weight_elements += elements(tensor.shape);
  }
  return operands;
}

std::string shapes_text(const Graph& graph, const std::vector<TensorId>& tensors) {
  std::string text;
  for (const TensorId id : tensors) {
    text += (text.empty() ? "" : ";") + to_string(graph.tensor(id).shape);
  }
  return text;
}

Table costs_table(const std::string& id, const Chip& chip) {
  Table table{.name = "energy", .brief = {"key", "value", "unit", "source"}};
  for (const CostFigure& figure : cost_figures(chip)) {
    Row row = row_of_run(id);
    row.add("key", figure.key, "The hardware setting that overrides the figure");
    row.add("value", figure.value, "In `unit`");
    row.add("unit", figure.unit, "Of energy, power, area or time");
    row.add("meaning", figure.meaning, "What the figure is for");
    row.add("source", figure.source, "Where it came from");
    table.add(std::move(row));
  }
  return table;
}

}  // namespace

Row row_of_run(const std::string& id) {
  Row row;
  row.add("run_id", id, "A hash of the resolved inputs, the options and the version");
  return row;
}

void add_version(Row& row) {
  row.add("cimsim_version", std::string(cimsim_version()), "The release that made the row");
  row.add("schema_version", kSchemaVersion, "Of these columns; later releases only add to them");
}

void add_precision(Row& row, const Graph& graph) {
  row.add("batch", graph.batch, "Samples in a batch");
  row.add("activation_bits", graph.activation_bits, "The workload's default width");
  row.add("weight_bits", graph.weight_bits, "The workload's default width");
}

void add_area(Row& row, const Chip& chip) {
  row.add("area_mm2", chip.area().value(), "The area of the whole chip");
}

void add_macro_limits(Row& row, const Chip& chip) {
  Hertz slowest = chip.arch().clock;
  Count most_lost = 0;
  for (const CoreModel& kind : chip.cores()) {
    slowest = std::min(slowest, kind.macro_clock());
    most_lost = std::max(most_lost, kind.adc_bits_lost());
  }
  row.add("macro_clock_mhz", slowest.value() / 1e6,
          "The chip's clock, or less if a macro cannot reach it; of the slowest kind");
  row.add("adc_bits_lost", most_lost, "Bits short of a lossless conversion; of the worst kind");
  const MacroCostBasis basis = macro_cost_basis(chip);
  row.add_word("macro_cost_basis", basis.name, kCostBasisNames,
               "`blind` (from the circuit model alone), `calibrated` or `overridden`");
}

void add_warnings(Row& row, const Chip& chip, const std::vector<std::string>& warnings) {
  row.add("buildable", obstacles_to_building(chip).empty(),
          "Whether such a chip can be made; `warnings` says why not");
  row.add("warnings", fmt::format("{}", fmt::join(warnings, kBetweenWarnings)),
          "Their text, with a bar between them");
}

Row op_row(const std::string& id, const RunInputs& inputs, const Operator& op) {
  const Graph& graph = *inputs.graph;
  const Operands operands = operands_of(graph, op, *inputs.chip);
  const Bytes output = size_of(graph.tensor(op.output), *inputs.chip);
  const Bytes bytes = operands.data + operands.constants + output;
  Row row = row_of_run(id);
  row.add("op", op.name, "The operator's name");
  row.add("type", op.type, "As in a workload file");
  row.add("kind", kKindNames[static_cast<std::size_t>(op.kind)],
          "`contraction`, `elementwise`, `window`, `reduction` or `layout`");
  row.add("output_shape", to_string(graph.tensor(op.output).shape), "Such as `1x64x56x56`");
  row.add("macs", nominal_macs(op), "Multiply-accumulates, without recomputation");
  row.add("weight_elements", operands.weight_elements, "Of its constant matrices");
  row.add("input_bytes", operands.data, "The size of its inputs that are not constant");
  row.add("weight_bytes", operands.constants, "The size of its weights and other constants");
  row.add("output_bytes", output, "The size of its result");
  row.add("macs_per_byte", ratio(static_cast<double>(nominal_macs(op)), bytes.real()),
          "Arithmetic intensity: `macs` over those three sizes");
  row.add("bound", roofline_bound(graph, op, *inputs.chip, bytes),
          "`compute`, `vector` or `ddr`: the roofline's limit if it ran alone, as a copy");
  return row;
}

Table area_table(const std::string& id, const Chip& chip) {
  Table table{.name = "area", .brief = {"component", "area_mm2", "area_fraction"}};
  for (const ComponentArea& part : chip.area_breakdown()) {
    Row row = row_of_run(id);
    row.add("component", part.component, "The same components for every chip");
    row.add("area_mm2", part.area.value(), "Of all its instances");
    row.add("area_fraction", ratio(part.area.value(), chip.area().value()), "Of the chip");
    table.add(std::move(row));
  }
  return table;
}

std::vector<Table> workload_tables(const RunInputs& inputs) {
  const Graph& graph = *inputs.graph;
  const std::string id = run_id(inputs);
  Row row = row_of_run(id);
  add_version(row);
  row.add("workload", graph.name, "The network's name");
  add_precision(row, graph);
  row.add("op_count", Count{graph.op_count()}, "Operators");
  row.add("macs", nominal_macs(graph), "Multiply-accumulates for one batch");
  row.add("weight_elements", weight_elements(graph), "Of the constant matrices, each counted once");
  row.add("input_shapes", shapes_text(graph, graph.inputs), "Joined by `;`");
  row.add("output_shapes", shapes_text(graph, graph.outputs), "Such as `1x1000;1x4`");
  const Storage storage(graph, inputs.chip->parameter_bits());
  const std::optional<Count> macros = macros_for_residency(Dataflow(storage), *inputs.chip);
  row.add("macros_to_be_resident", macros ? Value(*macros) : Value(),
          "Macros of this chip that one copy of every constant matrix fills");
  row.add("active_weight_elements", active_weight_elements(graph),
          "Of `weight_elements`, those that one token meets: without the experts that it is not "
          "routed to");
  const Shape& tokens = graph.tensor(graph.inputs.front()).shape;
  row.add("state_bytes_per_token",
          to_bytes(state_sizes(graph).written / (tokens[0] * (tokens.rank() > 1 ? tokens[1] : 1))),
          "The state that a run writes, over the first two axes of its first input");
  Table ops{.name = "ops",
            .brief = {"op", "type", "kind", "output_shape", "macs", "input_bytes", "weight_bytes",
                      "output_bytes", "macs_per_byte", "bound"}};
  for (const Operator& op : graph.ops) ops.add(op_row(id, inputs, op));
  return {single_row("summary", std::move(row)), std::move(ops)};
}

std::vector<Table> chip_tables(const RunInputs& inputs) {
  const Chip& chip = *inputs.chip;
  const Arch& arch = chip.arch();
  Graph widths;
  widths.activation_bits = inputs.options.reading.activation_bits.value_or(widths.activation_bits);
  widths.weight_bits = inputs.options.reading.weight_bits.value_or(widths.weight_bits);
  const double peak = chip.peak_macs_per_second(widths.activation_bits, widths.weight_bits);
  if (peak == 0) {
    throw UnmappableError(fmt::format("a weight of {} bits is wider than a macro of {} columns",
                                      widths.weight_bits, arch.macro.cols));
  }
  const std::string id = run_id({inputs.options, std::make_shared<Graph>(widths), inputs.chip});
  Row row = row_of_run(id);
  add_version(row);
  row.add("arch", arch.name, "The chip's name");
  row.add("activation_bits", widths.activation_bits, "For the peak figures");
  row.add("weight_bits", widths.weight_bits, "For the peak figures");
  row.add("peak_tops", 2e-12 * peak, "With every macro full and busy");
  row.add("macro_peak_tops_per_w",
          chip.macro_peak_tops_per_watt(widths.activation_bits, widths.weight_bits),
          "Of one full, busy macro; with several kinds, of all together");
  row.add("macro_area_mm2", chip.mean_macro_area().value(),
          "Of one macro; with several kinds, the mean");
  add_area(row, chip);
  row.add("array_bytes", chip.array_capacity(), "What all macros hold");
  row.add("sram_bytes", arch.sram.size, "The shared SRAM");
  row.add("ddr_peak_gb_per_s", arch.ddr.peak_bytes_per_second() / 1e9, "Of all channels");
  add_macro_limits(row, chip);
  const double efficiency =
      chip.macro_peak_tops_per_watt(widths.activation_bits, widths.weight_bits);
  const Band band = macro_peak_band(chip, widths.activation_bits, widths.weight_bits);
  row.add("macro_peak_tops_per_w_low", efficiency * band.low,
          "The low end of an 80% band around `macro_peak_tops_per_w`");
  row.add("macro_peak_tops_per_w_high", efficiency * band.high, "Its high end");
  add_warnings(row, chip, chip_warnings(chip));
  return {single_row("summary", std::move(row)), costs_table(id, chip), area_table(id, chip)};
}

}  // namespace cimsim
