#include "mapper/graph/storage.h"

#include "mapper/graph/builder.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

using List = std::vector<Count>;

/// Builds a graph whose ids stay as they are given out, and places it.
class Network {
 public:
  explicit Network(Count bits = 8) : builder_("test", bits, bits) {}

  TensorId input(const Shape& shape, Layout layout = Layout::automatic) {
    return builder_.add_input({.name = "x", .shape = shape, .layout = layout});
  }
  TensorId state(const Shape& shape) { return builder_.add_state({"past", shape}); }
  TensorId add(const std::string& type, std::vector<TensorId> inputs, Attributes attributes = {}) {
    return builder_.add({type, type, std::move(inputs), std::move(attributes)});
  }
  TensorId conv(TensorId x, Count channels, Count kernel = 1, Count stride = 1, Count pad = 0) {
    return add("conv", {x},
               {{"out_channels", channels}, {"kernel", kernel}, {"stride", stride}, {"pad", pad}});
  }
  TensorId reshape(TensorId x, const List& shape) {
    return add("reshape", {x}, {{"shape", shape}});
  }

  const Storage& finish(const std::vector<TensorId>& outputs, TensorId state = kNone) {
    for (const TensorId id : outputs) builder_.mark_output(id);
    if (state != kNone) builder_.mark_state(state);
    graph_ = std::move(builder_).finish(Unused::refuse);
    return storage_.emplace(graph_, 32);
  }

  bool is_view(TensorId id) const { return storage_->is_view(graph_.tensor(id).producer); }
  std::vector<StridedRuns> runs(TensorId id, const Region& region) const {
    std::vector<StridedRuns> result;
    storage_->append_runs(id, region, result);
    return result;
  }

 private:
  GraphBuilder builder_;
  Graph graph_;
  std::optional<Storage> storage_;
};

TEST_CASE("what a conv touches is channels-last, through element-wise operators") {
  Network net;
  const TensorId x = net.input({1, 16, 8, 8});
  const TensorId planar = net.input({1, 16, 8, 8}, Layout::row_major);
  const TensorId tokens = net.input({1, 8, 16});
  const TensorId image = net.conv(net.add("add", {x, planar}), 4);
  const Storage& storage = net.finish({image, net.add("relu", {tokens})});

  CHECK(storage.memory_order(x) == PerAxis<int>{0, 2, 3, 1});
  CHECK(storage.memory_order(planar) == PerAxis<int>{0, 1, 2, 3});
  CHECK(storage.memory_order(tokens) == PerAxis<int>{0, 1, 2});
  // Rows 2 to 4, columns 1 to 4: three runs of 4 × 16 bytes, a row of 128 apart.
  const Region tile{{0, 1}, {0, 16}, {2, 3}, {1, 4}};
  CHECK(net.runs(x, tile) ==
        std::vector<StridedRuns>{{storage.address(x) + 2 * 128L + 16, Bytes(64), 3, 128}});
  const RunShape form = storage.run_shape(planar, tile);
  CHECK(form.runs == 48);
  CHECK(form.run == Bytes(4));
  CHECK(form.stride == 8);
}

TEST_CASE("each run of sub-byte elements rounds up to a byte") {
  Network net(4);
  const TensorId x = net.input({5, 7});
  const Storage& storage = net.finish({net.add("relu", {x})});
  CHECK(storage.transfer_bytes(x, {{0, 5}, {0, 7}}) == Bytes(18));
  CHECK(storage.transfer_bytes(x, {{0, 5}, {2, 3}}) == Bytes(10));
  CHECK(storage.transfer_bytes(x, {{0, 5}, {0, 4, 2}}) == Bytes(20));
}

TEST_CASE("a flatten of a channels-last tensor is a view of one run") {
  Network net;
  const TensorId image = net.conv(net.input({1, 3, 7, 7}), 8);
  const TensorId flat = net.add("flatten", {image});
  const Storage& storage = net.finish({net.add("linear", {flat}, {{"out_features", Count{2}}})});
  CHECK(storage.roots(flat) == std::vector{image});
  const Count start = storage.address(image);
  CHECK(net.runs(flat, {{0, 1}, {0, 392}}) == std::vector<StridedRuns>{{start, Bytes(392)}});
  // Indices 49 to 146 are channels 1 and 2 of every pixel.
  CHECK(net.runs(flat, {{0, 1}, {49, 98}}) ==
        std::vector<StridedRuns>{{start + 1, Bytes(2), 49, 8}});
}

TEST_CASE("a reshape that both merges and splits is a copy") {
  Network net;
  const TensorId x = net.add("relu", {net.input({4, 6})});
  const TensorId mixed = net.reshape(x, {6, 4});
  const TensorId split = net.reshape(x, {2, 2, 6});
  net.finish({mixed, split});
  CHECK_FALSE(net.is_view(mixed));
  CHECK(net.is_view(split));
}

TEST_CASE("a part is written in place into the first concat that takes it") {
  Network net;
  const TensorId x = net.input({1, 3, 4, 4});
  const TensorId a = net.conv(x, 2);
  const TensorId b = net.conv(x, 5);
  const TensorId first = net.add("concat", {a, b});
  const TensorId nested = net.add("concat", {net.conv(x, 1), first});
  const TensorId second = net.add("concat", {b, a});
  const Storage& storage = net.finish({nested, second});
  CHECK(net.is_view(first));
  CHECK(net.is_view(nested));
  CHECK_FALSE(net.is_view(second));
  CHECK(net.runs(b, to_region(whole({1, 5, 4, 4}))) ==
        std::vector<StridedRuns>{{storage.address(nested) + 3, Bytes(5), 16, 8}});
}

TEST_CASE("an output is a copy if it would be a slice, or a view of an input") {
  Network net;
  const TensorId x = net.input({4, 6});
  const TensorId y = net.add("relu", {x});
  const TensorId of_input = net.reshape(x, {24});
  const TensorId of_result = net.reshape(y, {24});
  const TensorId part = net.add("slice", {y}, {{"axis", Count{0}}, {"size", Count{2}}});
  net.finish({of_input, of_result, part});
  CHECK_FALSE(net.is_view(of_input));
  CHECK(net.is_view(of_result));
  CHECK_FALSE(net.is_view(part));
}

TEST_CASE("a cache grows in place, and only its new rows are written") {
  Network net;
  const TensorId x = net.input({1, 8});
  const TensorId past = net.state({1, 100, 8});
  const TensorId cache = net.add("concat", {past, net.reshape(net.add("relu", {x}), {1, 1, 8})});
  const TensorId sum = net.add("reduce_sum", {cache}, {{"axes", Count{1}}});
  const Storage& storage = net.finish({sum}, cache);
  CHECK(net.is_view(cache));
  CHECK(traffic_floor(storage) == Bytes(8 + 800 + 8 + 8));
}

TEST_CASE("looked-up rows lie in their table") {
  Network net;
  const TensorId result =
      net.add("embedding", {net.input({1, 6})}, {{"rows", Count{1000}}, {"features", Count{64}}});
  const Storage& storage = net.finish({result});
  const Graph& graph = storage.graph();
  const auto rows = std::ranges::find_if(graph.tensors, [](const Tensor& t) { return !!t.lookup; });
  const auto id = static_cast<TensorId>(rows - graph.tensors.begin());
  Count count = 0;
  for (const StridedRuns& runs : net.runs(id, to_region(whole(rows->shape)))) {
    const Count offset = runs.address - storage.address(rows->lookup->table);
    CHECK(runs.run == Bytes(64));
    CHECK(offset % 64 == 0);
    CHECK(offset + (runs.runs - 1) * runs.stride < 64'000);
    count += runs.runs;
  }
  CHECK(count == 6);
  CHECK(storage.size() == Bytes(256 + 64'000 + 512));
}

TEST_CASE("the floor counts only the input that is touched") {
  Network net;
  SECTION("not its padding") {
    const Storage& storage = net.finish({net.conv(net.input({1, 1, 4, 4}), 1, 3, 1, 1)});
    CHECK(traffic_floor(storage) == Bytes(16 + 9 + 16));
  }
  SECTION("not what a stride passes over") {
    const Storage& storage = net.finish({net.conv(net.input({1, 1, 8, 8}), 1, 1, 2)});
    CHECK(traffic_floor(storage) == Bytes(16 + 1 + 16));
  }
  SECTION("once for several consumers") {
    // Every second pixel is 16, every third 9, and every sixth 4.
    const TensorId x = net.input({1, 1, 8, 8});
    const TensorId half = net.conv(x, 1, 1, 2);
    const Storage& storage = net.finish({half, net.conv(x, 1, 1, 3)});
    CHECK(traffic_floor(storage) == Bytes((16 + 9 - 4) + 2 + (16 + 9)));
  }
}

}  // namespace
}  // namespace cimsim
