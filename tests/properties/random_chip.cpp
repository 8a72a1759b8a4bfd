#include "tests/properties/random_chip.h"

namespace cimsim {
namespace {

class ChipWriter {
 public:
  explicit ChipWriter(Dice& dice) : dice_(dice) {}

  std::string chip() && {
    state("launch_overhead", dice_.pick({"0 cycles", "20 cycles"}));
    if (dice_.one_in(6)) state("run_overhead", "300 ns");
    add_memories();
    if (dice_.one_in(3)) state("power.gating", "true");
    if (dice_.one_in(5)) state("power.clock_gating", "false");
    if (dice_.one_in(3)) {
      for (Count kind = dice_.pick({1, 2, 2, 2, 3}); kind > 0; --kind) {
        const std::string section = "cores.kind" + std::to_string(kind) + ".";
        add_core(section);
        add_macro(section + "macro.");
      }
    } else {
      add_core("core.");
      add_macro("macro.");
    }
    if (dice_.one_in(5)) add_other_traffic();
    return std::move(text_);
  }

 private:
  void state(const std::string& key, const std::string& value) {
    text_ += key + ": " + value + "\n";
  }

  Count count(const std::string& key, Count low, Count high, Count unit = 1) {
    const Count value = dice_.between(low, high) * unit;
    state(key, std::to_string(value));
    return value;
  }

  // Each power of two from `low` to `high` is as likely as the others.
  std::string size(int low, int high) {
    const Count power = Count{1} << dice_.between(low, high);
    return std::to_string(power + dice_.between(0, power - 1)) + " B";
  }

  void add_memories() {
    if (dice_.one_in(5)) {
      state("ddr.preset", "port");
      state("ddr.rate", dice_.pick({"300 MB/s", "20 GB/s"}));
      state("ddr.latency", dice_.pick({"0 ns", "80 ns"}));
    } else {
      state("ddr.preset", dice_.pick({"lpddr4x-4266", "ddr4-3200", "hbm2"}));
      state("ddr.channels", dice_.pick({"1", "2", "4"}));
    }
    state("sram.size", dice_.one_in(8) ? "1 MiB" : size(5, 13));
    state("sram.banks", dice_.pick({"1", "2", "4"}));
    state("sram.width", dice_.pick({"4 B", "16 B"}));
    state("sram.eviction", dice_.pick({"lru", "farthest"}));
    state("noc.topology", dice_.pick({"mesh", "bus"}));
    state("noc.width", dice_.pick({"4 B", "32 B"}));
  }

  void add_other_traffic() {
    state("ddr.other_traffic.rate", dice_.pick({"100 MB/s", "1 GB/s", "4 GB/s"}));
    state("ddr.other_traffic.read_share", dice_.pick({"0", "0.7", "1"}));
    state("ddr.other_traffic.priority", dice_.pick({"high", "equal", "low"}));
    state("ddr.other_traffic.chunk", dice_.pick({"100 B", "256 B", "2 KiB"}));
  }

  void add_core(const std::string& section) {
    count(section + "count", 1, dice_.pick({2, 4, 9}));
    count(section + "macros", 1, 4);
    count(section + "vector_lanes", 1, 16);
    state(section + "input_buffer", dice_.one_in(4) ? "none" : size(6, 11));
    state(section + "accumulator.size", dice_.one_in(4) ? "none" : size(4, 11));
    state(section + "accumulator.bits", dice_.pick({"16", "20", "24", "32", "32"}));
    if (dice_.one_in(2)) return;
    state(section + "local_sram.size", size(5, 13));
    state(section + "local_sram.banks", dice_.pick({"1", "4"}));
    state(section + "local_sram.width", dice_.pick({"4 B", "32 B"}));
  }

  void add_macro(const std::string& section) {
    const Count rows = count(section + "rows", 3, dice_.pick({12, 40, 130}));
    count(section + "weight_sets", 1, dice_.pick({1, 4, 12}));
    if (dice_.one_in(6)) {
      state(section + "kind", "mac-array");
      count(section + "cols", 2, 16, 8);
      return;
    }
    const bool analog = dice_.one_in(3);
    state(section + "kind",
          analog ? dice_.pick({"sram-analog", "rram", "rram", "pcm"}) : "sram-digital");
    count(section + "cols", 16, dice_.pick({40, 130}));
    if (dice_.one_in(3)) count(section + "rows_active", 1, rows);
    if (analog) count(section + "adc_bits", 4, 8);
    if (analog) count(section + "bits_per_cell", 1, 3);
    count(section + "input_bits_per_cycle", 1, 3);
    if (analog && dice_.one_in(4)) state(section + "input_encoding", "pulse-width");
    if (analog && dice_.one_in(3)) {
      count(section + "adc_count", 1, 16);
      state(section + "adc_time", dice_.pick({"auto", "0.5 ns", "3 ns"}));
    }
  }

  Dice& dice_;
  std::string text_ = "version: 1\n";
};

}  // namespace

std::string random_chip(Dice& dice) { return ChipWriter(dice).chip(); }

}  // namespace cimsim
