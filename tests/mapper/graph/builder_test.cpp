#include "mapper/graph/builder.h"

#include "tests/support/catch.h"

namespace cimsim {
namespace {

using List = std::vector<Count>;

struct Input {
  Shape shape;
  bool is_constant = false;
};

Graph single(const std::string& type, const std::vector<Input>& inputs,
             Attributes attributes = {}) {
  GraphBuilder builder("test");
  OperatorSpec spec{
      .name = "op", .type = type, .attributes = std::move(attributes), .place = "net:3"};
  for (const Input& input : inputs) {
    const TensorSpec tensor{"x", input.shape};
    spec.inputs.push_back(input.is_constant ? builder.add_constant(tensor)
                                            : builder.add_input(tensor));
  }
  builder.mark_output(builder.add(spec));
  return std::move(builder).finish(Unused::refuse);
}

Graph conv(const Shape& input, Count channels, const List& kernel, Attributes more = {},
           const std::string& type = "conv") {
  more["out_channels"] = channels;
  more["kernel"] = kernel;
  return single(type, {{input}}, more);
}

std::string result_of(const Graph& graph) {
  return to_string(graph.tensor(graph.outputs[0]).shape);
}

/// What outputs `work` need of an axis of the first operator's first input.
Interval needs(const Graph& graph, int axis, Interval work) {
  const Operator& op = graph.op(0);
  return op.access[0][axis].needs(work, graph.tensor(op.inputs[0]).shape[axis]);
}

TEST_CASE("a matmul has outputs × K MACs, and only its constant operand is a weight") {
  const Graph weighted = single("matmul", {{{2, 5, 8}}, {{8, 3}, true}});
  CHECK(macs(weighted) == 240);
  CHECK(weight_elements(weighted) == 24);

  const Graph attention = single("matmul", {{{2, 4, 5, 8}}, {{2, 4, 8, 5}}});
  CHECK(macs(attention) == 1600);
  CHECK(weight_elements(attention) == 0);
  CHECK(attention.op(0).contraction->stationary == 1);

  const Graph gemm = single("matmul", {{{8, 5}}, {{3, 8}, true}},
                            {{"transpose_a", Count{1}}, {"transpose_b", Count{1}}});
  CHECK(result_of(gemm) == "5x3");
  CHECK(macs(gemm) == 120);
  CHECK(macs(single("linear", {{{1, 8}}}, {{"out_features", Count{4}}})) == 32);
}

TEST_CASE("macros hold a constant on the left, whose rows become their columns") {
  const Graph graph = single("matmul", {{{3, 8}, true}, {{2, 8, 5}}});
  const Contraction matrix = *graph.op(0).contraction;
  CHECK(result_of(graph) == "2x3x5");
  CHECK(matrix.stationary == 0);
  CHECK(matrix.moving == 1);
  CHECK(matrix.column_axis == 1);
  CHECK(weight_elements(graph) == 24);
}

TEST_CASE("a vector operand of a matmul leaves no axis") {
  CHECK(result_of(single("matmul", {{{4}}, {{2, 4, 3}}})) == "2x3");
  CHECK(result_of(single("matmul", {{{2, 3, 4}}, {{4}}})) == "2x3");
  const Graph dot = single("matmul", {{{4}}, {{4}}});
  CHECK(result_of(dot) == "1");
  CHECK(macs(dot) == 4);
  CHECK(dot.op(0).contraction->column_axis == kNone);
}

TEST_CASE("a conv counts every tap, padded ones too") {
  const Graph oblong = conv({1, 2, 6, 20}, 4, {1, 5}, {{"stride", List{1, 3}}});
  CHECK(result_of(oblong) == "1x4x6x6");
  CHECK(macs(oblong) == 1440);

  const Graph depthwise = conv({1, 8, 6, 6}, 8, {3}, {{"groups", Count{8}}});
  CHECK(result_of(depthwise) == "1x8x4x4");
  CHECK(macs(depthwise) == 1152);
  CHECK(weight_elements(depthwise) == 72);

  const Graph line = conv({1, 1, 3600}, 8, {7}, {{"stride", Count{2}}, {"pad", Count{5}}});
  CHECK(result_of(line) == "1x8x1802");
  CHECK(macs(line) == 100'912);

  const Attributes padded{{"pad", Count{1}}};
  CHECK(macs(conv({1, 1, 4, 4}, 1, {3}, padded)) == 144);
  CHECK(macs(conv({1, 512, 2, 2}, 512, {3}, padded)) == 9'437'184);
  CHECK(macs(conv({1, 32, 1080, 1920}, 8, {3})) == 4'763'759'616);
}

TEST_CASE("a transposed conv counts by its inputs") {
  const Graph graph =
      conv({1, 2, 5}, 4, {3}, {{"stride", Count{2}}, {"groups", Count{2}}}, "conv_transpose");
  CHECK(result_of(graph) == "1x4x11");
  CHECK(macs(graph) == 60);
  CHECK(weight_elements(graph) == 12);
  CHECK(needs(graph, 2, {4, 5}) == Interval{1, 3});
  CHECK(needs(graph, 2, {5, 6}) == Interval{2, 3});
}

TEST_CASE("region functions ask for no more than a halo, a group or a run") {
  const Graph grouped = conv({1, 6, 10}, 12, {3}, {{"groups", Count{3}}, {"pad", Count{1}}});
  CHECK(needs(grouped, 1, {4, 8}) == Interval{2, 4});
  CHECK(needs(grouped, 2, {0, 4}) == Interval{0, 5});
  CHECK(needs(grouped, 2, {4, 8}) == Interval{3, 9});

  CHECK(needs(single("resize", {{{1, 2, 8}}}, {{"scale", 2.0}}), 2, {4, 8}) == Interval{2, 4});
  const Graph linear = single("resize", {{{1, 2, 8}}}, {{"scale", 2.0}, {"mode", "linear"}});
  CHECK(needs(linear, 2, {4, 8}) == Interval{1, 5});

  const Graph split = single("reshape", {{{1, 5, 12}}}, {{"shape", List{0, 0, -1, 4}}});
  CHECK(result_of(split) == "1x5x3x4");
  CHECK(split.op(0).access[0][1].is_identity());
  CHECK(needs(split, 2, {1, 2}) == Interval{4, 8});
  CHECK(needs(single("flatten", {{{1, 6, 2, 2}}}), 1, {4, 10}) == Interval{1, 3});
}

TEST_CASE("ceil_mode adds a last window only if it starts inside the input") {
  const auto pooled = [](Count length, Count pad) {
    return result_of(single("maxpool", {{{1, 1, length}}},
                            {{"kernel", Count{2}}, {"pad", pad}, {"ceil_mode", Count{1}}}));
  };
  CHECK(pooled(5, 0) == "1x1x3");
  CHECK(pooled(5, 1) == "1x1x3");
  CHECK(pooled(6, 1) == "1x1x4");
}

TEST_CASE("reductions say what can be split and what is needed whole") {
  const Graph pool = single("global_avgpool", {{{1, 4, 1, 6, 5}}});
  CHECK(pool.op(0).reduction_extent == 6);
  CHECK(pool.op(0).vector_operations == 30);
  CHECK(single("softmax", {{{2, 3, 4}}}).op(0).whole_axes == PerAxis<bool>{false, false, true});
}

TEST_CASE("an invalid operator is refused with its place, its name and the cause") {
  CHECK_THROWS_WITH(conv({1, 3, 2, 2}, 1, {3}),
                    has_text("net:3: conv 'op': its kernel spans 3 on axis 2"));
  CHECK_THROWS_WITH(conv({1, 1, 3600}, 8, {7}, {{"stride", Count{0}}}), has_text("stride is 0"));
  CHECK_THROWS_WITH(conv({1, 6, 4}, 4, {1}, {{"groups", Count{3}}}), has_text("groups is 3"));
  CHECK_THROWS_WITH(conv({1, 6, 4}, 4, {1, 1}), has_text("kernel has 2 numbers"));
  CHECK_THROWS_WITH(conv({1, 1 << 24, 1 << 24}, 1 << 24, {1}), has_text("exceeds 64 bits"));
  CHECK_THROWS_WITH(conv({1, 1, 1 << 24, 1 << 24}, 2, {1}), has_text("limit of 2^48 elements"));
  CHECK_THROWS_WITH(single("add", {{{1, 4}}, {{1, 5}}}), has_text("1x4 and 1x5 do not match"));
  CHECK_THROWS_WITH(single("matmul", {{{2, 4}}, {{5, 2}}}), has_text("summed axes differ"));
  CHECK_THROWS_WITH(single("reshape", {{{2, 4}}}, {{"shape", List{3, -1}}}),
                    has_text("cannot hold the 8 elements"));
  CHECK_THROWS_WITH(single("relu", {{{4}, true}}), has_text("all its operands are constants"));
}

TEST_CASE("a shared weight counts once, and serves other uses as a copy") {
  GraphBuilder builder("tied", 8, 4);
  const TensorId table = builder.add_constant({"table", {10, 6}});
  const TensorId x = builder.add({"embed", "gather", {table, builder.add_input({"ids", {1, 3}})}});
  builder.mark_output(builder.add({"head", "linear", {x, table}}));
  builder.mark_output(builder.add({"head", "linear", {x, table}}));
  const Graph graph = std::move(builder).finish(Unused::refuse);

  CHECK(weight_elements(graph) == 60);
  CHECK(graph.op(2).name == "head#2");
  const Tensor& rows = graph.tensor(graph.op(0).inputs[1]);
  CHECK(to_string(rows.shape) == "1x3x6");
  CHECK(rows.bits == 4);
  CHECK(graph.tensor(rows.lookup->table).name == "table");
  CHECK(rows.lookup->indices == graph.inputs[0]);
}

TEST_CASE("a concat that extends an earlier one is made of it") {
  GraphBuilder builder("dense");
  const TensorId x = builder.add_input({"x", {1, 2, 4}});
  std::vector<TensorId> parts{builder.add({"part", "relu", {x}})};
  for (int layer = 0; layer < 3; ++layer) {
    parts.push_back(builder.add({"part", "relu", {x}}));
    builder.mark_output(builder.add({"all", "concat", parts}));
  }
  const Graph graph = std::move(builder).finish(Unused::refuse);
  const Operator& last = graph.ops.back();
  REQUIRE(last.inputs.size() == 2);
  CHECK(last.inputs[0] == graph.outputs[1]);
  CHECK(last.access[0][1].needs({4, 8}, 6) == Interval{4, 6});
  CHECK(last.access[1][1].needs({4, 8}, 2) == Interval{0, 2});
  CHECK(last.access[1][1].needs({0, 6}, 2).empty());
}

TEST_CASE("what no output needs is dropped or refused") {
  GraphBuilder builder("branches");
  const TensorId x = builder.add_input({"x", {1, 4}});
  builder.add({"dead", "linear", {x}, {{"out_features", Count{4}}}});
  builder.mark_output(builder.add({"alive", "relu", {x}}));
  CHECK_THROWS_WITH(GraphBuilder(builder).finish(Unused::refuse), has_text("'dead' is never used"));
  const Graph graph = std::move(builder).finish(Unused::drop);
  CHECK(graph.tensors.size() == 2);
  CHECK(graph.tensor(graph.inputs[0]).consumers == std::vector<OpId>{0});
}

}  // namespace
}  // namespace cimsim
