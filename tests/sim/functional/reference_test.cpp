#include <numbers>

#include "mapper/import/workload.h"
#include "sim/reference/evaluate.h"
#include "sim/reference/interpreter.h"
#include "sim/reference/picks.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

using Values = std::vector<double>;

Graph network(const std::string& shape, const std::string& op, const std::string& constants = "") {
  return parse_workload_yaml("{inputs: [{name: x, shape: " + shape + "}], constants: [" +
                                 constants + "], ops: [{" + op + "}]}",
                             "test.yaml");
}

/// The result for an input of 1, 2, 3 and so on.
Values counted(const std::string& shape, const std::string& op, const std::string& constants = "") {
  const Graph graph = network(shape, op, constants);
  Values input;
  while (std::ssize(input) < elements(graph.tensor(graph.inputs[0]).shape)) {
    input.push_back(static_cast<double>(input.size() + 1));
  }
  SourceValues sources(graph, 1);
  sources.give(graph.inputs[0], input);
  const Block result = interpret(graph, sources).front();
  return {result.values().begin(), result.values().end()};
}

auto near(const Values& expected) { return Catch::Matchers::Approx(expected); }

TEST_CASE("convs give worked-out values") {
  const std::string filter = "{name: w, shape: [1, 1, 3], values: [1, 10, 100]}";
  CHECK(counted("[1, 1, 4]", "type: conv, inputs: [x, w], pad: 1", filter) ==
        Values{210, 321, 432, 43});
  CHECK(counted("[1, 1, 7]", "type: conv, inputs: [x, w], stride: 2, dilation: 2", filter) ==
        Values{531, 753});
  CHECK(counted("[1, 1, 2]", "type: conv_transpose, inputs: [x, w], stride: 2", filter) ==
        Values{1, 10, 102, 20, 200});
  CHECK(counted("[1, 4, 1]", "type: conv, inputs: [x, w, b], groups: 2",
                "{name: w, shape: [2, 2, 1], values: [1, 10, 100, 1000]}, {name: b, shape: [2], "
                "values: [0.5, 7]}") == Values{21.5, 4307});
  CHECK(counted("[1, 1, 2, 3]", "type: conv, inputs: [x, w]",
                "{name: w, shape: [1, 1, 2, 2], values: [1, 10, 100, 1000]}") ==
        Values{5421, 6532});
}

TEST_CASE("matrix products give worked-out values") {
  const std::string matrix = "{name: w, shape: [2, 2], values: [1, 10, 100, 1000]}";
  CHECK(counted("[2, 2]", "type: matmul, inputs: [x, w]", matrix) == Values{201, 2010, 403, 4030});
  CHECK(counted("[2, 2]", "type: linear, inputs: [x, w]", matrix) == Values{21, 2100, 43, 4300});
  CHECK(counted("[2]", "type: matmul, inputs: [w, x], transpose_a: true", matrix) ==
        Values{201, 2010});
  CHECK(counted("[2, 1, 2]", "type: matmul, inputs: [x, x], transpose_b: true") == Values{5, 25});
  // The sum of the first 600 squares, which spans several strips of rows.
  CHECK(counted("[600]", "type: matmul, inputs: [x, x]") == Values{600.0 * 601 * 1201 / 6});
}

TEST_CASE("windows give worked-out values") {
  CHECK(counted("[1, 1, 5]", "type: maxpool, kernel: 2, ceil_mode: true") == Values{2, 4, 5});
  CHECK(counted("[1, 1, 3]", "type: avgpool, kernel: 2, pad: 1") == Values{1, 2.5});
  CHECK(counted("[1, 1, 3]", "type: avgpool, kernel: 2, pad: 1, count_pad: true") ==
        Values{0.5, 2.5});
  CHECK(counted("[1, 1, 3]", "type: pad, pad: [2, 1], mode: reflect") == Values{3, 2, 1, 2, 3, 2});
  CHECK(counted("[1, 1, 3]", "type: pad, pad: [-1, 1], value: 9") == Values{2, 3, 9});
  CHECK(counted("[1, 1, 2]", "type: resize, scale: 2, mode: linear") == Values{1, 1.25, 1.75, 2});
  CHECK_THAT(counted("[1, 3]", "type: lrn, size: 3, alpha: 3, beta: 1"),
             near({1.0 / 6, 2.0 / 15, 3.0 / 14}));
}

TEST_CASE("reductions and norms give worked-out values") {
  const double e = std::numbers::e;
  CHECK_THAT(counted("[1, 2]", "type: softmax"), near({1 / (1 + e), e / (1 + e)}));
  CHECK(counted("[2, 2]", "type: layernorm, epsilon: 0, affine: false") == Values{-1, 1, -1, 1});
  CHECK_THAT(counted("[1, 2]", "type: rmsnorm, inputs: [x, g], epsilon: 1.5",
                     "{name: g, shape: [2], values: [4, 3]}"),
             near({2, 3}));
  CHECK(counted("[1, 4]", "type: groupnorm, groups: 2, epsilon: 0, affine: false") ==
        Values{-1, 1, -1, 1});
  CHECK(counted("[1, 2, 2, 2]", "type: global_avgpool") == Values{2.5, 6.5});
  CHECK(counted("[2, 3]", "type: reduce_max, axes: 0, keep_dims: false") == Values{4, 5, 6});
  CHECK(counted("[4]", "type: cumsum, exclusive: true, reverse: true") == Values{9, 7, 4, 0});
}

TEST_CASE("element-wise operators broadcast, and a batchnorm works along its axis") {
  const std::string pair = "{name: c, shape: [2], values: [10, 20]}";
  CHECK(counted("[2, 1]", "type: sub, inputs: [c, x]", pair) == Values{9, 19, 8, 18});
  CHECK(counted("[1, 2, 2]", "type: batchnorm, inputs: [x, c, c]", pair) ==
        Values{20, 30, 80, 100});
  CHECK(counted("[3]", "type: pow, value: 2") == Values{1, 4, 9});
}

TEST_CASE("layout operators move the right elements") {
  CHECK(counted("[2, 3]", "type: transpose, perm: [1, 0]") == Values{1, 4, 2, 5, 3, 6});
  CHECK(counted("[6]", "type: slice, axis: 0, start: 4, step: -2") == Values{5, 3, 1});
  CHECK(counted("[2, 1]", "type: concat, inputs: [x, x]") == Values{1, 1, 2, 2});
  CHECK(counted("[1, 8, 1, 1]", "type: depth_to_space, block: 2") ==
        Values{1, 3, 5, 7, 2, 4, 6, 8});
  CHECK(counted("[2, 3]", "type: gather, inputs: [x, i], axis: 1",
                "{name: i, shape: [2], values: [-1, 0]}") == Values{3, 1, 6, 4});
  CHECK(counted("[2]", "type: embedding, inputs: [x, t]",
                "{name: t, shape: [3, 2], values: [0, 1, 2, 3, 4, 5]}") == Values{2, 3, 4, 5});
}

TEST_CASE("a conv's rows may be split anywhere, even among one channel's taps") {
  const Graph graph = network(
      "[1, 4, 5, 5]", "type: conv, out_channels: 6, kernel: 3, pad: 1, groups: 2, bias: true");
  const Operator& op = graph.op(0);
  const SourceValues sources(graph, 7);
  const Block x = sources.of(op.inputs[0]);
  const Block weight = sources.of(op.inputs[1]);
  const Block bias = sources.of(op.inputs[2]);
  const std::vector<const Block*> operands{&x, &weight, &bias};
  const Region outputs{{0, 1}, {2, 3}, {0, 3, 2}, {1, 4}};
  REQUIRE(reduction_steps(graph, op) == 18);

  Block sums = empty_sums(graph, op, outputs);
  accumulate(graph, op, operands, {7, 18}, sums);
  accumulate(graph, op, operands, {0, 7}, sums);
  finish_sums(graph, op, operands, sums);
  const Block expected("expected", outputs,
                       values_of(interpret(graph, sources).front(), picks_of(outputs)));
  CHECK_THAT(Values(sums.values().begin(), sums.values().end()),
             near({expected.values().begin(), expected.values().end()}));
}

TEST_CASE("a block names an element that it lacks") {
  const Block block("x", {{2, 2}, {1, 3, 2}}, Values{0, 1, 2, 3, 4, 5});
  CHECK(block.at({3, 3}) == 4);
  CHECK_FALSE(block.holds({1, 1}));
  CHECK_THROWS_WITH(block.at({3, 2}),
                    has_text("element [3, 2] of 'x' is read, but only [2:4, 1:6:2] is there"));
}

TEST_CASE("seeded indices are valid, and the same in any region") {
  const Graph graph = network("[100]", "type: embedding, rows: 5, features: 2");
  const SourceValues sources(graph, 3);
  const Block indices = sources.of(graph.inputs[0]);
  CHECK(std::ranges::min(indices.values()) == 0);
  CHECK(std::ranges::max(indices.values()) == 4);
  const Region some{{10, 20, 3}};
  CHECK(std::ranges::equal(sources.of(graph.inputs[0], some).values(),
                           values_of(indices, picks_of(some))));
}

}  // namespace
}  // namespace cimsim
