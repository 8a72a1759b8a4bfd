#include "arch/file/hardware_file.h"
#include "mapper/import/workload.h"
#include "mapper/lower/lower.h"
#include "mapper/search/planner.h"
#include "sim/functional/verify.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

using Program = std::vector<Command>;

class Replay final : public CommandSource {
 public:
  explicit Replay(const Program& program) : program_(program) {}

  bool next(Command& command) override {
    if (read_ == program_.size()) return false;
    command = program_[read_++];
    return true;
  }

 private:
  const Program& program_;
  std::size_t read_ = 0;
};

/// The mapper's program for two fused convs in four tiles. Their weights take turns in one macro,
/// so that their sums are made in parts.
class Tampering {
 public:
  explicit Tampering(const std::string& accumulator = "4 KiB")
      : graph_(
            parse_workload_yaml("inputs: [{name: x, shape: [1, 4, 8, 6]}]\n"
                                "ops: [{name: a, type: conv, out_channels: 4, kernel: 3, pad: 1},\n"
                                "      {name: b, type: conv, out_channels: 4, kernel: 3, pad: 1}]",
                                "test")),
        chip_(parse_arch("core: {count: 1, macros: 1}\nmacro: {rows: 12, cols: 32, weight_sets: 1}",
                         {"core.accumulator.size=" + accumulator})),
        storage_(graph_, 32) {
    const Schedule schedule{.tile = {1, 4, 2, 6}, .weights = {WeightHome::ddr, WeightHome::ddr}};
    const Plan plan{.groups = {{{0, 1}, schedule}}};
    const auto source = lower(storage_, chip_, plan);
    for (Command command; source->next(command);) program.push_back(command);
  }

  Verification run(std::uint64_t seed = 1) const {
    Replay replay(program);
    return verify(storage_, chip_.arch(), replay, {.seed = seed});
  }

  /// The command of this kind that has `before` others of it before it.
  Command& find(CommandKind kind, int before = 0) {
    const auto found = std::ranges::find_if(
        program, [&](const Command& command) { return command.kind == kind && before-- == 0; });
    REQUIRE(found != program.end());
    return *found;
  }

  Command& release_of(BufferId buffer) {
    int skipped = 0;
    while (find(CommandKind::release, skipped).target->buffer != buffer) ++skipped;
    return find(CommandKind::release, skipped);
  }

  /// Leaves a join in its place, so that all else keeps its order.
  static void drop(Command& command) { command = {.id = command.id, .after = command.after}; }

  Program program;

 private:
  Graph graph_;
  Chip chip_;
  Storage storage_;
};

TEST_CASE("the mapper's program verifies before any fault is planted") {
  CHECK(Tampering().run().compared_values == 192);
  CHECK(Tampering("none").run().compared_values == 192);
}

TEST_CASE("a dropped load is caught") {
  Tampering test;
  Tampering::drop(test.find(CommandKind::load, 1));
  CHECK_THROWS_WITH(test.run(),
                    has_text("(multiply for a in group 0) needs x[") && has_text("is not there"));
}

TEST_CASE("a halo one row short is caught") {
  Tampering test;
  Command& load = test.find(CommandKind::load);
  // All that the program says about the tile agrees: rows 0 to 2 of 24 bytes, where it needs row 3.
  for (Command* command : {&load, &test.release_of(load.target->buffer)}) {
    REQUIRE(command->target->region[2] == Range{0, 4});
    command->target->region[2].count = 3;
    command->occupancy_change = command->occupancy_change * 3 / 4;
  }
  load.transfer->runs = {{load.transfer->runs[0].address, Bytes(72)}};
  CHECK_THROWS_WITH(test.run(), has_text("but element [0, 0, 3, 0] is not there"));
}

TEST_CASE("an early release is caught") {
  Tampering test;
  // The first tile is given back between its first multiply and its second.
  const Command& load = test.find(CommandKind::load);
  Command& release = test.release_of(load.target->buffer);
  const CommandId place = test.find(CommandKind::multiply, 1).id;
  Command early = release;
  Tampering::drop(release);
  for (Command& command : test.program) {
    if (command.id >= place) ++command.id;
    for (CommandId& earlier : command.after) earlier += earlier >= place ? 1 : 0;
  }
  test.find(CommandKind::multiply, 1).after.push_back(place);
  early.id = place;
  early.after = {test.find(CommandKind::multiply).id};
  test.program.insert(test.program.begin() + place, early);
  CHECK_THROWS_WITH(test.run(), has_text("command " + std::to_string(place + 1) + " (multiply") &&
                                    has_text("needs x[") && has_text("is not there"));
}

TEST_CASE("a stale weight block is caught") {
  Tampering test;
  Tampering::drop(test.find(CommandKind::write_weights, 1));
  CHECK_THROWS_WITH(test.run(), has_text("rows 12:24, but its slots hold those of a"));
}

TEST_CASE("a lost partial sum is caught") {
  SECTION("in an accumulator") {
    Tampering test;
    REQUIRE(test.find(CommandKind::multiply, 1).sum_place == SumPlace::accumulator);
    Tampering::drop(test.find(CommandKind::multiply, 1));
    CHECK_THROWS_WITH(test.run(), has_text("after 24 of 36 steps"));
  }
  SECTION("in the SRAM") {
    Tampering test("none");
    REQUIRE(test.find(CommandKind::multiply, 1).sum_place == SumPlace::sram);
    Tampering::drop(test.find(CommandKind::multiply, 1));
    CHECK_THROWS_WITH(test.run(), has_text("the program makes b[0, 0, 0, 0]"));
  }
}

TEST_CASE("a missing dependency is caught") {
  Tampering test;
  const std::uint64_t seed = GENERATE(1, 2, 3);
  SECTION("of a store on its results") {
    test.find(CommandKind::store, 1).after.clear();
    CHECK_THROWS_WITH(test.run(seed), has_text("(store in group 0) needs b["));
  }
  SECTION("of a weight write on the multiply that still uses its slot") {
    test.find(CommandKind::write_weights, 1).after = {test.find(CommandKind::write_weights).id};
    CHECK_THROWS_WITH(test.run(seed), has_text("but its slots hold those of"));
  }
}

}  // namespace
}  // namespace cimsim
