#include <cmath>
#include <numbers>

#include "common/text_file.h"
#include "mapper/import/onnx/nodes/translators.h"
#include "mapper/import/workload.h"
#include "tests/mapper/import/onnx/model_maker.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"
#include "tests/support/scratch.h"

namespace cimsim::onnx_import {
namespace {

std::string output_shape(const Graph& graph) {
  return to_string(graph.tensor(graph.outputs[0]).shape);
}

const Tensor& operand(const Graph& graph, OpId op, std::size_t index) {
  return graph.tensor(graph.op(op).inputs.at(index));
}

TEST_CASE("products have the work of their shapes") {
  ModelMaker m;
  SECTION("with weights") {
    m.node("MatMul", {m.input("a", {2, 5, 8}), m.weights({8, 3})});
    CHECK(macs(m.import()) == 240);
    CHECK(weight_elements(m.import()) == 24);
  }
  SECTION("with weights on the left") {
    m.node("MatMul", {m.weights({3, 5}), m.input("a", {2, 5, 8})});
    CHECK(macs(m.import()) == 240);
    CHECK(weight_elements(m.import()) == 15);
  }
  SECTION("of two activations") {
    m.node("MatMul", {m.input("a", {2, 4, 5, 8}), m.input("b", {2, 4, 8, 5})});
    CHECK(macs(m.import()) == 1600);
    CHECK(weight_elements(m.import()) == 0);
  }
  SECTION("with both sides transposed") {
    m.node("Gemm", {m.input("a", {8, 5}), m.weights({3, 8})},
           {{"transA", ints({1})}, {"transB", ints({1})}});
    CHECK(output_shape(m.import()) == "5x3");
    CHECK(macs(m.import()) == 120);
  }
  SECTION("with one computed weight used twice") {
    const std::string stored = m.weights({4, 4});
    const std::string first =
        m.node("MatMul", {m.input("a", {2, 4}), m.node("Transpose", {stored})});
    m.node("Gemm", {first, stored}, {{"transB", ints({1})}});
    CHECK(macs(m.import()) == 64);
    CHECK(weight_elements(m.import()) == 16);
  }
}

TEST_CASE("dynamic dimensions come from the options") {
  ModelMaker m;
  m.node("Conv", {m.dynamic_input("image", {"N", "3", "H", "W"}), m.weights({2, 3, 3, 3})});
  CHECK_THROWS_WITH(m.import(), has_text("H and W") && has_text("--param") &&
                                    has_text("--input image=") && !has_text("N,"));
  const Graph graph = m.import({.params = {{"H", 5}, {"W", 6}}});
  CHECK(output_shape(graph) == "1x2x3x4");
  CHECK_THAT(graph.notes.at(0), has_text("1 was assumed for N"));
  CHECK(m.import({.batch = 3, .params = {{"H", 5}, {"W", 6}}}).batch == 3);
  CHECK(output_shape(m.import({.input_shapes = {{"image", {2, 3, 4, 4}}}})) == "2x2x2x2");

  CHECK_THROWS_WITH(m.import({.params = {{"h", 5}}}), has_text("--param 'h'"));
  CHECK_THROWS_WITH(m.import({.input_shapes = {{"imag", {1}}}}), has_text("did you mean image"));
  CHECK_THROWS_WITH(m.import({.input_shapes = {{"image", {3, 4, 4}}}}), has_text("has 4 axes"));
  CHECK_THROWS_WITH(m.import({.batch = 3, .input_shapes = {{"image", {2, 3, 4, 4}}}}),
                    has_text("--batch is 3"));
  CHECK_THROWS_WITH(m.import({.params = {{"H", 2}, {"W", 2}}}), has_text("node 'Conv1' (Conv)"));
}

TEST_CASE("a key-value cache is state, and may be empty") {
  ModelMaker m(23);
  const Dims token{1, 2, 1, 4};
  m.output(
      m.node("Attention", {m.input("q", {1, 4, 1, 4}), m.input("k", token), m.input("v", token),
                           m.dynamic_input("mask", {"1", "past + 1"}),
                           m.dynamic_input("past_key_values.0.key", {"1", "2", "past", "4"}),
                           m.dynamic_input("past_key_values.0.value", {"1", "2", "past", "4"})}));
  m.output(m.extra_output("present.0.key"));
  m.output(m.extra_output("present.0.value"));
  for (const Count past : {0, 9}) {
    const Graph graph = m.import({.params = {{"past", past}}});
    const auto is_state = [&](TensorId id) { return graph.tensor(id).role == TensorRole::state; };
    CHECK(macs(graph) == (past + 1) * 2 * 4 * 4);
    CHECK(std::ranges::count_if(graph.inputs, is_state) == (past == 0 ? 0 : 2));
    CHECK(std::ranges::count_if(graph.outputs, is_state) == 2);
  }
}

TEST_CASE("causal attention with shared heads computes what its definition says") {
  constexpr Count kTokens = 3;
  ModelMaker m(23);
  const NodeAttributes heads{{"q_num_heads", ints({2})},
                             {"num_heads", ints({2})},
                             {"kv_num_heads", ints({1})},
                             {"is_causal", ints({1})}};
  m.node(
      GENERATE("Attention", "com.microsoft.GroupQueryAttention"),
      {m.input("q", {1, kTokens, 4}), m.input("k", {1, kTokens, 2}), m.input("v", {1, kTokens, 2})},
      heads);
  const std::vector<double> q = pattern(4 * kTokens);
  const std::vector<double> kv = pattern(2 * kTokens);
  std::vector<double> expected;
  for (Count row = 0; row < 2 * kTokens; ++row) {
    std::vector<double> sums(3);
    for (Count key = 0; key <= row / 2; ++key) {
      const double score = q[2 * row] * kv[2 * key] + q[2 * row + 1] * kv[2 * key + 1];
      const double weight = std::exp(score / std::numbers::sqrt2);
      sums = {sums[0] + weight * kv[2 * key], sums[1] + weight * kv[2 * key + 1], sums[2] + weight};
    }
    expected.push_back(sums[0] / sums[2]);
    expected.push_back(sums[1] / sums[2]);
  }
  CHECK(largest_difference(first_result(m.import()), expected) < 1e-6);
}

TEST_CASE("quantisers leave their widths and no operator") {
  ModelMaker m(21);
  const auto quantised = [&](const std::string& x, Count type_code) {
    const std::string zero = m.stored({}, {0}, type_code);
    const std::string scale = m.number(0.1);
    return m.node("DequantizeLinear", {m.node("QuantizeLinear", {x, scale, zero}), scale, zero});
  };
  const std::string weight =
      m.node("DequantizeLinear", {m.weights({2, 3, 1, 1}, kInt4Code), m.number(0.1)});
  const std::string conv =
      m.node("Conv", {quantised(m.input("x", {1, 3, 4, 4}), kInt16Code), weight});
  m.node("MatMul", {quantised(m.node("Flatten", {conv}), kInt4Code), m.weights({32, 5})});

  const Graph graph = m.import();
  REQUIRE(types_of(graph) == "conv reshape linear");
  CHECK(operand(graph, 0, 0).bits == 16);
  CHECK(operand(graph, 0, 1).bits == 4);
  CHECK(operand(graph, 1, 0).bits == 4);
  CHECK(graph.op(1).view.has_value());
  CHECK(operand(graph, 2, 1).bits == 8);
  CHECK_THAT(graph.notes.at(0), has_text("weights run at 8 bits"));

  const Graph replaced = m.import({.weight_bits = 2});
  CHECK(operand(replaced, 0, 0).bits == 16);
  CHECK(operand(replaced, 0, 1).bits == 2);
  CHECK(operand(replaced, 2, 1).bits == 2);
  CHECK_THAT(replaced.notes.at(0), has_text("--weight-bits replaces"));
}

TEST_CASE("a clip after a quantiser narrows it") {
  ModelMaker m;
  const auto clipped = [&](const std::string& x, double low, double high) {
    const std::string clip =
        m.node("Clip", {x, m.stored({}, {low}, kInt8Code), m.stored({}, {high}, kInt8Code)});
    return m.node("DequantizeLinear", {clip, m.number(0.1)});
  };
  const std::string x =
      clipped(m.node("QuantizeLinear", {m.input("x", {1, 4}), m.number(0.1)}), -8, 7);
  m.node("MatMul", {x, clipped(m.weights({4, 2}, kInt8Code), -3, 3)});
  const Graph graph = m.import();
  REQUIRE(types_of(graph) == "linear");
  CHECK(operand(graph, 0, 0).bits == 4);
  CHECK(operand(graph, 0, 1).bits == 3);
}

TEST_CASE("an assignment to a slice is a concatenation") {
  ModelMaker m;
  const std::string x = m.input("x", {2, 3});
  const std::string column = m.input("column", {2, 1});
  const std::vector<double> old = pattern(6);
  m.node("ScatterND", {x, m.stored({2, 1, 2}, {0, 1, 1, 1}, kInt64Code), column});
  CHECK(first_result(m.import()) ==
        std::vector{old[0], pattern(2)[0], old[2], old[3], pattern(2)[1], old[5]});
  m.node("ScatterND", {x, m.stored({2, 1, 2}, {0, 1, 1, 2}, kInt64Code), column});
  CHECK_THROWS_WITH(m.import(), has_text("a fixed slice"));
}

TEST_CASE("an axis that is named as the batch need not be the first") {
  ModelMaker m;
  m.node("Relu", {m.dynamic_input("x", {"seq", "batch", "4"})});
  CHECK_THROWS_WITH(m.import(), has_text("size of seq;"));
  const Graph graph = m.import({.batch = 2, .params = {{"seq", 7}}});
  CHECK(output_shape(graph) == "7x2x4");
  CHECK(graph.batch == 2);
}

TEST_CASE("a recurrent layer's time axis is not taken for its batch") {
  ModelMaker m;
  m.node("GRU", {m.input("x", {5, 2, 3}), m.weights({1, 12, 3}), m.weights({1, 12, 4})});
  const Graph graph = m.import();
  CHECK(graph.batch == 2);
  CHECK(macs(graph) == Count{5} * 2 * 12 * (3 + 4));
}

TEST_CASE("an output that differs from its declaration is noted") {
  ModelMaker m;
  m.output(m.node("Relu", {m.input("x", {3})}));
  m.model.graph.outputs[0].axes = {{{.extent = 4}}};
  CHECK(m.import().notes.at(0) == "output 'Relu1_out' is 3, although the file declares 4");
}

TEST_CASE("the manual names every supported operator") {
  const std::string manual = read_text_file(source_path("docs/importing.md"));
  for (const auto& [type, translator] : all_translators()) {
    INFO(type);
    CHECK(manual.find(" " + type.substr(type.rfind('.') + 1)) != std::string::npos);
  }
}

TEST_CASE("an embedding fetches only its rows") {
  ModelMaker m;
  m.node("Gather", {m.stored({30000, 64}, {}), m.input("ids", {1, 5}, kInt64Code)});
  const Graph graph = m.import();
  CHECK(types_of(graph) == "embedding");
  CHECK(to_string(operand(graph, 0, 1).shape) == "1x5x64");
}

TEST_CASE("local functions are inlined with their callers' attributes") {
  ModelMaker m;
  Function& function = m.model.functions["local.Leaky"];
  function = {.inputs = {"in"}, .outputs = {"out"}, .defaults = {{"slope", real(0.5)}}};
  function.nodes = {{"flip", "", "Neg", {"in"}, {"x"}, {}},
                    {"act", "", "LeakyRelu", {"x"}, {"out"}, {{"alpha", {.reference = "slope"}}}}};
  m.node("local.Leaky", {m.node("local.Leaky", {m.input("x", {4})}, {{"slope", real(0.25)}})});
  const Graph graph = m.import();
  REQUIRE(types_of(graph) == "neg leaky_relu neg leaky_relu");
  CHECK(graph.op(0).name == "Leaky1/flip");
  CHECK(graph.op(1).attributes.at("alpha") == Attribute(0.25));
  CHECK(graph.op(3).attributes.at("alpha") == Attribute(0.5));

  function.nodes[0] = {"again", "local", "Leaky", {"in"}, {"x"}, {}};
  CHECK_THROWS_WITH(m.import(), has_text("calls itself"));
}

TEST_CASE("a model's only input is no cache, whatever its name") {
  ModelMaker m;
  m.node("Relu", {m.input("past_frames", {2, 3, 4})});
  const Graph graph = m.import();
  CHECK(graph.tensor(graph.inputs.at(0)).role == TensorRole::input);
  CHECK(graph.batch == 2);
  CHECK(parse_workload_yaml(workload_yaml(graph), "written.yaml").op_count() == 1);
}

TEST_CASE("an If on a shape takes one branch, and nodes may come in any order") {
  ModelMaker m;
  const std::string x = m.node("Abs", {m.dynamic_input("x", {"n"})});
  const auto branch = [&](const std::string& type) {
    return NodeAttribute{
        .body = std::make_shared<Body>(
            Body{.outputs = {{.name = "y"}}, .nodes = {{"inner", "", type, {x}, {"y"}, {}}}})};
  };
  m.output(m.node("If", {m.node("Equal", {m.node("Shape", {x}), m.list({1})})},
                  {{"then_branch", branch("Relu")}, {"else_branch", branch("Tanh")}}));
  std::ranges::reverse(m.model.graph.nodes);
  CHECK(types_of(m.import()) == "abs relu");
  CHECK(types_of(m.import({.params = {{"n", 2}}})) == "abs tanh");
}

TEST_CASE("unsupported operators are listed together") {
  ModelMaker m;
  const std::string x = m.input("x", {4});
  m.node("my.Fancy", {m.node("NonZero", {m.node("Unique", {m.node("Unique", {x})})})});
  CHECK_THROWS_WITH(m.import(),
                    has_text("NonZero (node 'NonZero1'), Unique (nodes 'Unique1', 'Unique2'), "
                             "my.Fancy (node 'Fancy1')"));
}

TEST_CASE("a graph that makes no sense is refused with the node and the cause") {
  ModelMaker m;
  const std::string x = m.input("x", {1, 3, 4, 4});
  std::string cause;
  SECTION("a cycle") {
    m.node("Relu", {m.node("Add", {x, "Relu1_out"})});
    cause = "cycle";
  }
  SECTION("a name that nothing makes") {
    m.node("Add", {x, "nowhere"});
    cause = "node 'Add1' (Add): it reads 'nowhere'";
  }
  SECTION("a tensor with two producers") {
    m.node("Relu", {x});
    m.model.graph.nodes.push_back(m.model.graph.nodes[0]);
    cause = "produced twice";
  }
  SECTION("a huge shape") {
    m.node("Expand", {x, m.list({Count{1} << 40, Count{1} << 40, 3, 4, 4})});
    cause = "2^48";
  }
  SECTION("a negative extent") {
    m.node("Relu", {m.input("y", {1, -5})});
    cause = "input 'y': shape 1x-5 has a negative extent";
  }
  SECTION("a stride of zero") {
    m.node("Conv", {x, m.weights({2, 3, 1, 1})}, {{"strides", ints({0, 1})}});
    cause = "stride";
  }
  SECTION("weights for other channels") {
    m.node("Conv", {x, m.weights({2, 5, 1, 1})});
    cause = "2x5x1x1";
  }
  SECTION("a shape that depends on the data") {
    m.node("Reshape", {x, m.input("shape", {2}, kInt64Code)});
    cause = "vary with the model's inputs";
  }
  SECTION("a shape in absent external data") {
    m.node("Reshape", {x, m.stored({3}, {}, kInt64Code)});
    cause = "external data";
  }
  SECTION("outputs that are all constant") {
    m.node("Shape", {x});
    cause = "nothing to run";
  }
  CHECK_THROWS_AS(m.import(), InputError);
  CHECK_THROWS_WITH(m.import(), has_text(cause));
}

TEST_CASE("a file that is no model is refused by its name") {
  const ScratchFolder folder;
  const auto read = [&](std::string_view bytes) {
    return read_workload(folder.write("m.onnx", bytes));
  };
  CHECK_THROWS_WITH(read(""), has_text("m.onnx: the file is empty"));
  CHECK_THROWS_WITH(read("<html>Not found</html>\n"),
                    has_text("m.onnx: this is not an ONNX model"));
  CHECK_THROWS_WITH(read("\x08\x07"), has_text("not an ONNX model"));
  CHECK_THROWS_WITH(read("version https://git-lfs.github.com/spec/v1\n"), has_text("Git LFS"));
}

}  // namespace
}  // namespace cimsim::onnx_import
