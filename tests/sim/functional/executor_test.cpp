#include "arch/file/hardware_file.h"
#include "mapper/import/workload.h"
#include "sim/functional/shuffled_program.h"
#include "sim/functional/verify.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

using functional::ShuffledProgram;

/// Commands written by hand, each after the one before it.
class Listing : public CommandSource {
 public:
  explicit Listing(const std::string& workload)
      : graph(parse_workload_yaml(workload, "test")), storage(graph, 32) {}

  bool next(Command& command) override {
    if (read_ == commands.size()) return false;
    command = commands[read_++];
    return true;
  }

  Verification run(const std::vector<std::string>& settings = {}) {
    read_ = 0;
    return verify(storage, parse_arch("macro: {rows: 4, cols: 16}", settings), *this);
  }

  /// A whole tensor, in a buffer with the tensor's id.
  SramRegion all_of(TensorId id) const {
    return {id, id, to_region(whole(graph.tensor(id).shape)), storage.bits(id)};
  }

  Command& add(CommandKind kind, const std::optional<SramRegion>& target = {}, Count sign = 0) {
    Command command{.id = std::ssize(commands), .kind = kind, .target = target};
    if (!commands.empty()) command.after = {command.id - 1};
    if (target) command.occupancy_change = target->size() * sign;
    return commands.emplace_back(command);
  }
  Command& load(const SramRegion& part) {
    Command& command = add(CommandKind::load, part, 1);
    storage.append_runs(part.tensor, part.region, command.transfer.emplace().runs);
    return command;
  }
  void store(const SramRegion& part) {
    Command& command = add(CommandKind::store);
    command.operands = {part};
    storage.append_runs(part.tensor, part.region, command.transfer.emplace().runs);
    command.transfer->cause = Cause::write_output;
  }

  Graph graph;
  Storage storage;
  std::vector<Command> commands;

 private:
  std::size_t read_ = 0;
};

/// Three vectors of 8 by two columns, and a batchnorm folded in. Macros have 4 rows, so the sums
/// take two blocks.
class FoldedLinear : public Listing {
 public:
  static constexpr std::size_t kFirstWrite = 3;
  static constexpr std::size_t kFirstMultiply = 5;

  FoldedLinear()
      : Listing(
            "inputs: [{name: x, shape: [3, 8]}]\n"
            "ops: [{name: fc, type: linear, out_features: 2, bias: true},\n"
            "      {name: bn, type: batchnorm}, {name: act, type: tanh}]") {
    const SramRegion x = all_of(graph.inputs[0]);
    const SramRegion bias = all_of(graph.op(1).inputs.back());
    const SramRegion y = all_of(graph.outputs[0]);
    const auto kernel = std::make_shared<Kernel>(Kernel{0, {1}, bias.tensor, {2}, y.tensor});
    load(x);
    load(bias).kernel = kernel;
    add(CommandKind::allocate, y, 1);
    for (const CommandKind kind : {CommandKind::write_weights, CommandKind::multiply}) {
      for (Count half = 0; half < 2; ++half) {
        Command& command = add(kind);
        command.kernel = kernel;
        command.block = {whole({3, 2}), {4 * half, 4 * half + 4}};
        command.slots.slots = {half, half + 1};
        if (kind == CommandKind::write_weights) {
          command.transfer = {.runs = {{0, Bytes(8)}}, .cause = Cause::read_weight};
        } else {
          command.operands = {x, bias};
          command.sum_place = SumPlace::accumulator;
        }
      }
    }
    commands.back().target = y;
    store(y);
    for (const SramRegion& part : {x, bias, y}) add(CommandKind::release, part, -1);
  }
};

TEST_CASE("a program that computes its network verifies, and its bytes are counted") {
  const Verification result = FoldedLinear().run();
  CHECK(result.compared_values == 6);
  CHECK(result.worst_error < 1e-12);
  CHECK(result.ddr_read == Bytes(24 + 8 + 16));
  CHECK(result.ddr_written == Bytes(6));
  CHECK(result.sram_peak == Bytes(24 + 8 + 6));
}

TEST_CASE("every store has its real capacity") {
  FoldedLinear program;
  CHECK_NOTHROW(program.run({"sram.size=38 B", "core.accumulator.size=24 B"}));
  CHECK_THROWS_WITH(program.run({"sram.size=37 B"}), has_text("would hold 38 of 37 bytes"));
  CHECK_THROWS_WITH(program.run({"core.accumulator.size=23 B"}), has_text("24 bytes of an accum"));
  CHECK_THROWS_WITH(program.run({"macro.cols=15"}), has_text("take 2 slots"));
  CHECK_THROWS_WITH(program.run({"macro.rows=3"}), has_text("take 2 slots"));
  CHECK_THROWS_WITH(program.run({"core.macros=1", "macro.weight_sets=1"}),
                    has_text("the chip does not have"));
}

TEST_CASE("a command that misstates what it does is named") {
  FoldedLinear program;
  SECTION("its runs") {
    program.commands[0].transfer->runs[0].run = Bytes(23);
    CHECK_THROWS_WITH(program.run(),
                      "command 0 (load in group 0) moves 24 bytes, but its runs have 23");
  }
  SECTION("its room") {
    program.commands[2].occupancy_change = Bits(0);
    CHECK_THROWS_WITH(program.run(), has_text("by 48 bits, but declares 0"));
  }
  SECTION("its operands") {
    program.commands[FoldedLinear::kFirstMultiply].operands[0].region[0].count = 2;
    CHECK_THROWS_WITH(program.run(),
                      "command 5 (multiply for fc in group 0) needs x[0:3, 0:4], but element "
                      "[2, 0] is not among its operands");
  }
  SECTION("its slots") {
    program.commands[FoldedLinear::kFirstWrite].slots.slots = {0, 2};
    program.commands[FoldedLinear::kFirstMultiply].slots.slots = {0, 2};
    CHECK_THROWS_WITH(program.run(), has_text("no block of weights in slots 0:2 of core 0"));
  }
}

TEST_CASE("preloaded weights cost no traffic, but need non-volatile slots to themselves") {
  FoldedLinear program;
  program.commands[FoldedLinear::kFirstWrite].preloads = true;
  program.commands[FoldedLinear::kFirstWrite].transfer.reset();
  const std::vector<std::string> rram{"macro.kind=rram", "macro.adc_bits=4",
                                      "macro.bits_per_cell=1"};
  CHECK(program.run(rram).ddr_read == Bytes(24 + 8 + 8));
  CHECK_THROWS_WITH(program.run(), has_text("macros that do not keep them"));
  program.commands[FoldedLinear::kFirstWrite + 1].slots.slots = {0, 1};
  CHECK_THROWS_WITH(program.run(rram), has_text("resident weights and others collide"));
}

TEST_CASE("a wrong value is found by comparison") {
  FoldedLinear program;
  program.commands[1].kernel = nullptr;  // the shift, without the linear layer's own bias
  CHECK_THROWS_WITH(program.run(), has_text("the program makes act[0, 0]"));
}

TEST_CASE("a program must store every output and release every buffer") {
  FoldedLinear program;
  SECTION("store") {
    Command& store = program.commands[FoldedLinear::kFirstMultiply + 2];
    store = {.id = store.id, .after = store.after};
    CHECK_THROWS_WITH(program.run(), has_text("at its end, the program needs act[0:3, 0:2]"));
  }
  SECTION("release") {
    program.commands.pop_back();
    CHECK_THROWS_WITH(program.run(), "the program never releases part of act");
  }
}

TEST_CASE("a result written in place takes no room, and destroys its input") {
  Listing program("inputs: [{name: x, shape: [2, 8]}]\nops: [{name: y, type: tanh}]");
  const SramRegion x = program.all_of(program.graph.inputs[0]);
  const SramRegion y = program.all_of(program.graph.outputs[0]);
  program.load(x);
  program.add(CommandKind::allocate, y).overlays = x.buffer;
  const bool twice = GENERATE(false, true);
  for (int i = 0; i < (twice ? 2 : 1); ++i) {
    Command& compute = program.add(CommandKind::vector, y);
    compute.kernel = std::make_shared<Kernel>(Kernel{.main = 0, .result = y.tensor});
    compute.block.outputs = whole({2, 8});
    compute.operands = {x};
  }
  program.add(CommandKind::release, x);
  program.store(y);
  program.add(CommandKind::release, y, -1);
  if (twice) {
    CHECK_THROWS_WITH(program.run(), has_text("has been overwritten"));
  } else {
    CHECK(program.run().sram_peak == Bytes(16));
  }
}

TEST_CASE("shuffling keeps every declared order and no other") {
  Listing chains("inputs: [{name: x, shape: [1]}]\nops: [{name: y, type: relu}]");
  const auto count = static_cast<Count>(3 * ShuffledProgram::kWindow);
  for (CommandId id = 0; id < count; ++id) {
    chains.add(CommandKind::join).after.assign(id < 3 ? 0 : 1, id - 3);
  }
  ShuffledProgram shuffled(chains, 7);
  std::array<CommandId, 3> expected{0, 1, 2};
  Count in_order = 0;
  Count overtaking = 0;
  for (Command command; shuffled.next(command);) {
    overtaking += command.id > std::ranges::min(expected) ? 1 : 0;
    CommandId& next = expected.at(static_cast<std::size_t>(command.id % 3));
    in_order += command.id == next ? 1 : 0;
    next += 3;
  }
  CHECK(in_order == count);
  CHECK(overtaking > count / 2);
}

}  // namespace
}  // namespace cimsim
