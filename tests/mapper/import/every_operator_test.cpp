#include <cmath>
#include <limits>
#include <set>

#include "mapper/graph/operators/types.h"
#include "sim/reference/evaluate.h"
#include "sim/reference/interpreter.h"
#include "sim/reference/picks.h"
#include "tests/mapper/import/random_operator.h"
#include "tests/mapper/import/same_graph.h"

namespace cimsim {
namespace {

/// The indices of an input's axis that a map claims for some work, tap by tap.
std::set<Count> claimed(const AxisMap& map, Interval work, Count extent) {
  std::set<Count> indices;
  for (Count each = work.begin; each < work.end; ++each) {
    const Interval needed = map.needs({each, each + 1}, extent);
    for (Count index = needed.begin; index < needed.end; ++index) {
      if ((index - each * map.stride - map.first) % map.tap_step == 0) indices.insert(index);
    }
  }
  return indices;
}

/// What the region function says that the work needs of an input. Gaps between taps are NaN.
Block claimed_block(const Graph& graph, const SourceValues& sources, std::size_t input,
                    const Box& outputs, Interval reduction) {
  const Operator& op = graph.op(0);
  const Shape& shape = graph.tensor(op.inputs[input]).shape;
  Box box;
  std::vector<std::set<Count>> taps;
  for (const AxisMap& map : op.access[input]) {
    Interval work = map.source == AxisMap::kReduction ? reduction : Interval{0, 1};
    if (map.source >= 0 && map.source < outputs.rank()) work = outputs[map.source];
    taps.push_back(claimed(map, work, shape[box.rank()]));
    box.push_back(map.needs(outputs, reduction, shape[box.rank()]));
  }
  if (elements(box) == 0) return {};
  Block block = sources.of(op.inputs[input], to_region(box));
  for_each_index(block.region(), [&](const Index& index) {
    if (!std::ranges::equal(taps, index,
                            [](const auto& set, Count i) { return set.contains(i); })) {
      block.at(index) = std::numeric_limits<double>::quiet_NaN();
    }
  });
  return block;
}

/// Computes a tile from nothing but what the region functions claim, in two halves if it can.
Block compute_tile(const Graph& graph, const SourceValues& sources, const Box& tile, Count cut) {
  const Operator& op = graph.op(0);
  std::vector<Block> blocks(op.inputs.size());
  std::vector<const Block*> operands;
  const auto fetch = [&](Interval reduction) {
    operands.clear();
    for (std::size_t input = 0; input < blocks.size(); ++input) {
      blocks[input] = claimed_block(graph, sources, input, tile, reduction);
      operands.push_back(&blocks[input]);
    }
  };
  if (cut == 0) {
    fetch({0, op.reduction_extent});
    return evaluate(graph, op, operands, tile);
  }
  const Count taps = op.contraction ? op.contraction->taps : 1;
  Block sums = empty_sums(graph, op, to_region(tile));
  for (const Interval part : {Interval{0, cut}, Interval{cut, op.reduction_extent}}) {
    fetch(part);
    Block partial = empty_sums(graph, op, to_region(tile));
    accumulate(graph, op, operands, {part.begin * taps, part.end * taps}, partial);
    combine(op, partial, sums);
  }
  finish_sums(graph, op, operands, sums);
  return sums;
}

bool agree(double a, double b) {
  return a == b || (std::isnan(a) && std::isnan(b)) || std::abs(a - b) <= 1e-12 * (1 + std::abs(a));
}

bool follows_each_source_once(const Access& access) {
  return std::ranges::all_of(access, [&](const AxisMap& map) {
    return map.source == AxisMap::kFixed ||
           std::ranges::count(access, map.source, &AxisMap::source) == 1;
  });
}

void check_tiles(const Graph& graph, std::mt19937_64& random) {
  const auto below = [&random](Count end) { return static_cast<Count>(random() >> 1U) % end; };
  const Operator& op = graph.op(0);
  REQUIRE(std::ranges::all_of(op.access, follows_each_source_once));
  const SourceValues sources(graph, random());
  const Block expected = interpret(graph, sources).front();
  for (int trial = 0; trial < 4; ++trial) {
    Box tile;
    for (const Count extent : graph.tensor(op.output).shape) {
      const Count begin = below(extent);
      tile.push_back({begin, begin + 1 + below(extent - begin)});
    }
    INFO("tile " << to_string(to_region(tile)));
    const Block found = compute_tile(graph, sources, tile, below(op.reduction_extent));
    REQUIRE(
        std::ranges::equal(values_of(expected, picks_of(to_region(tile))), found.values(), agree));
  }
}

/// Calls `check` on that many valid random operators of every type; on fewer of the simple ones.
template <class Check>
void for_random_operators(int count, Check check) {
  std::mt19937_64 random(count);
  for (const OperatorType& type : operator_types()) {
    int left = type.kind == OpKind::elementwise ? 1 + count / 8 : count;
    for (int draws = 0; left > 0 && draws < 200 * count; ++draws) {
      const std::optional<Graph> graph = random_operator(std::string(type.name), random);
      if (!graph) continue;
      INFO(workload_yaml(*graph));
      check(*graph, random);
      --left;
    }
    INFO(type.name);
    CHECK(left == 0);
  }
}

TEST_CASE("every type's region functions cover all that its arithmetic reads") {
  for_random_operators(120, check_tiles);
}

TEST_CASE("every type is written as YAML that reads back the same") {
  for_random_operators(
      20, [](const Graph& graph, std::mt19937_64& /*random*/) { check_round_trip(graph); });
}

TEST_CASE("a region function that is one row short is caught") {
  Graph graph = parse_workload_yaml(
      "{inputs: [{name: x, shape: [1, 2, 8]}], ops: [{type: conv, out_channels: 2, kernel: 3}]}",
      "short.yaml");
  graph.ops[0].access[0][2].last -= 1;
  CHECK_THROWS_WITH(compute_tile(graph, SourceValues(graph, 1), {{0, 1}, {0, 2}, {0, 2}}, 0),
                    has_text("index 3 on axis 2 of 'x' is read"));
}

}  // namespace
}  // namespace cimsim
