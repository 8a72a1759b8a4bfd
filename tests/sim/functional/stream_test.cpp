#include "arch/file/hardware_file.h"
#include "mapper/import/workload.h"
#include "mapper/lower/lower.h"
#include "mapper/schedule/mapped_network.h"
#include "sim/functional/verify.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

TEST_CASE("inferences in flight do not mix their partial sums in an accumulator") {
  const Graph graph = parse_workload_yaml(
      "inputs: [{name: x, shape: [1, 7, 9, 8]}]\nops: [{name: a, type: global_maxpool}]", "test");
  const Chip chip(parse_arch("core: {count: 1}"));
  const Storage storage(graph, 32);
  const Schedule in_five_parts{.tile = {1, 7, 1, 1}, .reduction_tile = 2};
  const MappedNetwork network(storage, chip, {.groups = {{{0}, in_five_parts}}});
  // The second inference is due when the first is half done.
  const Stream stream{3, 2, {Cycles(100)}};
  for (std::uint64_t order = 1; order <= 20; ++order) {
    CHECK(verify(storage, chip.arch(), *lower(network, stream), {.seed = order}).ddr_read ==
          Bytes(Count{3} * 7 * 9 * 8));
  }
}

}  // namespace
}  // namespace cimsim
