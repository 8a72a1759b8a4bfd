#include <cmath>

#include "mapper/graph/builder.h"
#include "tests/mapper/import/same_graph.h"
#include "tests/support/scratch.h"

namespace cimsim {
namespace {

Graph read(const std::string& text, const WorkloadOptions& options = {}) {
  return parse_workload_yaml(text, "net.yaml", options);
}

/// A file whose third line starts the list `ops`.
std::string on_image(const std::string& ops) {
  return "inputs: [{name: x, shape: [1, 4, 8, 8]}]\nops:\n" + ops;
}

std::string names_of(const Graph& graph) {
  std::string names;
  for (const Operator& op : graph.ops) names += (names.empty() ? "" : " ") + op.name;
  return names;
}

const Tensor& result_of(const Graph& graph) { return graph.tensor(graph.outputs[0]); }

Count value_of(const std::string& expression) {
  return result_of(read("params: {a: 7, b: a - 5}\ninputs: [{name: x, shape: ['" + expression +
                        "']}]\nops: [{type: relu}]"))
      .shape[0];
}

TEST_CASE("inputs default to the operator before, and outputs to the last") {
  const Graph graph = read(on_image(R"(
  - {name: c1, type: Conv, out_channels: 4, kernel: 3, pad: same}
  - {name: b1, type: BatchNorm}
  - {name: sum, type: add, inputs: [b1, x]}
  - {type: ReLU}
  - {name: p, type: maxpool, kernel: 2}
  - {name: f, type: flatten}
  - {name: fc, type: linear, out_features: 10})"));
  CHECK(graph.name == "net");
  CHECK(names_of(graph) == "c1 b1 sum ReLU_4 p f fc");
  CHECK(to_string(result_of(graph).shape) == "1x10");
  CHECK(macs(graph) == 256 * 36 + 640);
  CHECK(graph.op(1).folds_along == 1);
}

TEST_CASE("bias_add follows the features of the contraction before it") {
  const auto axis_after = [](const std::string& op) {
    return read("{inputs: [{name: x, shape: [1, 6, 6]}], ops: [" + op +
                ", {type: relu}, {type: bias_add}]}")
        .op(2)
        .folds_along;
  };
  CHECK(axis_after("{type: linear, out_features: 6}") == 2);
  CHECK(axis_after("{type: conv, out_channels: 6, kernel: 1}") == 1);
}

TEST_CASE("expressions are exact integer arithmetic") {
  CHECK(value_of("1 + a * b") == 15);
  CHECK(value_of("(1 + a) / b - 1") == 3);
  CHECK(value_of("a // b + a % b") == 4);
  CHECK(value_of("10 + -a // b") == 6);
  CHECK(value_of("1 + (a > b and not b == 3) + (a <= b or b != 2)") == 2);
  CHECK_THROWS_WITH(value_of("a / b"), has_text("does not divide 7 exactly"));
  CHECK_THROWS_WITH(value_of("a // 0"), has_text("divides by 0"));
  CHECK_THROWS_WITH(value_of("a b"), has_text("unexpected 'b'"));
  CHECK_THROWS_WITH(value_of("a * 1.5"), has_text("not a whole number"));
  CHECK_THROWS_WITH(value_of("c + 1"), has_text("unknown parameter 'c'"));
  CHECK_THROWS_WITH(value_of("b - 2"), has_text("at least 1, not 0"));
  CHECK_THROWS_WITH(value_of("4294967296 * 4294967296"), has_text("exceeds 64 bits"));
  CHECK_THROWS_WITH(value_of(std::string(100, '(')), has_text("nesting limit"));
}

constexpr const char* kBlocks = R"(
params: {width: 4}
inputs: [{name: image, shape: [2, 4, 8, 8]}]
blocks:
  unit:
    params: {channels: required, activate: 1}
    ops:
      - {name: conv, type: conv, out_channels: channels, kernel: 1}
      - {name: relu, type: relu, if: activate}
ops:
  - {name: stage, type: unit, repeat: 2, channels: width * (i + 1), activate: i == 0, weight_bits: 2}
  - {name: last, type: unit, channels: 3, bits: 16}
outputs: [last, stage.0.conv]
)";

TEST_CASE("blocks repeat in a chain, skip operators, and pass on precision") {
  const Graph graph = read(kBlocks);
  CHECK(names_of(graph) == "stage.0.conv stage.0.relu stage.1.conv last.conv last.relu");
  CHECK(weight_elements(graph) == 16 + 32 + 24);
  CHECK(graph.outputs[1] == graph.op(0).output);
  CHECK(graph.tensor(graph.op(2).inputs[1]).bits == 2);
  CHECK(graph.tensor(graph.op(3).inputs[1]).bits == 8);
  CHECK(result_of(graph).bits == 16);
  CHECK(graph.batch == 2);
  check_round_trip(graph);
}

TEST_CASE("options change parameters, shapes, the batch and default widths") {
  CHECK(weight_elements(read(kBlocks, {.params = {{"width", 1}}})) == 4 + 2 + 6);
  CHECK(to_string(result_of(read(kBlocks, {.batch = 5})).shape) == "5x3x8x8");
  const Graph resized = read(kBlocks, {.input_shapes = {{"image", {3, 4, 2, 6}}}});
  CHECK(to_string(result_of(resized).shape) == "3x3x2x6");
  CHECK(resized.batch == 3);

  const Graph narrow = read(kBlocks, {.activation_bits = 4, .weight_bits = 3});
  CHECK(narrow.tensor(narrow.inputs[0]).bits == 4);
  CHECK(narrow.tensor(narrow.op(0).inputs[1]).bits == 2);
  CHECK(narrow.tensor(narrow.op(3).inputs[1]).bits == 3);
}

TEST_CASE("options that match nothing or contradict each other are refused") {
  CHECK_THROWS_WITH(read(kBlocks, {.params = {{"widht", 1}}}), has_text("did you mean width?"));
  CHECK_THROWS_WITH(read(kBlocks, {.input_shapes = {{"imag", {1, 4, 8, 8}}}}),
                    has_text("no such input"));
  CHECK_THROWS_WITH(read(kBlocks, {.input_shapes = {{"image", {4, 8, 8}}}}),
                    has_text("must have 4 axes"));
  CHECK_THROWS_WITH(read(kBlocks, {.batch = 2, .input_shapes = {{"image", {3, 4, 8, 8}}}}),
                    has_text("but --batch is 2"));
  CHECK_THROWS_WITH(read(std::string("batch: 1") + kBlocks, {.batch = 4}),
                    has_text("no input has the batch"));
}

TEST_CASE("a batch that a reshape would turn into features is refused") {
  const std::string text =
      on_image("- {type: reshape, shape: [1, -1]}\n- {type: linear, out_features: 2}");
  CHECK_THROWS_WITH(read(text, {.batch = 2}), has_text("weights from 512 to 1024"));
}

TEST_CASE("a layout operator keeps its data's width, and is a copy if it changes it") {
  const Graph graph = read(on_image(R"(
  - {type: relu, bits: 4, layout: nchw}
  - {type: flatten}
  - {type: identity, bits: 2})"));
  CHECK(graph.tensor(graph.op(0).output).layout == Layout::row_major);
  CHECK(graph.tensor(graph.op(1).output).bits == 4);
  CHECK(graph.op(1).view.has_value());
  CHECK_FALSE(graph.op(2).view.has_value());
  check_round_trip(graph);
}

TEST_CASE("a mistake is refused with its line and its remedy") {
  const auto [ops, message] = GENERATE(table<std::string, std::string>({
      {"- {type: conv, out_chanels: 4, kernel: 1}", "did you mean out_channels?"},
      {"- {type: conv, kernel: 1}", "out_channels is missing"},
      {"- {type: conv, out_channels: -4, kernel: 1}", "out_channels is -4"},
      {"- {type: conv, out_channels: 4, kernel: 1, pad: sane}", "did you mean same?"},
      {"- {type: conv, out_channels: 4, kernel: 1, bias: 2}", "bias"},
      {"- {type: rleu}", "did you mean relu?"},
      {"- {type: relu, input: xx}", "did you mean 'x'?"},
      {"- {name: a, type: relu, input: b}\n- {name: b, type: relu}", "without cycles"},
      {"- {name: a, type: add, inputs: [x, a]}", "without cycles"},
      {"- {name: x, type: relu}", "'x' is used twice"},
      {"- {name: a, type: relu}\n- {type: relu, input: x}", "'a' is never used"},
      {"- {type: relu, bits: 65}", "at most 64"},
      {"- {type: relu, weight_bits: 4}", "creates no weights"},
      {"- {type: relu, repeat: 0}", "at least 1"},
      {"- {type: relu, repeat: 1000001}", "one million operators"},
      {"- {type: relu, input: x, inputs: [x]}", "both input and inputs"},
      {"- {type: add}", "takes 2 or more inputs"},
      {"- {type: clip, min: 2, max: 1}", "min is 2"},
      {"- {type: slice, axis: 1, start: 2, size: 3}", "has only 2 from index 2"},
  }));
  INFO(ops);
  CHECK_THROWS_WITH(read(on_image(ops)), has_text("net.yaml:3: ") && has_text(message));
}

TEST_CASE("blocks that call themselves or expand without bound are refused") {
  CHECK_THROWS_WITH(read(on_image("- {type: a}\nblocks: {a: {ops: [{type: a}]}}")),
                    has_text("does a block call itself?"));
  CHECK_THROWS_WITH(
      read(on_image("- {type: a, repeat: 9999}\nblocks: {a: {ops: [{type: relu, repeat: 9999}]}}")),
      has_text("one million operators"));
}

TEST_CASE("a file's extension chooses its reader, in any letter case") {
  const ScratchFolder folder;
  CHECK(read_workload(folder.write("my net.YML", on_image("- {type: relu}"))).name == "my net");
  CHECK_THROWS_WITH(read_workload(folder.write("net.pt", "")), has_text("must end in .yaml"));
}

TEST_CASE("written YAML says only what does not go without saying") {
  CHECK(workload_yaml(read(on_image(R"(
  - {name: c, type: conv, out_channels: 2, kernel: [3, 3], stride: 1, pad: [1, 2, 1, 2], bias: yes}
  - {name: r, type: reshape, shape: [1, -1]})"))) == R"(version: 1
name: net
activation_bits: 8
weight_bits: 8
inputs:
  - {name: x, shape: [1, 4, 8, 8]}
ops:
  - {name: c, type: conv, input: x, out_channels: 2, kernel: 3, pad: [1, 2], bias: true}
  - {name: r, type: reshape, shape: [0, 160]}
outputs: [r]
)");
}

TEST_CASE("odd names, shared constants and bit widths survive being written") {
  GraphBuilder builder("a: {b}", 6, 3);
  const TensorId weight = builder.add_constant({"onnx::W, \"0\"", {4, 4}, 2});
  const TensorId unused = builder.add_constant({"unused", {4}});
  TensorId x = builder.add_input({"null", {5, 4}, 16});
  builder.add({"dead", "add", {x, unused}});
  for (const char* name :
       {"/a/b.0", "1e3", "", "~", "层 1", "# x", "tab\tand\nline", "1e3", "<<"}) {
    x = builder.add({name, "matmul", {x, weight}});
  }
  x = builder.add({"mask", "max", {builder.add_constant({"low", {1}, 32, {}, {-HUGE_VAL}}), x}});
  builder.mark_output(x);
  check_round_trip(std::move(builder).finish(Unused::drop));
}

}  // namespace
}  // namespace cimsim
