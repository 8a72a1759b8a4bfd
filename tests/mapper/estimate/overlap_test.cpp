#include "mapper/estimate/overlap.h"

#include "mapper/estimate/lane.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

/// A transfer that only the memory holds up. The chip's share is too small to show.
TransferTime in_memory(double time) { return {time, time > 0 ? 0x1p-60 : 0}; }

TileTimes::Stage stage_of(int depth, double compute) {
  return {.depth = depth, .first_compute = compute, .compute = compute};
}

TileTimes::Load load_of(int depth, double time, int stage = 0) {
  return {.stage = stage, .depth = depth, .first = in_memory(time), .later = in_memory(time)};
}

/// One loop with one stage, whose weights are already in place.
TileTimes one_loop(Count tiles, double load, double compute, double store) {
  TileTimes times{.tile_counts = {tiles}, .stages = {stage_of(0, compute)}};
  if (load > 0) times.loads = {load_of(0, load)};
  times.stages[0].store = {0, in_memory(store), in_memory(store)};
  return times;
}

void set_latency(TileTimes& times, double latency) {
  times.delays.first_load = times.delays.load = latency;
}

double time_of(const TileTimes& times) { return overlap(times).time; }

TEST_CASE("a lane serves a request that was ready earlier in its latest idle stretch") {
  Lane lane;
  CHECK(lane.take(10, 5) == 15);
  CHECK(lane.take(2, 4) == 6);
  // Four cycles are left of the stretch, and the other three follow at the end.
  CHECK(lane.take(0, 7) == 18);
  CHECK(lane.take(0, 1) == 19);
  CHECK(lane.busy() == 5 + 4 + 7 + 1);
}

TEST_CASE("no request overtakes one whose data is still on its way") {
  Lane lane;
  CHECK(lane.take(5, 2, 20) == 27);
  CHECK(lane.take(5, 10) == 37);
}

TEST_CASE("without double buffering, loads, computing and stores take turns") {
  const Count tiles = GENERATE(1, 2, 3, 10, 1000);
  CHECK(time_of(one_loop(tiles, 3, 5, 2)) == static_cast<double>(tiles) * (3 + 5 + 2));
}

TEST_CASE("with double buffering, the slower side sets the pace") {
  TileTimes compute_bound = one_loop(10, 3, 5, 0);
  compute_bound.double_buffered = true;
  CHECK(time_of(compute_bound) == 3 + 10 * 5);
  // The last store has nothing to hide behind.
  compute_bound.stages[0].store = {0, in_memory(2), in_memory(2)};
  CHECK(time_of(compute_bound) == 3 + 10 * 5 + 2);

  TileTimes load_bound = one_loop(10, 7, 5, 0);
  load_bound.double_buffered = true;
  CHECK(time_of(load_bound) == 10 * 7 + 5);
}

TEST_CASE("the DDR's latency is paid for each tile, unless double buffering hides it") {
  TileTimes times = one_loop(100, 3, 50, 0);
  set_latency(times, 20);
  CHECK(time_of(times) == 100 * (3 + 20 + 50));
  times.double_buffered = true;
  CHECK(time_of(times) == 3 + 20 + 100 * 50);
}

TEST_CASE("two buffers hide half of a long latency") {
  TileTimes times = one_loop(100, 2, 4, 0);
  set_latency(times, 60);
  times.double_buffered = true;
  // Each buffer is loaded and used in turn, and the second trails the first by a tile's work.
  CHECK(time_of(times) == 50 * (2 + 60 + 4) + 4);
}

TEST_CASE("a store that the memory's queues hold delays only the next read") {
  TileTimes times = one_loop(3, 3, 50, 4);
  times.delays.buffered = 10;
  times.delays.turnaround = 6;
  times.delays.drain = 5;
  CHECK(time_of(times) == 3 * (3 + 50 + 4) + 2 * 6);
  CHECK(overlap(times).drain == 5);
  times.loads.clear();
  CHECK(time_of(times) == 3 * 50 + 4);
}

TEST_CASE("loads and stores take different ways through the DMA") {
  TileTimes times = one_loop(100, 1, 2, 1);
  times.double_buffered = true;
  times.delays.buffered = 10;
  times.loads[0].first.chip = times.loads[0].later.chip = 20;
  times.stages[0].store.earlier.chip = times.stages[0].store.last.chip = 15;
  CHECK(time_of(times) == 100 * 20 + 2 + 15);
}

TEST_CASE("transfers and stages share the SRAM's banks") {
  TileTimes times = one_loop(100, 1, 10, 0);
  times.double_buffered = true;
  times.loads[0].first = times.loads[0].later = {1, 6, 6};
  times.stages[0].banks = 8;
  CHECK_THAT(time_of(times), WithinRel(100.0 * (6 + 8), 0.01));
}

TEST_CASE("a later stage's load and an earlier one's store go beside the other stage") {
  TileTimes times{.loads = {load_of(kNone, 3), load_of(kNone, 8, 1)},
                  .stages = {stage_of(kNone, 10), stage_of(kNone, 10)}};
  times.stages[0].store.last = in_memory(7);
  CHECK(time_of(times) == 3 + 10 + 10);
}

TEST_CASE("a value of an outer loop is loaded only when that loop advances") {
  const TileTimes times{.tile_counts = {4, 6},
                        .loads = {load_of(kNone, 100), load_of(0, 10), load_of(1, 1)},
                        .stages = {stage_of(1, 5)}};
  CHECK(time_of(times) == 100 + 4 * 10 + 4 * 6 * (1 + 5));
}

TEST_CASE("a refresh holds up the load after it") {
  // A refresh of 100 in each 10,000 cycles falls into a tile's idle 40, on average in its middle.
  TileTimes times = one_loop(1001, 10, 40, 0);
  times.tile_memory = 10;
  times.delays.refresh_pause = 100;
  times.delays.refresh_period = 10'000;
  CHECK_THAT(time_of(times), WithinRel(1001 * 50 + 1000 * (100 - 20) * 40 / 10'000.0, 1e-9));
}

TEST_CASE("a pipeline runs at its slowest stage's pace, once it has filled") {
  TileTimes times{.tile_counts = {10},
                  .stages = {stage_of(0, 4), stage_of(0, 9), stage_of(0, 2)},
                  .double_buffered = true};
  CHECK(time_of(times) == 10 * (4 + 9 + 2));
  times.pipelined = true;
  CHECK(time_of(times) == 4 + 10 * 9 + 2);
  // Or at that of the links that the stages share.
  times.least_step = 11;
  CHECK(time_of(times) == 4 + 10 * 11 + 2);
}

TEST_CASE("a pipeline's stages wait for each other, also while it fills and drains") {
  TileTimes times{.tile_counts = {10},
                  .stages = {stage_of(0, 9), stage_of(0, 2), stage_of(0, 9)},
                  .double_buffered = true,
                  .pipelined = true};
  CHECK(time_of(times) == 12 * 9);
  times.tile_counts = {2};
  CHECK(time_of(times) == 4 * 9);
  times.stages[1].first_compute = 30;
  CHECK(time_of(times) == 3 * 9 + 30);
}

TileTimes with_held_weights(double fetch, double write) {
  TileTimes times = one_loop(10, 0, 5, 0);
  times.stages[0].weights = {.held = true, .jobs = 1, .fetch = in_memory(fetch), .write = write};
  return times;
}

Handover with_prefetch(Count free_slots, double spare_ddr, double lead) {
  return {.prefetch = {.kinds = {{free_slots, 1}}, .spare_ddr = spare_ddr, .lead = lead}};
}

TEST_CASE("held weights are fetched once, and are written as they come") {
  TileTimes times = with_held_weights(40, 8);
  set_latency(times, 20);
  CHECK(time_of(times) == 20 + 40 + 10 * 5);
  times.stages[0].weights.write = 300;
  CHECK(time_of(times) == 300 + 10 * 5);
}

TEST_CASE("prefetch needs free slots, an idle DDR and time for the writing") {
  TileTimes times = with_held_weights(40, 8);
  CHECK(overlap(times, with_prefetch(1, 1000, 1000)).time == 10 * 5);
  CHECK(overlap(times, with_prefetch(0, 1000, 1000)).time == 40 + 10 * 5);
  CHECK(overlap(times, with_prefetch(1, 30, 1000)).time == 10 + 10 * 5);
  times.stages[0].weights.write = 1300;
  CHECK(overlap(times, with_prefetch(1, 1000, 1000)).time == 300 + 10 * 5);
}

TEST_CASE("a launch hides weights only if they may be prefetched") {
  TileTimes times = with_held_weights(40, 8);
  times.launch = 25;
  CHECK(time_of(times) == 25 + 40 + 10 * 5);
  CHECK(overlap(times, with_prefetch(0, 0, 0)).time == 40 + 10 * 5);
}

TEST_CASE("a group begins beside the last stores of the one before, unless it reads them") {
  TileTimes times = one_loop(1, 0, 50, 0);
  CHECK(overlap(times, {.stores = 30}).time == 50 - 30);
  times.loads = {load_of(0, 3)};
  CHECK(overlap(times, {.stores = 30, .reads_stores = true}).time == 3 + 50);
}

TEST_CASE("rotating weights arrive while the cores compute") {
  TileTimes times{.stages = {stage_of(kNone, 100)}};
  times.stages[0].last_job = 10;
  times.stages[0].weights = {.jobs = 10, .sets = 4, .fetch = in_memory(60)};
  CHECK(time_of(times) == 6 + 100);
  times.stages[0].weights.fetch = in_memory(300);
  CHECK_THAT(time_of(times), WithinRel(300.0 + 10, 1e-9));
}

TEST_CASE("with one set of slots, each job waits for its weights") {
  TileTimes times{.stages = {stage_of(kNone, 100)}};
  times.stages[0].last_job = 10;
  times.stages[0].weights = {.jobs = 10, .sets = 1, .fetch = in_memory(60)};
  set_latency(times, 20);
  CHECK_THAT(time_of(times), WithinRel(10.0 * (20 + 6 + 10), 1e-9));
}

TEST_CASE("held weights are written side by side only if they go to different cores") {
  TileTimes::Stage stage = stage_of(kNone, 10);
  stage.weights = {.held = true, .jobs = 1, .write = 100, .feed = 1};
  TileTimes times{.stages = {stage, stage}};
  CHECK(time_of(times) == 100 + 100 + 10);
  times.stages.back().weights.cores = {1, 2};
  CHECK(time_of(times) == 100 + 10 + 10);
}

}  // namespace
}  // namespace cimsim
