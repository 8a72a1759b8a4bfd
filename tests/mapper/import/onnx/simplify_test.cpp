// What exporters write becomes few operators, which still compute the same.

#include <array>
#include <cmath>
#include <numbers>
#include <random>

#include "mapper/import/onnx/emit.h"
#include "mapper/import/onnx/translate.h"
#include "tests/mapper/import/onnx/model_maker.h"
#include "tests/support/catch.h"

namespace cimsim::onnx_import {
namespace {

/// The model node for node, without any rule applied.
Graph as_written(const ModelMaker& maker) {
  Body body = maker.model.graph;
  body.outputs = {{.name = body.nodes.back().outputs[0]}};
  Scope scope{.opset = maker.model.opset};
  for (const Declaration& input : body.inputs) {
    Dims dims;
    for (const DeclaredAxis& axis : *input.axes) dims.push_back(*axis.extent);
    scope.tensors[input.name] = scope.draft.input(input.name, dims, {});
  }
  return emit_graph(scope.draft, translate(scope, body), body.outputs, "written", {});
}

void check_becomes(const ModelMaker& maker, const std::string& types) {
  const Graph graph = maker.import();
  const Graph written = as_written(maker);
  CHECK(types_of(graph) == types);
  CHECK(macs(graph) == macs(written));
  CHECK(largest_difference(first_result(graph), first_result(written)) < 1e-4);
}

std::string mean(ModelMaker& m, const std::string& x, const Axes& axes = {-1}) {
  return m.node("ReduceMean", {x}, {{"axes", ints(axes)}});
}

std::string transposed(ModelMaker& m, const std::string& x, const Axes& order) {
  return m.node("Transpose", {x}, {{"perm", ints(order)}});
}

/// A conv from and to four channels, as exporters from channels-last frameworks write it.
std::string nhwc_conv(ModelMaker& m, const std::string& x, Count kernel = 1) {
  const std::string first = transposed(m, x, {0, 3, 1, 2});
  return transposed(m, m.node("Conv", {first, m.weights({4, 4, kernel, kernel})}), {0, 2, 3, 1});
}

/// One random step from tensors of 4x4x4x4 to another. The extents are equal so that a wrong axis
/// gives wrong values, where it might otherwise give an error.
std::string random_step(ModelMaker& m, const std::vector<std::string>& earlier,
                        std::mt19937& random) {
  const auto pick = [&](Count choices) { return static_cast<Count>(random() % choices); };
  const std::string& x = earlier.back();
  const std::string& other = earlier[pick(std::ssize(earlier))];
  const Count axis = pick(4);
  const std::string binary = std::array{"Add", "Sub", "Mul", "Max"}[pick(4)];
  switch (pick(10)) {
    case 0:
      return nhwc_conv(m, x);
    case 1:
      return nhwc_conv(m, m.node("Pad", {x, m.list({0, 2, 1, 0, 0, 0, 1, 0})}), 3);
    case 2:
      return m.node("Conv", {x, m.weights({4, 4, 1, 1})});
    case 3:
      return m.node("MatMul", {x, m.weights({4, 4})});
    case 4:
      return m.node(binary, {m.node("Tanh", {other}), x});
    case 5:
      return m.node(binary, {x, mean(m, other, {axis, (axis + 1 + pick(3)) % 4})});
    case 6: {
      const std::string both = m.node("Concat", {x, other}, {{"axis", ints({axis})}});
      return m.node("Slice", {both, m.list({2}), m.list({6}), m.list({axis})});
    }
    case 7:
      return transposed(m, x, axis < 2 ? Axes{0, 2, 3, 1} : Axes{0, 3, 1, 2});
    default:
      return m.node(binary, {x, m.weights(along_axis(axis + 1, pick(axis + 1), 4))});
  }
}

TEST_CASE("simplifying a random network keeps its values") {
  std::mt19937 random(4);
  for (int network = 0; network < 150; ++network) {
    ModelMaker m;
    std::vector<std::string> tensors{m.input("x", {4, 4, 4, 4})};
    while (tensors.size() < 9) tensors.push_back(random_step(m, tensors, random));
    INFO("network " << network);
    CHECK(largest_difference(first_result(m.import()), first_result(as_written(m))) < 1e-3);
  }
}

TEST_CASE("activations are recognised however they are written") {
  ModelMaker m;
  const std::string x = m.input("x", {2, 9});
  SECTION("GELU with the half last") {
    const std::string erf = m.node("Erf", {m.node("Div", {x, m.number(std::numbers::sqrt2)})});
    m.node("Mul", {m.node("Mul", {x, m.node("Add", {erf, m.number(1)})}), m.number(0.5)});
    check_becomes(m, "gelu");
  }
  SECTION("GELU with tanh") {
    const std::string cube = m.node("Mul", {m.number(0.044715), m.node("Pow", {x, m.number(3)})});
    const std::string gate =
        m.node("Tanh", {m.node("Mul", {m.node("Add", {x, cube}), m.number(0.7978845608)})});
    m.node("Mul", {m.node("Mul", {m.number(0.5), x}), m.node("Add", {m.number(1), gate})});
    check_becomes(m, "gelu");
    CHECK(m.import().ops[0].attributes.at("approximate") == Attribute("tanh"));
  }
  SECTION("SiLU") {
    m.node("Mul", {m.node("Sigmoid", {x}), x});
    check_becomes(m, "silu");
  }
  SECTION("hard swish through a clip") {
    const std::string gate =
        m.node("Clip", {m.node("Add", {x, m.number(3)}), m.number(0), m.number(6)});
    m.node("Div", {m.node("Mul", {x, gate}), m.number(6)});
    check_becomes(m, "hardswish");
  }
  SECTION("a function that only resembles one stays as written") {
    m.node("Mul", {x, m.node("Sigmoid", {m.node("Mul", {x, m.number(1.702)})})});
    check_becomes(m, "mul sigmoid mul");
  }
  SECTION("a gate from another tensor is no SiLU") {
    m.node("Mul", {x, m.node("Sigmoid", {m.input("gate", {9})})});
    check_becomes(m, "sigmoid mul");
  }
}

TEST_CASE("norms are recognised with their parameters") {
  ModelMaker m;
  const std::string x = m.input("x", {1, 6, 3, 5});
  const auto deviation = [&](const std::string& centred, const Axes& axes) {
    const std::string variance = mean(m, m.node("Pow", {centred, m.number(2)}), axes);
    return m.node("Sqrt", {m.node("Add", {variance, m.number(0.01)})});
  };
  SECTION("a layer norm over the channels") {
    const std::string centred = m.node("Sub", {x, mean(m, x, {1})});
    const std::string normal = m.node("Div", {centred, deviation(centred, {1})});
    m.node("Add", {m.node("Mul", {m.weights({6, 1, 1}), normal}), m.weights({6, 1, 1})});
    check_becomes(m, "layernorm");
  }
  SECTION("a layer norm as Keras writes it") {
    const std::string average = mean(m, x);
    const std::string inverse =
        m.node("Reciprocal", {deviation(m.node("Sub", {x, average}), {-1})});
    const std::string factor = m.node("Mul", {inverse, m.weights({5})});
    const std::string offset = m.node("Sub", {m.weights({5}), m.node("Mul", {average, factor})});
    m.node("Add", {m.node("Mul", {x, factor}), offset});
    check_becomes(m, "layernorm");
  }
  SECTION("an RMS norm") {
    const std::string inverse = m.node("Div", {m.number(1), deviation(x, {-1})});
    m.node("Mul", {m.weights({5}), m.node("Mul", {x, inverse})});
    check_becomes(m, "rmsnorm");
  }
  SECTION("a mean over other axes than the variance's makes no layer norm") {
    const std::string centred = m.node("Sub", {x, mean(m, x, {2})});
    m.node("Div", {centred, deviation(centred, {3})});
    check_becomes(m, "reduce_mean sub rmsnorm");
  }
  SECTION("a group norm as PyTorch writes it") {
    const std::string grouped = m.node(
        "InstanceNormalization",
        {m.node("Reshape", {x, m.list({0, 2, -1})}), m.stored({2}, {1, 1}), m.stored({2}, {0, 0})});
    const std::string back = m.node("Reshape", {grouped, m.node("Shape", {x})});
    m.node("Add", {m.node("Mul", {back, m.weights({6, 1, 1})}), m.weights({6, 1, 1})});
    check_becomes(m, "groupnorm");
  }
}

TEST_CASE("constants for each channel after a contraction can fold into it") {
  ModelMaker m;
  const std::string x = m.input("x", {1, 3, 4, 4});
  SECTION("a scale and a shift") {
    const std::string conv = m.node("Conv", {x, m.weights({4, 3, 1, 1})});
    m.node("Sub", {m.node("Mul", {conv, m.weights({1, 4, 1, 1})}), m.weights({4, 1, 1})});
    check_becomes(m, "conv batchnorm");
    CHECK(m.import().ops[1].folds_along == 1);
  }
  SECTION("a constant along the width is no bias") {
    m.node("Add", {m.node("Conv", {x, m.weights({4, 3, 1, 1})}), m.weights({4})});
    check_becomes(m, "conv add");
  }
  SECTION("a matmul's bias") {
    m.node("Add", {m.weights({7}), m.node("MatMul", {x, m.weights({4, 7})})});
    check_becomes(m, "linear bias_add");
    CHECK(m.import().ops[1].folds_along == 3);
  }
}

TEST_CASE("transposes between convs cancel, unless they are to be kept") {
  ModelMaker m;
  const std::string first = m.node("Relu", {nhwc_conv(m, m.input("x", {1, 5, 6, 4}))});
  const std::string padded = m.node("Pad", {first, m.list({0, 0, 1, 0, 0, 2, 1, 0})});
  const std::string biased = m.node("Add", {nhwc_conv(m, padded, 3), m.weights({4})});
  const std::string sum = m.node("Add", {biased, first});
  const std::string gate = m.node("Sigmoid", {nhwc_conv(m, mean(m, sum, {1, 2}))});
  const std::string both =
      m.node("Concat", {m.node("Mul", {sum, gate}), first}, {{"axis", ints({-1})}});
  m.node("ReduceMean", {both}, {{"axes", ints({1, 2})}, {"keepdims", ints({0})}});
  check_becomes(m,
                "transpose conv relu conv bias_add add global_avgpool conv sigmoid mul concat "
                "global_avgpool reshape");
  const Graph kept = m.import({.keep_layout_ops = true});
  CHECK(std::ranges::count_if(
            kept.ops, [](const Operator& op) { return op.view && op.view->always_copies; }) == 6);
}

TEST_CASE("zero padding becomes the next window's own where that computes the same") {
  ModelMaker m;
  const std::string x = m.input("x", {1, 2, 5, 5});
  const std::string pads = m.list({0, 0, 1, 0, 0, 0, 1, 1});
  const NodeAttributes window{{"kernel_shape", ints({3, 3})}};
  SECTION("an average") {
    m.node("AveragePool", {m.node("Pad", {x, pads})}, window);
    check_becomes(m, "avgpool");
  }
  SECTION("a maximum of values that are not negative") {
    m.node("MaxPool", {m.node("Pad", {m.node("Relu", {x}), pads})}, window);
    check_becomes(m, "relu maxpool");
  }
  SECTION("any other maximum") {
    m.node("MaxPool", {m.node("Pad", {x, pads})}, window);
    check_becomes(m, "pad maxpool");
  }
  SECTION("padding with ones") {
    m.node("Conv", {m.node("Pad", {x, pads, m.number(1)}), m.weights({2, 2, 3, 3})});
    check_becomes(m, "pad conv");
  }
}

TEST_CASE("heads that share keys read them without copies") {
  ModelMaker m;
  const std::string spread = m.node("Unsqueeze", {m.input("k", {2, 2, 5, 4}), m.list({2})});
  const std::string repeated = m.node("Expand", {spread, m.list({2, 2, 3, 5, 4})});
  const std::string keys = m.node("Reshape", {repeated, m.list({2, 6, 5, 4})});
  const std::string scaled = m.node("Mul", {transposed(m, keys, {0, 1, 3, 2}), m.number(0.5)});
  m.node("MatMul", {m.input("q", {2, 6, 3, 4}), scaled});
  check_becomes(m, "reshape transpose mul reshape matmul reshape");
}

TEST_CASE("an operand that the operator can broadcast is not expanded first") {
  ModelMaker m;
  const std::string weights = m.node("Expand", {m.weights({4, 5}), m.list({3, 4, 5})});
  const std::string product = m.node("MatMul", {m.input("x", {3, 2, 4}), weights});
  m.node("Add", {product, m.node("Expand", {m.input("mask", {3, 1, 5}), m.list({3, 2, 5})})});
  check_becomes(m, "matmul add");
  CHECK(weight_elements(m.import()) == 20);
}

TEST_CASE("nodes that do nothing, or whose results are unused, leave no operator") {
  ModelMaker m;
  const std::string x = m.input("x", {2, 6});
  m.node("NoSuchOperator", {m.node("Sigmoid", {x})});
  const std::string same =
      m.node("Cast", {m.node("Dropout", {m.node("Identity", {x})})}, {{"to", ints({10})}});
  const std::string back =
      m.node("Reshape", {m.node("Reshape", {same, m.list({3, 4})}), m.node("Shape", {x})});
  m.node("Relu", {m.node("Mul", {back, m.number(1)})});
  CHECK(types_of(m.import()) == "relu");
  CHECK(m.import().ops[0].name == "Relu1");
}

}  // namespace
}  // namespace cimsim::onnx_import
