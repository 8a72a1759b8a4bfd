#include "mapper/import/layer_table.h"

#include "tests/support/catch.h"

namespace cimsim {
namespace {

Graph read_table(const std::string& text, const WorkloadOptions& options = {}) {
  return read_layer_table(CsvReader(text, "t.csv"), "t.csv", "t", options);
}

Graph conv_table(const std::string& rows, const WorkloadOptions& options = {}) {
  return read_table(
      "Layer name, IFMAP Height, IFMAP Width, Filter Height, Filter Width, Channels, Num Filter, "
      "Strides,\n" +
          rows,
      options);
}

std::string output_shape(const Graph& graph, std::size_t index = 0) {
  return to_string(graph.tensor(graph.outputs.at(index)).shape);
}

TEST_CASE("names that change a row's meaning get a note") {
  const Graph graph =
      conv_table("MIDPOINT, 4, 4, 1, 1, 3, 6, 1,\n#3, 4, 4, 1, 1, 3, 6, 1,\n# a remark\n");
  REQUIRE(graph.notes.size() == 2);
  CHECK_THAT(graph.notes[0], has_text("depthwise layer: 'MIDPOINT'"));
  CHECK_THAT(graph.notes[1], has_text("left out: '#3'"));
}

TEST_CASE("NeuroSim's rows are a chain, as far as their shapes fit") {
  SECTION("a stride, a pool, a shortcut and a global pool") {
    const Graph graph =
        read_table("15,16,3,3,3,8,1,2\n4,4,8,3,3,6,0,1\n4,4,8,1,1,6,1,1\n1,1,6,1,1,10,0,1\n");
    CHECK(macs(graph) == 8 * 8 * 8 * 27 + 16 * 6 * 72 + 16 * 6 * 8 + 60);
    CHECK(graph.inputs.size() == 2);
    CHECK_THAT(graph.notes.at(1), has_text("line 3: the pool is global"));
    CHECK_THAT(graph.notes.at(2), has_text("line 3: the input is not the result"));
  }
  SECTION("no stride, and no padding where the next row shows it") {
    const Graph graph =
        read_table("32,32,1,5,5,6,1\n14,14,6,5,5,16,1\n1,1,400,1,1,10,0\n", {.batch = 2});
    CHECK(macs(graph) == Count{2} * (28 * 28 * 6 * 25 + 10 * 10 * 16 * 150 + 4000));
    CHECK(graph.inputs.size() == 1);
    CHECK_THAT(graph.notes.back(), has_text("no strides"));
  }
  SECTION("a classifier that is written as a conv") {
    CHECK(macs(read_table("6,6,16,6,6,10,0,1\n")) == Count{6} * 6 * 16 * 10);
  }
  SECTION("slips") {
    const std::string first = "8,8,3,3,3,4,0,1\n";
    CHECK_THROWS_WITH(read_table(first + "8,8,4,3,3,4,0\n"), has_text("t.csv:2: the row has 7"));
    CHECK_THROWS_WITH(read_table("#REF!,8,3,3,3,3,0,1\n" + first), has_text("t.csv:1: '#REF!'"));
    CHECK_THROWS_WITH(read_table(first + "8 8 4 3 3 4 0 1\n"), has_text("t.csv:2: the row has 1"));
    CHECK_THROWS_WITH(read_table("8,n/a,3,3,3,3,0,1\n"), has_text("width is 'n/a'"));
    CHECK_THROWS_WITH(read_table(first + "8,8,4,3,3,4,2,1\n"), has_text("give 0 or 1"));
    CHECK_THROWS_WITH(read_table(first + "8,8,4,3,3,0,0,1\n"), has_text("number of kernels"));
  }
}

TEST_CASE("a conv row's side is rounded up, and each row stands alone") {
  const Graph graph =
      conv_table("a, 8, 7, 3, 3, 2, 5, 2,\na, 4, 4, 1, 1, 3, 6, 1,\n", {.batch = 2});
  CHECK(output_shape(graph) == "2x5x4x3");
  CHECK(macs(graph) == Count{2} * (5 * 4 * 3 * 9 * 2 + 6 * 16 * 3));
  CHECK(graph.inputs.size() == 2);
  CHECK(graph.outputs.size() == 2);
  CHECK(graph.op(0).name != graph.op(1).name);
}

TEST_CASE("DP in a row's name gives each channel its own filters") {
  const Graph graph = conv_table("Conv2_DP, 6, 6, 3, 3, 8, 1, 1,\n");
  CHECK(output_shape(graph) == "1x8x4x4");
  CHECK(macs(graph) == 1152);
  CHECK(weight_elements(graph) == 72);
}

TEST_CASE("a GEMM row multiplies M by K activations and K by N weights") {
  for (const char* text : {"Layer,M,N,K,\nfc,2,3,5,\n", "My network\n\nk;name;n;m\n5;fc;3;2\n"}) {
    const Graph graph = read_table(text, {.weight_bits = 4});
    CHECK(output_shape(graph) == "1x2x3");
    CHECK(macs(graph) == 30);
    CHECK(weight_elements(graph) == 15);
    CHECK(graph.op(0).name == "fc");
    CHECK(graph.weight_bits == 4);
  }
}

TEST_CASE("titles and comments are skipped, and other columns are noted") {
  const Graph graph =
      read_table("Layer,M,N,K,Sparsity\nEncoder,\n#old,1,1,1\na,2,3,5,2:4\nb,1,1,1,#x\n");
  CHECK(graph.op_count() == 2);
  CHECK(graph.notes ==
        std::vector<std::string>{"t.csv:4: column 5, 'Sparsity', is not used",
                                 "t.csv: a row that starts with # is left out: '#old'"});
}

TEST_CASE("a spreadsheet's row of totals is no layer") {
  const Graph graph = read_table("Layer,M,N,K\na,2,3,5\nb,1,1,1\nTotal,3,4,6\n");
  CHECK(macs(graph) == 31);
  CHECK_THAT(graph.notes.at(0), has_text("t.csv:4"));
}

TEST_CASE("a bad table is refused with its line and the cause") {
  CHECK_THROWS_WITH(conv_table("a,8,8,3,3,2,5,0\n"), has_text("t.csv:2: Strides is '0'"));
  CHECK_THROWS_WITH(conv_table("\na,8,8,3,3,2\n"), has_text("t.csv:3: Num Filter is missing"));
  CHECK_THROWS_WITH(conv_table("a,8,8,3,3,2.5,5,1\n"), has_text("Channels is '2.5'"));
  CHECK_THROWS_WITH(conv_table("a,8,8,3,3,2.000,5,1\n"), has_text("plain digits"));
  CHECK_THROWS_WITH(conv_table("a,2,8,3,3,2,5,1\n"), has_text("t.csv:2: the filter of 'a'"));
  CHECK_THROWS_WITH(conv_table("a,1e9,1e9,3,3,1e9,5,1\n"), has_text("t.csv:2"));
  CHECK_THROWS_WITH(conv_table(""), has_text("no layers"));
  CHECK_THROWS_WITH(read_table("a,8,8,3,3,2,5,1\n"), has_text("header"));
  CHECK_THROWS_WITH(conv_table("a,8,8,3,3,2,5,1\n", {.params = {{"n", 1}}}), has_text("--param"));
}

}  // namespace
}  // namespace cimsim
