#include <algorithm>
#include <numeric>
#include <random>

#include "arch/file/hardware_file.h"
#include "tests/sim/timing/programs.h"
#include "tests/support/catch.h"

namespace cimsim {
namespace {

constexpr Count kCommands = 600;
constexpr int kGroups = 5;

/// A program of every kind of command, with what any run of it must count.
class RandomProgram {
 public:
  RandomProgram(std::mt19937& random, const Arch& arch) : random_(&random), arch_(&arch) {
    for (Count id = 0; id < kCommands; ++id) add_command(id);
  }

  ListedProgram commands;
  Bytes ddr_bytes;
  Count bursts = 0;
  Cycles longest_chain;

 private:
  Count below(Count limit) { return static_cast<Count>((*random_)()) % limit; }

  void add_command(CommandId id) {
    Command& command = any_command();
    command.group = static_cast<int>(id * kGroups / kCommands);
    Cycles start;
    for (Count i = below(3); i > 0 && id > 0; --i) {
      command.after.push_back(id - 1 - below(std::min<Count>(id, 6)));
      start = std::max(start, earliest_ends_[static_cast<std::size_t>(command.after.back())]);
    }
    earliest_ends_.push_back(start + command.busy);
    longest_chain = std::max(longest_chain, earliest_ends_.back());
    if (command.transfer) command.transfer->runs = {any_runs()};
  }

  Command& any_command() {
    const Count core = below(arch_->core.count);
    const Count cores = 1 + below(arch_->core.count - core);
    const Count kind = below(7);
    if (kind < 2) return commands.load(0, 0);
    if (kind < 4) return commands.store(0, 0);
    if (kind == 4) return commands.write_from_ddr(core, cores, below(100), 0, 0);
    if (kind == 5) return commands.write_from_sram(core, cores, below(100), below(3000));
    return commands.multiply(core, below(300), below(5000), below(2000));
  }

  /// Few rows, so that hits and conflicts are both common.
  StridedRuns any_runs() {
    const Count run = 1 + below(Count{16} << below(12));
    const StridedRuns runs{below(4) * (1 << 20) + below(40000), Bytes(run),
                           run < 500 ? 1 + below(6) : 1, 2048 * (1 + below(64))};
    const Count burst = arch_->ddr.burst.value();
    ddr_bytes += runs.bytes();
    bursts += runs.runs * ((runs.address + run - 1) / burst - runs.address / burst + 1);
    return runs;
  }

  std::mt19937* random_;
  const Arch* arch_;
  std::vector<Cycles> earliest_ends_;
};

TEST_CASE("random programs on random chips count every byte and beat no bound") {
  const auto seed = GENERATE(range(0U, 60U));
  std::mt19937 random(seed);
  const auto pick = [&random](const std::vector<std::string>& values) {
    return values[random() % values.size()];
  };
  const std::vector<std::string> settings{
      "ddr.preset=" + pick({"ddr4-3200", "ddr5-4800", "lpddr4x-4266", "lpddr5-6400", "hbm2"}),
      "ddr.channels=" + pick({"1", "2", "3", "8"}),
      "ddr.address_mapping=" +
          pick({"[channel, group, column, bank, row]", "[group, column, channel, bank, row]"}),
      "ddr.write_queue=" + pick({"4", "32"}),
      "clock=" + pick({"333MHz", "1GHz", "7GHz"}),
      "core.count=" + pick({"1", "5", "20"}),
      "noc.topology=" + pick({"mesh", "bus"}),
      "dma.queue_depth=" + pick({"1", "3", "16"}),
      "dma.chunk=" + pick({"100B", "2KiB", "64KiB"})};
  CAPTURE(seed, settings);
  const Arch arch = load_arch("edge", settings);
  RandomProgram program(random, arch);
  const Counters counters = program.commands.run(arch);

  const Tally& total = counters.total;
  CHECK(total.commands == kCommands);
  CHECK(total.traffic.total() == program.ddr_bytes);
  CHECK(total.ddr_bus_bytes == arch.ddr.burst * program.bursts);
  CHECK(total.cycles >= program.longest_chain);
  CHECK(total.ddr_bus_bytes.real() <=
        arch.ddr.peak_bytes_per_second() * (total.cycles / arch.clock).value());
  CHECK(total.actions.sram_read + total.actions.sram_written <=
        arch.sram.width * (arch.sram.banks * total.cycles.value()));
  for (const Tally& group : counters.groups) {
    CHECK(std::accumulate(group.time.begin(), group.time.end(), Cycles(0)) == group.cycles);
    CHECK(std::ranges::min(group.time) >= Cycles(0));
  }
}

}  // namespace
}  // namespace cimsim
