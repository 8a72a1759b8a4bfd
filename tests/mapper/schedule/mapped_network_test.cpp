#include "mapper/schedule/mapped_network.h"

#include "arch/file/hardware_file.h"
#include "mapper/import/workload.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

/// 64 vectors through a matrix of 4,096 × 512, which is eight times what edge's macros hold.
struct WideLayer {
  Graph graph = parse_workload_yaml(
      "inputs: [{name: x, shape: [64, 4096]}]\n"
      "ops: [{name: f, type: linear, out_features: 512, bias: false}]",
      "net");
  Chip chip{parse_arch("extends: edge")};
  Storage storage{graph, 32};

  MappedNetwork mapped(const Schedule& schedule) const {
    return {storage, chip, {.groups = {{{0}, schedule}}}};
  }
};

TEST_CASE("a group's footprint is its tiles, twice if they are double-buffered") {
  const WideLayer layer;
  Schedule schedule{.tile = {16, 512}, .weights = {WeightHome::ddr}};
  const MappedNetwork single = layer.mapped(schedule);
  CHECK(single.groups()[0].tile_count() == 4);
  CHECK(single.groups()[0].footprint.total == Bytes(Count{16} * (4096 + 512)));

  schedule.double_buffered = true;
  const MappedNetwork twice = layer.mapped(schedule);
  const Bytes both(Count{2} * 16 * (4096 + 512));
  CHECK_FALSE(twice.groups()[0].overflows(both));
  CHECK(twice.groups()[0].overflows(both - Bytes(1)));
}

TEST_CASE("a plan that cannot run is refused, not mended") {
  const WideLayer layer;
  CHECK_THROWS_WITH(layer.mapped({.tile = {16, 512}, .weights = {WeightHome::macros}}),
                    has_text("group 0 of the plan: the weights that this group is to hold"));
  CHECK_THROWS_WITH(layer.mapped({.tile = {16, 512}, .weights = {WeightHome::resident}}),
                    has_text("residency disagree about 'f'"));
  CHECK_THROWS_WITH(layer.mapped({.tile = {16}, .weights = {WeightHome::ddr}}),
                    has_text("a size for each axis of 64x512"));
  CHECK_THROWS_WITH(layer.mapped({.tile = {16, 512}}), has_text("one home for each contraction"));
}

}  // namespace
}  // namespace cimsim
