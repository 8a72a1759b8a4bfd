#include "mapper/import/workload.h"
#include "sim/accuracy/network.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace cimsim {
namespace {

TEST_CASE("the float networks give the logits of PyTorch and of ONNX Runtime") {
  const auto folder = reference_data("accuracy");
  if (!folder) return;
  const std::string model = GENERATE("fashion_mlp", "fashion_cnn", "cntk_mnist");
  const Graph graph =
      read_workload(*folder / "models" / (model + ".onnx"), {.values = ConstantValues::all});
  const Network network(graph);
  const Samples images(
      graph, *folder / "data" / (model == "cntk_mnist" ? "mnist_images.npy" : "fashion_images.npy"),
      std::nullopt);
  const auto next = images.reader();
  ArrayReader logits({*folder / "models" / (model + "_logits.npy")});
  for (Count sample = 0; sample < logits.header().shape[0]; ++sample) {
    std::vector<double> wanted;
    logits.read_sample(wanted);
    const std::vector<double> found = network.run_in_floats(next());
    REQUIRE(found.size() == wanted.size());
    for (std::size_t at = 0; at < found.size(); ++at)
      CHECK(std::abs(found[at] - wanted[at]) < 1e-5 * std::ranges::max(wanted));
  }
}

}  // namespace
}  // namespace cimsim
