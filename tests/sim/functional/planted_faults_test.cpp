#include "arch/file/hardware_file.h"
#include "mapper/import/workload.h"
#include "mapper/lower/lower.h"
#include "mapper/placement/warm_tensors.h"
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
  /// The choices that change the program.
  struct Setup {
    std::vector<std::string> settings;
    bool local = false;  ///< the cores use a local SRAM
    bool warm = false;   ///< both convs' weights stay in the shared SRAM
  };

  explicit Tampering(const std::string& accumulator = "4 KiB")
      : Tampering(Setup{{"core.accumulator.size=" + accumulator}}) {}

  explicit Tampering(const Setup& setup)
      : graph_(
            parse_workload_yaml("inputs: [{name: x, shape: [1, 4, 8, 6]}]\n"
                                "ops: [{name: a, type: conv, out_channels: 4, kernel: 3, pad: 1},\n"
                                "      {name: b, type: conv, out_channels: 4, kernel: 3, pad: 1}]",
                                "test")),
        chip_(parse_arch("core: {count: 1, macros: 1}\nmacro: {rows: 12, cols: 32, weight_sets: 1}",
                         setup.settings)),
        storage_(graph_, 32),
        warm_(setup.warm) {
    const Schedule schedule{.tile = {1, 4, 2, 6},
                            .uses_local_sram = setup.local,
                            .weights = {WeightHome::ddr, WeightHome::ddr}};
    Plan plan{.groups = {{{0, 1}, schedule}}, .assignment = {.warm = warm_}};
    for (OpId op = 0; warm_ && op < 2; ++op)
      keep_warm(Dataflow(storage_), op, kSharedSram, plan.assignment.residency);
    const auto source = lower(storage_, chip_, plan);
    for (Command command; source->next(command);) program.push_back(command);
  }

  Verification run(std::uint64_t seed = 1) const {
    Replay replay(program);
    return verify(storage_, chip_.arch(), replay, {.seed = seed, .warm = warm_});
  }
  void forget_warmth() { warm_ = false; }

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
  bool warm_;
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

TEST_CASE("faults in a copy are caught") {
  // A macro takes two columns, so the core reads its input for two panels, and copies it first.
  Tampering test(
      Tampering::Setup{.settings = {"macro.cols=16", "core.local_sram.size=1KiB"}, .local = true});
  REQUIRE(test.run().compared_values == 192);
  Command& copy = test.find(CommandKind::copy, 1);
  SECTION("dropped") {
    Tampering::drop(copy);
    CHECK_THROWS_WITH(test.run(), has_text("(multiply for a in group 0) needs x["));
  }
  SECTION("a row short") {
    Command& release = test.release_of(copy.target->buffer);
    const Count rows = copy.target->region[2].count;
    for (SramRegion* part : {copy.operands.data(), &*copy.target, &*release.target})
      --part->region[2].count;
    for (Command* command : {&copy, &release})
      command->occupancy_change = command->occupancy_change / rows * (rows - 1);
    copy.to_core = copy.local_write.bytes = to_bytes(copy.occupancy_change);
    CHECK_THROWS_WITH(test.run(),
                      has_text("(multiply for a in group 0) needs x[") && has_text("is not there"));
  }
  SECTION("before its source is loaded") {
    copy.after.clear();
    CHECK_THROWS_WITH(test.run(), has_text("(copy in group 0) needs x["));
  }
  SECTION("without its bytes") {
    copy.to_core = Bytes(0);
    CHECK_THROWS_WITH(test.run(), has_text("but declares others"));
  }
  SECTION("into the shared SRAM") {
    copy.target->memory = kSharedSram;
    CHECK_THROWS_WITH(test.run(), has_text("into another core than its own"));
  }
  SECTION("read for nothing") {
    test.find(CommandKind::multiply).local_read = {};
    CHECK_THROWS_WITH(test.run(), has_text("uses the local SRAM of core 0 without declaring it"));
  }
}

TEST_CASE("faults in a warm weight are caught") {
  Tampering test(Tampering::Setup{.warm = true});
  // Four tiles read 4, 6, 6 and 4 rows of 24 bytes, and no weight.
  REQUIRE(test.run().ddr_read == Bytes(Count{20} * 24));
  Command& preload = test.find(CommandKind::load);
  REQUIRE(preload.preloads);
  SECTION("never loaded") {
    Tampering::drop(preload);
    CHECK_THROWS_WITH(test.run(), has_text("(write_weights for a in group 0) needs a.weight["));
  }
  SECTION("given back at the end") {
    const Command last = test.program.back();
    test.program.push_back({.id = last.id + 1,
                            .kind = CommandKind::release,
                            .after = {last.id, preload.id},
                            .target = preload.target});
    CHECK_THROWS_WITH(test.run(), has_text("which the next inference expects on chip"));
  }
  SECTION("claimed in a cold run") {
    test.forget_warmth();
    CHECK_THROWS_WITH(test.run(), has_text("which no earlier inference has left"));
  }
  SECTION("an input among them") {
    Command& input = test.find(CommandKind::load, 2);
    input.preloads = true;
    input.transfer.reset();
    CHECK_THROWS_WITH(test.run(), has_text("preloads x, which no earlier inference has left"));
  }
}

}  // namespace
}  // namespace cimsim
