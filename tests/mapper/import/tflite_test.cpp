// What TFLite's operators compute, against numbers that follow from their definitions.

#include "mapper/import/tflite/tflite.h"

#include <flatbuffers/flatbuffers.h>

#include <cmath>
#include <numeric>

#include "mapper/import/onnx/onnx.h"
#include "sim/reference/interpreter.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

using Ints = std::vector<std::int32_t>;
using Reals = std::vector<double>;

/// A model of one operator, whose first tensor is its input.
class OneOperator {
 public:
  explicit OneOperator(const Ints& input) { add_tensor(input, kFloat, 0); }

  int reals(const Ints& shape, const std::vector<float>& values) {
    return add_stored(shape, kFloat, values);
  }
  int integers(const Ints& shape, const Ints& values) { return add_stored(shape, kInt32, values); }
  int list(const Ints& values) { return integers({static_cast<int>(values.size())}, values); }

  /// Int8, with a scale for each index of the first axis.
  int quantised(const Ints& shape, const std::vector<std::int8_t>& codes,
                const std::vector<float>& scales, std::int64_t zero_point) {
    const Offset quantisation =
        table({{2, vector(scales)}, {3, vector(std::vector(scales.size(), zero_point))}});
    const int index = add_stored(shape, kInt8, codes);
    tensors_.back() = table({{0, vector(shape)}, {4, quantisation}},
                            {{1, kInt8}, {2, static_cast<int>(buffers_.size()) - 1}});
    return index;
  }

  /// Its result for the input 1, 2, 3 and so on. Options are in the order of their fields, and
  /// little-endian integers serve for the single bytes among them too.
  Reals run(int code, const Ints& inputs, const Ints& options, const Ints& shape) {
    const int output = add_tensor(shape, kFloat, 0);
    const auto start = builder_.StartTable();
    for (std::size_t at = 0; at < options.size(); ++at) builder_.AddElement(slot(at), options[at]);
    const Offset settings = builder_.EndTable(start);
    const Offset op = table({{1, vector(inputs)}, {2, vector(Ints{output})}, {4, settings}});
    const Offset graph = table({{0, vector(tensors_)},
                                {1, vector(Ints{0})},
                                {2, vector(Ints{output})},
                                {3, vector(std::vector{op})}});
    const Offset codes = vector(std::vector{table({}, {{3, code}})});
    builder_.Finish(
        table({{1, codes}, {2, vector(std::vector{graph})}, {4, vector(buffers_)}}, {{0, 3}}),
        "TFL3");
    const std::string_view bytes(reinterpret_cast<const char*>(builder_.GetBufferPointer()),
                                 builder_.GetSize());
    const Graph network = import_onnx(tflite::parse_model(bytes, ConstantValues::all), "one",
                                      {.values = ConstantValues::all});
    CHECK(std::ranges::equal(network.tensor(network.outputs.at(0)).shape, shape));
    SourceValues sources(network, 1);
    Reals counting(elements(network.tensor(network.inputs[0]).shape));
    std::iota(counting.begin(), counting.end(), 1);
    sources.give(network.inputs[0], counting);
    const Block result = interpret(network, sources).at(0);
    return {result.values().begin(), result.values().end()};
  }

 private:
  using Offset = flatbuffers::Offset<void>;
  static constexpr int kFloat = 0;
  static constexpr int kInt32 = 2;
  static constexpr int kInt8 = 9;

  static flatbuffers::voffset_t slot(std::size_t field) {
    return flatbuffers::FieldIndexToOffset(static_cast<flatbuffers::voffset_t>(field));
  }
  template <class Item>
  Offset vector(const std::vector<Item>& items) {
    return builder_.CreateVector(items).Union();
  }

  Offset table(const std::map<int, Offset>& parts, const std::map<int, int>& numbers = {}) {
    const auto start = builder_.StartTable();
    for (const auto& [field, part] : parts) builder_.AddOffset(slot(field), part);
    for (const auto& [field, number] : numbers) builder_.AddElement(slot(field), number);
    return builder_.EndTable(start);
  }

  int add_tensor(const Ints& shape, int type, int buffer) {
    tensors_.push_back(table({{0, vector(shape)}}, {{1, type}, {2, buffer}}));
    return static_cast<int>(tensors_.size()) - 1;
  }

  template <class Number>
  int add_stored(const Ints& shape, int type, const std::vector<Number>& values) {
    const auto* bytes = reinterpret_cast<const std::uint8_t*>(values.data());
    buffers_.push_back(
        table({{0, builder_.CreateVector(bytes, values.size() * sizeof(Number)).Union()}}));
    return add_tensor(shape, type, static_cast<int>(buffers_.size()) - 1);
  }

  flatbuffers::FlatBufferBuilder builder_;
  std::vector<Offset> tensors_;
  std::vector<Offset> buffers_{table({})};
};

enum Code {
  kAveragePool = 1,
  kConv = 3,
  kDepthwise = 4,
  kDepthToSpace = 5,
  kFullyConnected = 9,
  kBilinear = 23,
  kPad = 34,
  kBatchToSpace = 37,
  kSpaceToBatch = 38,
  kMean = 40,
  kLstm = 44,
  kStridedSlice = 45,
  kSlice = 65,
  kTransposedConv = 67,
  kNearest = 97,
  kMirrorPad = 100
};
enum Padding { kSame, kValid };

TEST_CASE("TFLite's convs have their channels last, and pad at the end first") {
  SECTION("a conv with a bias, a stride along the width, and ReLU6") {
    OneOperator m({1, 1, 3, 2});
    const int filters = m.reals({2, 1, 2, 2}, {1, 0, 0, -1, 0, 1, 0, 0});
    // The windows are (1 2)(3 4) and (5 6)(0 0).
    CHECK(m.run(kConv, {0, filters, m.reals({2}, {0, 1})}, {kSame, 2, 1, 3}, {1, 1, 2, 2}) ==
          Reals{0, 3, 5, 6});
  }
  SECTION("a dilation along the height") {
    OneOperator m({1, 4, 1, 1});
    CHECK(m.run(kConv, {0, m.reals({1, 2, 1, 1}, {1, 10}), -1}, {kValid, 1, 1, 0, 1, 2},
                {1, 2, 1, 1}) == Reals{31, 42});
  }
  SECTION("two filters for each channel") {
    OneOperator m({1, 1, 1, 2});
    CHECK(m.run(kDepthwise, {0, m.reals({1, 1, 1, 4}, {1, 10, 100, 1000})}, {kValid, 1, 1, 2},
                {1, 1, 1, 4}) == Reals{1, 10, 200, 2000});
  }
  SECTION("a transposed conv") {
    OneOperator m({1, 1, 2, 1});
    CHECK(m.run(kTransposedConv, {m.list({1, 1, 4, 1}), m.reals({1, 1, 3, 1}, {1, 10, 100}), 0},
                {kSame, 2, 1}, {1, 1, 4, 1}) == Reals{1, 10, 102, 20});
  }
}

TEST_CASE("TFLite's layers and windows compute what they are defined to") {
  OneOperator m({1, 1, 3, 1});
  SECTION("a fully connected layer flattens its input") {
    CHECK(m.run(kFullyConnected, {0, m.reals({2, 3}, {1, 1, 1, 0, 0, 10}), m.reals({2}, {1, 2})},
                {}, {1, 2}) == Reals{7, 32});
  }
  SECTION("a mean does not count the padding") {
    CHECK(m.run(kAveragePool, {0}, {kSame, 1, 1, 2, 1}, {1, 1, 3, 1}) == Reals{1.5, 2.5, 3});
  }
  SECTION("an axis that is named twice") {
    CHECK(m.run(kMean, {0, m.list({2, -2})}, {}, {1, 1, 1}) == Reals{2});
  }
  SECTION("a resize with aligned corners") {
    CHECK(m.run(kBilinear, {0, m.list({1, 5})}, {0, 0, 1}, {1, 1, 5, 1}) ==
          Reals{1, 1.5, 2, 2.5, 3});
  }
  SECTION("nearest pixel centres") {
    CHECK(m.run(kNearest, {0, m.list({1, 2})}, {0, 1}, {1, 1, 2, 1}) == Reals{1, 3});
  }
  SECTION("pads come in pairs") {
    CHECK(m.run(kPad, {0, m.integers({4, 2}, {0, 0, 0, 0, 2, 1, 0, 0})}, {}, {1, 1, 6, 1}) ==
          Reals{0, 0, 1, 2, 3, 0});
  }
  SECTION("a reflection") {
    CHECK(m.run(kMirrorPad, {0, m.integers({4, 2}, {0, 0, 0, 0, 2, 0, 0, 0})}, {0}, {1, 1, 5, 1}) ==
          Reals{3, 2, 1, 2, 3});
  }
  SECTION("a form that is not supported") {
    CHECK_THROWS_WITH(
        m.run(kMirrorPad, {0, m.integers({4, 2}, {0, 0, 0, 0, 2, 0, 0, 0})}, {1}, {1, 1, 5, 1}),
        has_text("tflite.MIRROR_PAD with more than one symmetric element"));
  }
}

TEST_CASE("TFLite's quantised weights keep their values, however many they are") {
  constexpr int kFeatures = 40'000;
  OneOperator m({1, kFeatures});
  std::vector<std::int8_t> codes(std::size_t{2} * kFeatures, -1);
  codes[2] = 3;
  codes.back() = -128;
  CHECK(m.run(kFullyConnected, {0, m.quantised({2, kFeatures}, codes, {0.5, 2}, -1)}, {}, {1, 2}) ==
        Reals{3 * 4 * 0.5, kFeatures * -127.0 * 2});
}

TEST_CASE("TFLite's LSTM has the gates input, forget, cell and output") {
  OneOperator m({1, 2, 1});
  const auto weight = [&m](float value) { return m.reals({1, 1}, {value}); };
  const int zero = weight(0);
  const int bias = m.reals({1}, {0});
  const Reals found = m.run(kLstm,
                            {0, weight(0.5), weight(-1), weight(0.25), weight(2), weight(1), zero,
                             zero, zero, -1, -1, -1, bias, m.reals({1}, {1}), bias, bias},
                            {4}, {1, 2, 1});
  const auto sigmoid = [](double x) { return 1 / (1 + std::exp(-x)); };
  const double first_cell = sigmoid(0.5) * std::tanh(0.25);
  const double first = sigmoid(2) * std::tanh(first_cell);
  const double second_cell = sigmoid(-2 + 1) * first_cell + sigmoid(1 + first) * std::tanh(0.5);
  CHECK(std::abs(found.at(0) - first) < 1e-12);
  CHECK(std::abs(found.at(1) - sigmoid(4) * std::tanh(second_cell)) < 1e-12);
}

TEST_CASE("TFLite's slices index as NumPy does") {
  OneOperator m({2, 3, 2});
  const auto strided = [&](const Ints& begin, const Ints& end, const Ints& steps, const Ints& masks,
                           const Ints& shape) {
    return m.run(kStridedSlice, {0, m.list(begin), m.list(end), m.list(steps)}, masks, shape);
  };
  SECTION("x[-1, ::-2]") {
    CHECK(strided({-1, 0}, {0, 0}, {1, -2}, {2, 2, 0, 0, 1}, {2, 2}) == Reals{11, 12, 7, 8});
  }
  SECTION("x[..., None, 1]") {
    CHECK(strided({0, 0, 1}, {0, 0, 2}, {1, 1, 1}, {0, 0, 1, 2, 4}, {2, 3, 1}) ==
          Reals{2, 4, 6, 8, 10, 12});
  }
  SECTION("x[0, None, 1:]") {
    CHECK(strided({0, 0, 1}, {1, 0, 0}, {1, 1, 1}, {0, 4, 0, 2, 1}, {1, 2, 2}) ==
          Reals{3, 4, 5, 6});
  }
  SECTION("sizes, of which -1 is the rest") {
    CHECK(m.run(kSlice, {0, m.list({1, 1, 0}), m.list({1, -1, 1})}, {}, {1, 2, 1}) == Reals{9, 11});
  }
}

TEST_CASE("TFLite's blocks are in row-major order") {
  SECTION("from the channels") {
    OneOperator m({1, 1, 2, 4});
    CHECK(m.run(kDepthToSpace, {0}, {2}, {1, 2, 4, 1}) == Reals{1, 2, 5, 6, 3, 4, 7, 8});
  }
  SECTION("to the batch") {
    OneOperator m({1, 2, 3, 1});
    CHECK(m.run(kSpaceToBatch, {0, m.list({2, 2}), m.integers({2, 2}, {0, 0, 0, 1})}, {},
                {4, 1, 2, 1}) == Reals{1, 3, 2, 0, 4, 6, 5, 0});
  }
  SECTION("from the batch") {
    OneOperator m({4, 1, 2, 1});
    CHECK(m.run(kBatchToSpace, {0, m.list({2, 2}), m.integers({2, 2}, {0, 0, 1, 0})}, {},
                {1, 2, 3, 1}) == Reals{3, 2, 4, 7, 6, 8});
  }
}

}  // namespace
}  // namespace cimsim
