// Post-processing, what quantisers and converters write, and the ways round a refusal.

#include <algorithm>

#include "tests/mapper/import/onnx/model_maker.h"
#include "tests/support/catch.h"

namespace cimsim::onnx_import {
namespace {

const Tensor& result_of(const Graph& graph, std::size_t index = 0) {
  return graph.tensor(graph.outputs.at(index));
}

TEST_CASE("TopK's indices are wide enough for its axis, and its cost is a heap's") {
  ModelMaker m;
  m.output(m.node("TopK", {m.input("x", {1, 1000}), m.list({5})}));
  m.output(m.extra_output("positions"));
  const Graph graph = m.import();
  CHECK(result_of(graph, 0).bits == 8);
  CHECK(result_of(graph, 1).bits == 16);
  CHECK(graph.op(0).vector_operations * 5 == Count{1000} * 3);
  std::vector<double> best = pattern(1000);
  std::ranges::sort(best, std::greater());
  best.resize(5);
  CHECK(first_result(graph) == best);
}

TEST_CASE("TopK ranks a long row in parts, with the same result") {
  constexpr Count kLength = 100'000;
  ModelMaker m;
  m.node("TopK", {m.input("x", {1, kLength}), m.list({7})});
  m.output(m.extra_output("positions"));
  const Graph graph = m.import();
  const std::vector<double> row = pattern(kLength);
  Axes order = axis_range(0, kLength);
  std::ranges::stable_sort(order, std::greater(), [&](Count at) { return row[at]; });
  CHECK(first_result(graph) == std::vector<double>(order.begin(), order.begin() + 7));
  CHECK(result_of(graph).bits == 24);
  for (const Operator& op : graph.ops) {
    if (op.type == "topk") CHECK(elements(graph.tensor(op.inputs[0]).shape) <= 32'768);
  }
}

TEST_CASE("NonMaxSuppression has room for all that each class may keep") {
  ModelMaker m;
  const auto shape_for = [&](const std::string& most) {
    m.node("NonMaxSuppression", {"boxes", "scores", most});
    return to_string(result_of(m.import()).shape);
  };
  m.input("boxes", {2, 30, 4});
  m.input("scores", {2, 3, 30});
  CHECK(shape_for(m.list({5})) == "30x3");
  CHECK(shape_for(m.list({Count{1} << 62})) == "180x3");
  CHECK(shape_for(m.input("most", {1}, kInt64Code)) == "180x3");
  CHECK_THROWS_WITH(shape_for(""), has_text("keeps no box"));
}

TEST_CASE("token ids are wide enough for their table") {
  for (const auto& [rows, bits] : {std::pair{256, 8}, {257, 16}, {70000, 24}}) {
    ModelMaker m;
    m.node("Gather",
           {m.stored({rows, 4}, {}), m.node("Flatten", {m.input("ids", {1, 5, 2}, kInt64Code)})});
    const Graph graph = m.import();
    CHECK(graph.tensor(graph.inputs[0]).bits == bits);
    CHECK(result_of(graph).bits == 8);
  }
}

TEST_CASE("channels-last nodes compute what transposed standard ones do") {
  const NodeAttributes window{{"kernel_shape", ints({2, 3})}, {"strides", ints({2, 1})}};
  ModelMaker standard;
  const auto moved = [&](const std::string& x, std::vector<Count> order) {
    return standard.node("Transpose", {x}, {{"perm", ints(std::move(order))}});
  };
  const std::string image = moved(standard.input("x", {1, 9, 8, 4}), {0, 3, 1, 2});
  const std::string sums =
      standard.node("Conv", {image, moved(standard.weights({5, 2, 3, 4}), {0, 3, 1, 2})}, window);
  moved(standard.node("MaxPool", {sums}, window), {0, 2, 3, 1});
  for (const char* pool : {"com.microsoft.NhwcMaxPool", "qonnx.custom_op.channels_last.MaxPool"}) {
    ModelMaker m;
    m.node(pool,
           {m.node("qonnx.custom_op.channels_last.Conv",
                   {m.input("x", {1, 9, 8, 4}), m.weights({5, 2, 3, 4})}, window)},
           window);
    CHECK(macs(m.import()) == Count{4} * 6 * 5 * 24);
    CHECK(types_of(m.import()) == "transpose conv maxpool transpose");
    CHECK(first_result(m.import()) == first_result(standard.import()));
  }
}

TEST_CASE("DynamicQuantizeLSTM is the LSTM of its real weights") {
  // One input and one hidden value, so that transposing the weights moves none.
  ModelMaker quantised;
  const auto both = [&](double a, double b, Count type) {
    return quantised.stored({2}, {a, b}, type);
  };
  const std::string stored = quantised.stored({2, 1, 4}, {3, 5, -1, 7, 2, 4, 6, -8}, kInt8Code);
  const std::string scales = both(0.5, 0.25, kFloatCode);
  const std::string zeros = both(1, 0, kInt8Code);
  const NodeAttributes two_ways{{"direction", text("bidirectional")}};
  quantised.node("com.microsoft.DynamicQuantizeLSTM",
                 {quantised.input("x", {3, 1, 1}), stored, stored, "", "", "", "", "", scales,
                  zeros, scales, zeros},
                 two_ways);
  ModelMaker plain;
  const std::string real = plain.stored({2, 4, 1}, {1, 2, -1, 3, 0.5, 1, 1.5, -2});
  plain.node("LSTM", {plain.input("x", {3, 1, 1}), real, real}, two_ways);
  CHECK(macs(quantised.import()) == Count{2} * 3 * 8);
  CHECK(largest_difference(first_result(quantised.import()), first_result(plain.import())) < 1e-12);
}

TEST_CASE("keys beyond the end of a short mask are hidden") {
  const auto attend = [](Count keys, bool is_input) {
    ModelMaker m(24);
    const std::string queries = m.input("q", {1, 1, 2, 4});
    std::vector<double> rows = pattern(20);
    rows.resize(keys * 4);
    const std::string cache = m.stored({1, 1, keys, 4}, rows);
    m.node("Attention",
           {queries, cache, cache, is_input ? m.input("mask", {2, 3}) : m.weights({2, 3})});
    return first_result(m.import());
  };
  for (const bool is_input : {false, true})
    CHECK(largest_difference(attend(5, is_input), attend(3, is_input)) < 1e-12);
}

TEST_CASE("sizes are worked out as runtimes do") {
  ModelMaker m;
  SECTION("a scale in single precision") {
    m.node("Resize", {m.input("x", {1, 1, 320}), "", m.stored({3}, {1, 1, 0.7F})});
    CHECK(to_string(result_of(m.import()).shape) == "1x1x224");
  }
  SECTION("a symbol that is arithmetic") {
    m.node("Relu", {m.dynamic_input("x", {"1", "2*s0", "(s0 - 1)//2"})});
    CHECK(to_string(result_of(m.import({.params = {{"s0", 8}}})).shape) == "1x16x3");
  }
}

TEST_CASE("the batch is no axis that is summed over") {
  ModelMaker m;
  const std::string x = m.input("x", {8, 5});
  Count batch = 1;
  SECTION("rows of a product") {
    m.node("MatMul", {x, m.weights({5, 3})});
    batch = 8;
  }
  SECTION("a transposed operand") {
    m.node("Gemm", {x, m.weights({8, 3})}, {{"transA", ints({1})}});
  }
  SECTION("the right operand") { m.node("MatMul", {m.weights({3, 8}), m.node("Relu", {x})}); }
  SECTION("flattened") {
    m.node("MatMul", {m.node("Reshape", {x, m.list({1, 40})}), m.weights({40, 3})});
  }
  SECTION("a mean") { m.node("ReduceMean", {x}, {{"axes", ints({0})}}); }
  SECTION("the steps of a recurrence") {
    m.node("Add", {m.node("Gather", {x, m.list({0})}), m.node("Gather", {x, m.list({1})})});
  }
  CHECK(m.import().batch == batch);
}

TEST_CASE("an image's decoder and encoder are cut off") {
  ModelMaker m;
  const std::string image =
      m.node("com.microsoft.extensions.DecodeImage", {m.dynamic_input("file", {"bytes"})});
  m.node("Identity", {m.node("com.microsoft.extensions.EncodeImage",
                             {m.node("MatMul", {image, m.weights({3, 3})})})});
  const Graph graph = m.import({.input_shapes = {{"file", {20, 30, 3}}}});
  CHECK(macs(graph) == Count{20} * 30 * 9);
  CHECK(graph.batch == 1);
  CHECK_THAT(m.import().notes.at(0), has_text("224x224x3; that size is assumed"));
  CHECK_THROWS_WITH(m.import({.input_shapes = {{"file", {3, 20, 30}}}}),
                    has_text("HEIGHTxWIDTHx3"));
}

TEST_CASE("the batch is not the summed axis of a later input, and an ArgMax can name every class") {
  ModelMaker m;
  const std::string bias = m.input("bias", {1000});
  const std::string product =
      m.node("Gemm", {m.input("x", {8, 5}), m.weights({8, 1000})}, {{"transA", ints({1})}});
  m.node("ArgMax", {m.node("Add", {product, bias})}, {{"axis", ints({-1})}});
  const Graph graph = m.import();
  CHECK(graph.batch == 1);
  CHECK(graph.tensor(graph.outputs[0]).bits == 16);
}

TEST_CASE("a refusal gives the options that get round it") {
  ModelMaker m;
  const std::string first = m.node("MatMul", {m.input("x", {1, 4}), m.weights({4, 6})});
  SECTION("an operator that has MACs of its own") {
    m.node("my.OddConv", {first, m.weights({6, 6})});
    CHECK_THROWS_WITH(m.import(),
                      has_text("keeps 24 MACs, but none of those of the refused nodes"));
  }
  SECTION("an operator that keeps the shape") {
    m.node("MatMul", {m.node("my.IntGELU", {first, m.number(3)}), m.weights({6, 12})});
    CHECK_THROWS_WITH(m.import(), has_text("--op-as my.IntGELU=Gelu"));
    CHECK_THROWS_WITH(m.import(), has_text("--outputs MatMul1_out ends the network earlier, and "
                                           "keeps 25% of the MACs (24 of 96)"));
    const Graph whole = m.import({.known_types = {{"IntGELU", "gelu"}}});
    CHECK(types_of(whole) == "linear gelu linear");
    CHECK_THAT(whole.notes.at(1), has_text("are dropped"));
    CHECK(macs(m.import({.outputs = {"MatMul1_out"}})) == 24);
    CHECK(macs(m.import({.outputs = {"MatMul1"}})) == 24);
    CHECK_THROWS_WITH(m.import({.outputs = {"MatMul3"}}), has_text("did you mean"));
    CHECK_THROWS_WITH(m.import({.known_types = {{"IntGELU", "Gelo"}}}),
                      has_text("did you mean Gelu"));
    CHECK_THROWS_WITH(m.import({.known_types = {{"Absent", "Gelu"}}}),
                      has_text("not the type of any node"));
  }
  SECTION("one whose result the file declares otherwise") {
    const std::string shrunk = m.node("my.Shrink", {first});
    m.model.graph.intermediates.push_back({.name = shrunk, .axes = {{{1}, {2}}}});
    m.node("MatMul", {shrunk, m.weights({2, 4})});
    CHECK_THROWS_WITH(m.import(), has_text("keeps 75% of the MACs") && !has_text("--op-as"));
    CHECK_THROWS_WITH(m.import({.known_types = {{"Shrink", "Relu"}}}), has_text("declares 1x2"));
  }
  SECTION("an operand that varies is never dropped") {
    m.node("my.Mix", {first, m.node("Relu", {first})});
    CHECK_THROWS_WITH(m.import({.known_types = {{"Mix", "Identity"}}}), has_text("would lose"));
    CHECK_THROWS_WITH(m.import(), has_text("--op-as my.Mix=Sum"));
  }
  SECTION("a supported operator in a form that is not") {
    m.node("my.Last", {m.node("Tile", {first, m.input("copies", {2}, kInt64Code)})});
    CHECK_THROWS_WITH(m.import(),
                      has_text("--outputs MatMul1_out ends the network earlier, and keeps 100%"));
  }
}

}  // namespace
}  // namespace cimsim::onnx_import
