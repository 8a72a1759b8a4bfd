#include <cmath>

#include "tests/mapper/import/onnx/model_maker.h"
#include "tests/support/catch.h"

namespace cimsim::onnx_import {
namespace {

constexpr Count kBoolCode = 9;

NodeAttribute graph_of(const std::vector<std::string>& inputs, std::vector<Node> nodes,
                       const std::vector<std::string>& outputs,
                       std::vector<StoredTensor> stored = {}) {
  Body body{.initializers = std::move(stored), .nodes = std::move(nodes)};
  for (const std::string& name : inputs) body.inputs.push_back({.name = name});
  for (const std::string& name : outputs) body.outputs.push_back({.name = name});
  return {.body = std::make_shared<Body>(std::move(body))};
}

Node step(const std::string& type, std::vector<std::string> inputs, const std::string& output,
          NodeAttributes attributes = {}) {
  return {output, "", type, std::move(inputs), {output}, std::move(attributes)};
}

std::string count_of(ModelMaker& m, double steps) { return m.stored({}, {steps}, kInt64Code); }

TEST_CASE("a Scan multiplies in every step, with one copy of the weights that its body makes") {
  ModelMaker m;
  const NodeAttribute body = graph_of(
      {"h", "row"},
      {step("Mul", {"r", "two"}, "doubled"), step("MatMul", {"h", "doubled"}, "recalled"),
       step("MatMul", {"row", m.weights({8, 12})}, "seen"),
       step("Add", {"seen", "recalled"}, "next")},
      {"next", "next"}, {{"r", {12, 12}, kFloatCode, pattern(144)}, {"two", {}, kFloatCode, {2}}});
  m.node("Scan", {m.stored({3, 12}, std::vector<double>(36)), m.input("x", {7, 3, 8})},
         {{"body", body}, {"num_scan_inputs", ints({1})}});
  m.output(m.extra_output("all"));
  const Graph graph = m.import();
  CHECK(macs(graph) == Count{7} * 3 * (8 * 12 + 12 * 12));
  CHECK(weight_elements(graph) == 8 * 12 + 12 * 12);
  CHECK(to_string(graph.tensor(graph.outputs[0]).shape) == "7x3x12");
  CHECK(graph.batch == 3);
}

TEST_CASE("a state's axis that a Scan sums over is no batch") {
  ModelMaker m;
  const NodeAttribute body = graph_of({"h", "column"},
                                      {step("MatMul", {m.weights({8, 8}), "h"}, "recalled"),
                                       step("MatMul", {m.weights({8, 8}), "column"}, "seen"),
                                       step("Add", {"seen", "recalled"}, "next")},
                                      {"next"});
  m.node("Scan", {m.stored({8, 1}, std::vector<double>(8)), m.input("x", {5, 8, 1})},
         {{"body", body}, {"num_scan_inputs", ints({1})}});
  CHECK(m.import().batch == 1);
}

TEST_CASE("a Scan follows its axes and directions") {
  ModelMaker m;
  const std::string x = m.input("x", {2, 3});
  m.node("Scan", {m.input("start", {2}), x},
         {{"body", graph_of({"sum", "x"}, {step("Add", {"sum", "x"}, "more")}, {"more", "more"})},
          {"num_scan_inputs", ints({1})},
          {"scan_input_axes", ints({-1})},
          {"scan_input_directions", ints({1})},
          {"scan_output_axes", ints({1})},
          {"scan_output_directions", ints({1})}});
  // The body's own x must not replace the model's.
  m.node("Sub", {m.extra_output("sums"), x});
  const std::vector<double> v = pattern(6);
  const std::vector<double> s = pattern(2);
  CHECK(largest_difference(first_result(m.import()), {s[0] + v[1] + v[2], s[0] + v[2], s[0],
                                                      s[1] + v[4] + v[5], s[1] + v[5], s[1]}) <
        1e-12);
}

/// y ← y × w, and a counter that says whether it is still below 3.
NodeAttribute repeated_product(ModelMaker& m, const std::string& goes_on) {
  return graph_of(
      {"i", "given", "y"},
      {step("MatMul", {"y", m.weights({4, 4})}, "product"),
       step("Less", {"i", count_of(m, 3)}, "counted"), step("ReduceSum", {"product"}, "total"),
       step("Less", {"total", m.number(1)}, "small")},
      {goes_on, "product"});
}

TEST_CASE("a Loop takes as many steps as its count and its condition allow") {
  ModelMaker m;
  const std::string x = m.input("x", {1, 4});
  const std::string yes = m.stored({}, {1}, kBoolCode);
  const auto loop = [&](const std::string& count, const std::string& start, const char* goes_on) {
    m.node("Loop", {count, start, x}, {{"body", repeated_product(m, goes_on)}});
  };
  SECTION("a count alone") {
    loop(count_of(m, 6), "", "counted");
    CHECK(macs(m.import()) == Count{6} * 16);
    CHECK(weight_elements(m.import()) == 16);
  }
  SECTION("a counter that ends it") {
    loop(count_of(m, 9e18), yes, "counted");
    CHECK(macs(m.import()) == Count{4} * 16);
  }
  SECTION("data that may end it") {
    loop(count_of(m, 5), yes, "small");
    CHECK(macs(m.import()) == Count{5} * 16);
    CHECK_THAT(m.import().notes.at(0), has_text("all 5 steps"));
  }
  SECTION("data alone") {
    loop("", yes, "small");
    CHECK_THROWS_WITH(m.import(), has_text("only the data decides"));
  }
  SECTION("a count that is an input") {
    loop(m.input("n", {}, kInt64Code), yes, "given");
    CHECK_THROWS_WITH(m.import(), has_text("--value"));
    CHECK(macs(m.import({.fixed_inputs = {{"n", 9}}})) == Count{9} * 16);
  }
}

TEST_CASE("nested loops share weights, and a loop may fill a sequence") {
  ModelMaker m;
  const NodeAttribute inner = graph_of({"j", "on", "v"}, {step("MatMul", {"v", "w"}, "u")},
                                       {"on", "u"}, {{"w", {4, 4}, kFloatCode, pattern(16)}});
  const NodeAttribute outer = graph_of(
      {"i", "go", "list"},
      {step("Loop", {count_of(m, 2), "", m.input("x", {1, 4})}, "twice", {{"body", inner}}),
       step("SequenceInsert", {"list", "twice"}, "longer")},
      {"go", "longer"});
  m.node("ConcatFromSequence",
         {m.node("Loop", {count_of(m, 3), "", m.node("SequenceEmpty", {})}, {{"body", outer}})},
         {{"axis", ints({1})}});
  const Graph graph = m.import();
  CHECK(macs(graph) == Count{3} * 2 * 16);
  CHECK(weight_elements(graph) == 16);
  CHECK(to_string(graph.tensor(graph.outputs[0]).shape) == "1x12");
}

TEST_CASE("an If on an input takes the branch that a value selects, or else the costlier") {
  ModelMaker m;
  const std::string x = m.input("x", {1, 8});
  const auto branch = [&](const Dims& weights) {
    return graph_of({}, {step("MatMul", {x, m.weights(weights)}, "y")}, {"y"});
  };
  const std::string test = m.node("Equal", {m.input("rate", {}, kInt64Code), count_of(m, 16000)});
  SECTION("both fit") {
    m.node("If", {test}, {{"then_branch", branch({8, 2})}, {"else_branch", branch({8, 5})}});
    CHECK(macs(m.import()) == 40);
    CHECK(types_of(m.import()) == "linear");
    CHECK_THAT(m.import().notes.at(0), has_text("else_branch, which is the costlier"));
    CHECK(macs(m.import({.fixed_inputs = {{"rate", 16000}}})) == 16);
    CHECK(macs(m.import({.fixed_inputs = {{"rate", 8000}}})) == 40);
    CHECK_THROWS_WITH(m.import({.fixed_inputs = {{"rate", 0.5}}}), has_text("whole number"));
    CHECK_THROWS_WITH(m.import({.fixed_inputs = {{"x", 1}}}), has_text("not a single number"));
    CHECK_THROWS_WITH(m.import({.fixed_inputs = {{"rat", 1}}}), has_text("did you mean rate"));
  }
  SECTION("one takes what was computed before the If") {
    const std::string hoisted = m.node("MatMul", {x, m.weights({8, 9})});
    m.node("If", {test},
           {{"then_branch", graph_of({}, {step("Relu", {hoisted}, "y")}, {"y"})},
            {"else_branch", branch({8, 5})}});
    CHECK(macs(m.import()) == 72);
  }
  SECTION("one has a loop whose count is an input") {
    const NodeAttribute body = repeated_product(m, "given");
    const Node loop = step("Loop", {m.input("steps", {}, kInt64Code), "", m.input("z", {1, 4})},
                           "looped", {{"body", body}});
    m.node("If", {test},
           {{"then_branch", graph_of({}, {loop}, {"looped"})}, {"else_branch", branch({8, 5})}});
    CHECK_THROWS_WITH(m.import(), has_text("its count 'steps' depends on the inputs"));
  }
  SECTION("only one fits") {
    m.node("If", {test}, {{"then_branch", branch({9, 50})}, {"else_branch", branch({8, 5})}});
    CHECK(macs(m.import()) == 40);
    CHECK_THAT(m.import().notes.at(0), has_text("the only one that can be read"));
  }
  SECTION("one has an operator of unknown cost") {
    m.node("If", {test},
           {{"then_branch", graph_of({}, {step("Secret", {x}, "y")}, {"y"})},
            {"else_branch", branch({8, 5})}});
    CHECK_THROWS_WITH(m.import(), has_text("--op-as Secret=Identity"));
  }
  SECTION("the test has MACs of its own") {
    const std::string gate =
        m.node("Less", {m.node("MatMul", {x, m.weights({8, 1})}), m.number(0)});
    m.node("If", {gate}, {{"then_branch", branch({8, 2})}, {"else_branch", branch({8, 5})}});
    CHECK(macs(m.import()) == 8 + 40);
  }
}

}  // namespace
}  // namespace cimsim::onnx_import
