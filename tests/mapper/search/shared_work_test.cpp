#include "driver/shared_work.h"

#include "driver/run.h"
#include "tests/support/catch.h"
#include "tests/support/paths.h"

namespace cimsim {
namespace {

RunInputs unet_inputs() {
  RunOptions options{.workload = source_path("workloads/unet.yaml")};
  options.reading.params["size"] = 64;
  return load_inputs(options);
}

RunInputs with_settings(RunInputs inputs, std::vector<std::string> settings) {
  inputs.options.settings = std::move(settings);
  inputs.read_chip();
  return inputs;
}

/// Runs with `shared` and alone, expects the same, and returns what the first had to work out.
SharedWork::Effort effort_of(const RunInputs& inputs, SharedWork& shared) {
  const SharedWork::Effort before = shared.effort();
  const RunResult helped = run(inputs, shared);
  const RunResult alone = run(inputs);
  CHECK(helped.plan == alone.plan);
  CHECK(helped.counters.total.cycles == alone.counters.total.cycles);
  CHECK(helped.price.total.energy == alone.price.total.energy);
  const SharedWork::Effort after = shared.effort();
  return {after.tiled_loops - before.tiled_loops, after.placements - before.placements,
          after.simulations - before.simulations};
}

TEST_CASE("a run does again only what its chip changes") {
  const RunInputs inputs = unet_inputs();
  SharedWork shared;
  const SharedWork::Effort first = effort_of(inputs, shared);
  REQUIRE(first.simulations > 0);

  const auto priced = effort_of(with_settings(inputs, {"technology.vdd=0.801V"}), shared);
  CHECK(priced.tiled_loops < first.tiled_loops / 20);
  CHECK(priced.placements < first.placements / 20);
  CHECK(priced.simulations == 0);

  const auto larger = effort_of(with_settings(inputs, {"sram.size=288KiB"}), shared);
  CHECK(larger.placements < first.placements / 2);
  CHECK(larger.simulations > 0);

  const auto wider = effort_of(with_settings(inputs, {"noc.width=64B"}), shared);
  CHECK(wider.tiled_loops < first.tiled_loops / 2);
  CHECK(wider.placements > first.placements / 2);
}

TEST_CASE("a voltage that slows the macros down is no mere price") {
  const RunInputs inputs = unet_inputs();
  const auto timing = [&](const std::string& clock, const std::string& voltage) {
    return ChipTiming(*with_settings(inputs, {"clock=" + clock, "technology.vdd=" + voltage}).chip);
  };
  CHECK(timing("100MHz", "0.6V") == timing("100MHz", "0.9V"));
  CHECK_FALSE(timing("3GHz", "0.6V").places_like(timing("3GHz", "0.9V")));
}

}  // namespace
}  // namespace cimsim
