#include "mapper/graph/storage.h"

#include <set>

#include "mapper/import/workload.h"
#include "sim/functional/elements.h"
#include "tests/properties/random_graph.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

using namespace functional;

bool is_view(const Storage& storage, TensorId id) {
  const OpId producer = storage.graph().tensor(id).producer;
  return producer != kNone && storage.is_view(producer);
}

Element root_element(const Storage& storage, Element element) {
  while (is_view(storage, element.tensor)) element = element_behind(storage.graph(), element);
  return element;
}

/// The same element in the outermost concat that holds it.
Element outermost(const Storage& storage, Element element) {
  const Graph& graph = storage.graph();
  for (const OpId id : graph.tensor(element.tensor).consumers) {
    const Operator& op = graph.op(id);
    if (!storage.is_view(id) || op.view->kind != View::Kind::concat) continue;
    for (auto part = op.inputs.begin(); *part != element.tensor; ++part) {
      element.index[op.view->axis] += graph.tensor(*part).shape[op.view->axis];
    }
    return outermost(storage, {op.output, element.index});
  }
  return element;
}

Count bit_address(const Storage& storage, const Element& shown) {
  const Element element = outermost(storage, root_element(storage, shown));
  Count position = 0;
  for (const int axis : storage.memory_order(element.tensor)) {
    position = position * storage.graph().tensor(element.tensor).shape[axis] + element.index[axis];
  }
  return storage.address(element.tensor) * 8 + position * storage.bits(element.tensor);
}

Region random_region(Dice& dice, const Shape& shape) {
  Region region = to_region(whole(shape));
  for (Range& range : region) {
    if (dice.one_in(2)) continue;
    range.start = dice.between(0, range.count - 1);
    range.step = dice.one_in(4) ? dice.between(2, 3) : 1;
    range.count = dice.between(1, ceil_div(range.count - range.start, range.step));
  }
  return region;
}

std::vector<Count> bytes_of(const std::vector<StridedRuns>& all) {
  std::vector<Count> bytes;
  for (const StridedRuns& runs : all) {
    for (Count i = 0; i < runs.bytes().value(); ++i) {
      bytes.push_back(runs.address + i / runs.run.value() * runs.stride + i % runs.run.value());
    }
  }
  std::ranges::sort(bytes);
  return bytes;
}

void check_region(const Storage& storage, TensorId id, const Region& region) {
  INFO(storage.graph().tensor(id).name << to_string(region));
  const Count bits = storage.bits(id);
  std::vector<StridedRuns> runs;
  storage.append_runs(id, region, runs);
  const std::vector<Count> listed = bytes_of(runs);
  REQUIRE(Bytes(std::ssize(listed)) == storage.transfer_bytes(id, region));
  REQUIRE(std::ssize(listed) * 8 >= elements(region) * bits);
  REQUIRE(Bytes(listed.back()) < storage.size());
  if (storage.graph().tensor(storage.roots(id)[0]).lookup) return;

  std::set<Count> starts;
  for_each_index(region,
                 [&](const Index& index) { starts.insert(bit_address(storage, {id, index})); });
  std::vector<Count> expected;
  Count run_count = 0;
  for (auto next = starts.begin(); next != starts.end(); ++run_count) {
    const Count first = *next;
    Count end = first;
    for (; next != starts.end() && *next == end; ++next) end += bits;
    for (Count i = 0; i < ceil_div(end - first, 8); ++i) expected.push_back(first / 8 + i);
  }
  std::ranges::sort(expected);
  // Where a stride wraps around, runs may adjoin by chance.
  const bool plain = !is_view(storage, id) && region == to_region(bounding_box(region));
  if (bits % 8 == 0 || plain) REQUIRE(listed == expected);
  if (plain) REQUIRE(storage.run_shape(id, region).runs == run_count);
}

/// Whether an operator's whole result reads this index of an axis.
bool is_read(const Graph& graph, const Operator& op, const AxisMap& map, Count index) {
  Count work = map.source == AxisMap::kReduction ? op.reduction_extent : 1;
  if (map.source >= 0 && map.source != AxisMap::kReduction) {
    work = graph.tensor(op.output).shape[map.source];
  }
  for (Count i = 0; i < work; ++i) {
    for (Count tap = map.first; tap <= map.last; tap += map.tap_step) {
      if (floor_div(i * map.stride + tap, map.divisor) == index / map.block) return true;
    }
  }
  return false;
}

/// The floor, element by element.
Bytes counted_floor(const Storage& storage) {
  const Graph& graph = storage.graph();
  std::set<std::pair<TensorId, std::vector<Count>>> moved;
  const auto note = [&](TensorId id, const Index& index, bool wants_results) {
    const Element root = root_element(storage, {id, index});
    const Tensor& tensor = graph.tensor(root.tensor);
    if (tensor.role == TensorRole::parameter || tensor.role == TensorRole::constant) return;
    if ((tensor.producer != kNone) != wants_results) return;
    moved.insert({root.tensor, {root.index.begin(), root.index.end()}});
  };
  for (const Operator& op : graph.ops) {
    for (std::size_t i = 0; i < op.inputs.size() && !is_view(storage, op.output); ++i) {
      for_each_index(to_region(whole(graph.tensor(op.inputs[i]).shape)), [&](const Index& index) {
        for (int axis = 0; axis < index.rank(); ++axis) {
          if (!is_read(graph, op, op.access[i][axis], index[axis])) return;
        }
        note(op.inputs[i], index, false);
      });
    }
  }
  for (const TensorId id : graph.outputs) {
    for_each_index(to_region(whole(graph.tensor(id).shape)),
                   [&](const Index& index) { note(id, index, true); });
  }
  Bits total;
  for (const auto& [id, index] : moved) total += Bits(storage.bits(id));
  return to_bytes(total);
}

TEST_CASE("a region's runs are the bytes of its elements") {
  for (const std::uint64_t seed : case_seeds(100)) {
    Dice dice(seed);
    const Graph graph = random_graph(dice, Mix::mostly_views);
    INFO("seed " << seed << "\n" << workload_yaml(graph));
    const Storage storage(graph, 32);
    for (TensorId id = 0; id < std::ssize(graph.tensors); ++id) {
      check_region(storage, id, random_region(dice, graph.tensor(id).shape));
    }
  }
}

TEST_CASE("the floor counts each element that must move, once") {
  for (const std::uint64_t seed : case_seeds(40)) {
    Dice dice(seed);
    const Graph graph = random_graph(dice, Mix::mostly_views);
    INFO("seed " << seed << "\n" << workload_yaml(graph));
    const Storage storage(graph, 32);
    REQUIRE(traffic_floor(storage) == counted_floor(storage));
  }
}

}  // namespace
}  // namespace cimsim
