#include "mapper/estimate/overlap.h"

#include "tests/support/catch.h"

namespace cimsim {
namespace {

/// One loop with one stage, whose weights are already in place.
TileTimes one_loop(Count tiles, double load, double compute, double store) {
  TileTimes times{.tile_counts = {tiles}, .stages = {{.depth = 0, .compute = compute}}};
  times.at(0) = {load, store};
  return times;
}

double time_of(const TileTimes& times) { return overlap(times, 0).time; }

TEST_CASE("without double buffering, loads, computing and stores take turns") {
  const Count tiles = GENERATE(1, 2, 3, 10, 1000);
  CHECK(time_of(one_loop(tiles, 3, 5, 2)) == static_cast<double>(tiles) * (3 + 5 + 2));
}

TEST_CASE("with double buffering, the slower side sets the pace") {
  TileTimes compute_bound = one_loop(10, 3, 5, 0);
  compute_bound.double_buffered = true;
  CHECK(time_of(compute_bound) == 3 + 10 * 5);
  // The last store has nothing to hide behind.
  compute_bound.tile_counts = {3};
  compute_bound.at(0).stores = 2;
  CHECK(time_of(compute_bound) == 3 + 3 * 5 + 2);

  TileTimes load_bound = one_loop(10, 7, 5, 0);
  load_bound.double_buffered = true;
  CHECK(time_of(load_bound) == 10 * 7 + 5);
}

TEST_CASE("the DDR's latency is paid for each tile, unless double buffering hides it") {
  TileTimes times = one_loop(3, 3, 50, 0);
  times.latency = 20;
  CHECK(time_of(times) == 3 * (3 + 20 + 50));
  times.double_buffered = true;
  CHECK(time_of(times) == 3 + 20 + 3 * 50);
}

TEST_CASE("a store waits only until the memory has taken it") {
  TileTimes times = one_loop(3, 3, 50, 4);
  times.latency = 20;
  times.store_latency = 1;
  CHECK(time_of(times) == 3 * (3 + 20 + 50 + 4 + 1));
}

TEST_CASE("a long double-buffered loop lies between full overlap and none") {
  const double load = GENERATE(3, 50, 70);
  const double store = GENERATE(0, 2, 40);
  TileTimes times = one_loop(100, load, 50, store);
  times.latency = 20;
  const double in_turn = time_of(times);
  times.double_buffered = true;
  CHECK(time_of(times) >= 100 * std::max(load + store, 50.0));
  CHECK(time_of(times) < in_turn);
}

TEST_CASE("a value of an outer loop is loaded only when that loop advances") {
  TileTimes times{.tile_counts = {4, 6}, .stages = {{.depth = 1, .compute = 5}}};
  times.at(kNone).loads = 100;
  times.at(0).loads = 10;
  times.at(1).loads = 1;
  CHECK(time_of(times) == 100 + 4 * 10 + 4 * 6 * (1 + 5));
}

TEST_CASE("a pipeline runs at its slowest stage's pace, once it has filled") {
  TileTimes times{.tile_counts = {10},
                  .stages = {{.depth = 0, .compute = 4},
                             {.depth = 0, .compute = 9},
                             {.depth = 0, .compute = 2}},
                  .double_buffered = true};
  CHECK(time_of(times) == 10 * (4 + 9 + 2));
  times.pipelined = true;
  CHECK(time_of(times) == 4 + 10 * 9 + 2);
  // Or at that of the links that the stages share.
  times.least_step = 11;
  CHECK(time_of(times) == 4 + 10 * 11 + 2);
}

TEST_CASE("held weights are fetched once, and a head start hides that") {
  TileTimes times = one_loop(10, 0, 5, 0);
  times.stages[0].held = true;
  times.stages[0].fetch = 40;
  times.stages[0].write = times.stages[0].write_feed = 8;
  times.write_lead = 1000;
  CHECK(time_of(times) == 40 + 10 * 5);
  CHECK(overlap(times, 30).time == 10 + 10 * 5);
  CHECK(overlap(times, 30).early_writes == 8.0 * 30 / 40);
  CHECK(overlap(times, 1000).time == 10 * 5);
  // Slow cells are still being written when a short group before this one ends.
  times.stages[0].write = 1300;
  CHECK(overlap(times, 1000).time == 300 + 10 * 5);
}

TEST_CASE("rotating weights arrive while the cores compute") {
  TileTimes times{.stages = {{.compute = 100, .last_job = 10, .fetch = 60, .first_fetch = 6}}};
  CHECK(time_of(times) == 6 + 100);
  CHECK(overlap(times, 0).quiet_end == 106 - 60);
  times.stages[0].fetch = 300;
  CHECK(time_of(times) == 300 + 10);
}

TEST_CASE("held weights are written side by side only if they go to different cores") {
  TileTimes times;
  const TileTimes::StageTimes stage{.compute = 10, .held = true, .write = 100, .write_feed = 1};
  times.stages = {stage, stage};
  CHECK(overlap(times, 0).time == 100 + 100 + 10);
  times.stages.back().cores = {1, 2};
  CHECK(overlap(times, 0).time == 100 + 10 + 10);
}

}  // namespace
}  // namespace cimsim
