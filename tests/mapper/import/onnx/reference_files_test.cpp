// Real exporters' files, against counts that other tools made.

#include <algorithm>
#include <map>

#include "common/csv.h"
#include "common/text.h"
#include "common/text_file.h"
#include "mapper/import/workload.h"
#include "tests/mapper/import/same_graph.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

namespace cimsim {
namespace {

std::vector<CsvRow> expected_rows(const std::filesystem::path& folder) {
  CsvReader reader = CsvReader::read_file(folder / "expected.csv");
  reader.next();
  std::vector<CsvRow> rows;
  while (auto row = reader.next()) rows.push_back(*row);
  CHECK(rows.size() >= 10);
  return rows;
}

WorkloadOptions with_shapes(std::string_view shapes) {
  WorkloadOptions options;
  for (const std::string& entry : split(shapes, ';')) {
    const std::vector<std::string> sides = split(entry, '=');
    for (const std::string& extent : split(sides.at(1), 'x')) {
      options.input_shapes[sides[0]].push_back(*parse_integer(extent));
    }
  }
  return options;
}

std::map<std::string, Count> type_counts(const Graph& graph) {
  std::map<std::string, Count> counts;
  for (const Operator& op : graph.ops) ++counts[op.type];
  return counts;
}

std::vector<Count> weight_widths(const Graph& graph) {
  std::vector<Count> widths;
  for (const Tensor& tensor : graph.tensors) {
    if (tensor.role == TensorRole::weight) widths.push_back(tensor.bits);
  }
  return widths;
}

TEST_CASE("every reference model has its counts, also after a round trip through YAML") {
  const auto folder = reference_data("onnx");
  if (!folder) return;
  Count checked = 0;
  for (const CsvRow& row : expected_rows(*folder)) {
    if (row.cell(2).empty()) continue;
    INFO(row.cells[0]);
    const Graph graph = read_workload(*folder / row.cells[0], with_shapes(row.cell(1)));
    CHECK(macs(graph) == parse_integer(row.cell(2)));
    if (!row.cell(3).empty()) CHECK(weight_elements(graph) == parse_integer(row.cell(3)));
    check_round_trip(graph);
    ++checked;
  }
  CHECK(checked >= 60);
}

TEST_CASE("every reference layer table has its counts, also after a round trip through YAML") {
  const auto folder = reference_data("topologies");
  if (!folder) return;
  for (const CsvRow& row : expected_rows(*folder)) {
    INFO(row.cells[0]);
    const Graph graph = read_workload(*folder / row.cells[0]);
    CHECK(graph.op_count() == parse_integer(row.cell(1)));
    CHECK(macs(graph) == parse_integer(row.cell(2)));
    check_round_trip(graph);
  }
}

TEST_CASE("attributes of newer opsets give their shapes") {
  const auto folder = reference_data("onnx/opset_cases");
  if (!folder) return;
  for (const CsvRow& row : expected_rows(*folder)) {
    INFO(row.cells[0]);
    const Graph graph = read_workload(*folder / row.cells[0]);
    CHECK(to_string(graph.tensor(graph.outputs[0]).shape) == row.cell(1));
  }
}

TEST_CASE("an LSTM does the same work at every time step, with one set of weights") {
  const auto file = reference_data("onnx/onnx2c_keras_lstm_k1_b1_r1.onnx");
  if (!file) return;
  for (const Count steps : {1, 7}) {
    const Graph graph = read_workload(*file, {.params = {{"M1", steps}}});
    CHECK(macs(graph) == 96 * steps);
    CHECK(weight_elements(graph) == 96);
  }
}

TEST_CASE("a file that is no network is refused with all its operators") {
  const auto file = reference_data("onnx/onnxim_tile_graph.onnx");
  if (!file) return;
  CHECK_THROWS_WITH(read_workload(*file), has_text("compute_node") && has_text("load_node") &&
                                              has_text("loop_index_node") &&
                                              has_text("store_node"));
}

TEST_CASE("a network has the same operators however it was exported or quantised") {
  const auto folder = reference_data("onnx");
  if (!folder) return;
  const auto counts = [&](const char* file, const WorkloadOptions& options = {}) {
    return type_counts(read_workload(*folder / file, options));
  };
  const auto bert = counts("bert_base_seq128.onnx");
  CHECK(bert.at("layernorm") == 25);
  CHECK(bert.at("gelu") == 12);
  CHECK(bert.at("bias_add") == 72);
  CHECK(bert == counts("bert_base_dynamic.onnx", {.params = {{"seq", 128}}}));

  const auto llama = counts("llama_layer_prefill128.onnx");
  CHECK(llama.at("rmsnorm") == 2);
  CHECK(llama.at("silu") == 1);
  CHECK_FALSE(llama.contains("expand"));
  CHECK(llama == counts("gen_dynamo_llama_dynseq.onnx", {.params = {{"seq", 128}}}));
  CHECK(llama == counts("gen_ortquant_llama_nbits.onnx"));
  CHECK(llama == counts("gen_ortquant_llama_int4qdq.onnx"));

  CHECK(counts("resnet18.onnx") == counts("gen_dynamo_resnet18_dynbatch.onnx"));
  CHECK(counts("gen_ortquant_resnet18_qdq.onnx") == counts("gen_ortquant_resnet18_qoperator.onnx"));
  CHECK(counts("light_densenet121.onnx").at("batchnorm") == 121);
  CHECK_FALSE(counts("light_densenet121.onnx").contains("mul"));
}

TEST_CASE("quantised reference models keep their widths") {
  const auto folder = reference_data("onnx");
  if (!folder) return;
  CHECK(weight_widths(read_workload(*folder / "qonnx_espcn_quant.onnx")) ==
        std::vector<Count>{8, 4, 4, 8});
  for (const char* file : {"gen_ortquant_llama_nbits.onnx", "gen_ortquant_llama_int4qdq.onnx"}) {
    const Graph graph = read_workload(*folder / file);
    CHECK(weight_widths(graph) == std::vector<Count>(7, 4));
    CHECK(graph.weight_bits == 4);
  }
}

TEST_CASE("a fixed batch is replaced where that is sound, and refused elsewhere") {
  const auto folder = reference_data("onnx");
  if (!folder) return;
  const Graph alexnet = read_workload(*folder / "zigzag_alexnet.onnx", {.batch = 4});
  CHECK(macs(alexnet) == 4 * Count{654'560'384});
  CHECK(alexnet.batch == 4);
  CHECK_THROWS_WITH(read_workload(*folder / "vit_b_16.onnx", {.batch = 4}),
                    has_text("fixes its batch at 1"));
  CHECK(read_workload(*folder / "tract_qtdnn.onnx", with_shapes("input=8x10")).batch == 1);
}

TEST_CASE("a file that is cut short or damaged is refused, or is still a model") {
  const auto file = reference_data("onnx/kws_conv1d.onnx");
  if (!file) return;
  const std::string bytes = read_bytes(*file, kLargestTextFile);
  const ScratchFolder folder;
  for (std::size_t length = 0; length < bytes.size(); length += 13) {
    CHECK_THROWS_AS(read_workload(folder.write("cut.onnx", bytes.substr(0, length))), InputError);
  }
  for (std::size_t position = 0; position < bytes.size(); position += 7) {
    std::string damaged = bytes;
    damaged[position] = static_cast<char>(position * 37 % 128);
    try {
      const Graph graph = read_workload(folder.write("damaged.onnx", damaged));
      CHECK(macs(graph) > 0);
    } catch (const InputError& error) {
      CHECK(std::string_view(error.what()).find('\n') == std::string_view::npos);
    }
  }
}

}  // namespace
}  // namespace cimsim
