#include "tests/properties/random_chip.h"

namespace cimsim {

std::string random_chip(Dice& dice) {
  std::string text = "version: 1\n";
  const auto state = [&](const std::string& key, const std::string& value) {
    text += key + ": " + value + "\n";
  };
  const auto count = [&](const std::string& key, Count low, Count high) {
    const Count value = dice.between(low, high);
    state(key, std::to_string(value));
    return value;
  };
  // Each power of two from `low` to `high` is as likely as the others.
  const auto size = [&](int low, int high) {
    const Count power = Count{1} << dice.between(low, high);
    return std::to_string(power + dice.between(0, power - 1)) + " B";
  };

  state("launch_overhead", dice.pick({"0 cycles", "20 cycles"}));
  state("ddr", "");
  state("  preset", dice.pick({"lpddr4x-4266", "ddr4-3200", "hbm2"}));
  state("  channels", dice.pick({"1", "2", "4"}));
  state("sram", "");
  state("  size", dice.one_in(8) ? "1 MiB" : size(5, 12));
  state("  banks", dice.pick({"1", "2", "4"}));
  state("  width", dice.pick({"4 B", "16 B"}));
  state("  eviction", dice.pick({"lru", "farthest"}));
  state("noc", "");
  state("  topology", dice.pick({"mesh", "bus"}));
  state("  width", dice.pick({"4 B", "32 B"}));
  state("core", "");
  count("  count", 1, dice.pick({2, 4, 9}));
  count("  macros", 1, 4);
  count("  vector_lanes", 1, 16);
  state("  input_buffer", dice.one_in(4) ? "none" : size(6, 11));
  state("  accumulator", "");
  state("    size", dice.one_in(4) ? "none" : size(4, 11));
  state("    bits", dice.pick({"16", "20", "24", "32", "32"}));
  state("macro", "");
  const bool analog = dice.one_in(3);
  state("  kind", analog ? dice.pick({"sram-analog", "rram", "rram", "pcm"}) : "sram-digital");
  const Count rows = count("  rows", 3, dice.pick({12, 40, 130}));
  count("  cols", 16, dice.pick({40, 130}));
  count("  weight_sets", 1, dice.pick({1, 4, 12}));
  if (dice.one_in(3)) count("  rows_active", 1, rows);
  if (analog) count("  adc_bits", 4, 8);
  if (analog) count("  bits_per_cell", 1, 3);
  count("  input_bits_per_cycle", 1, 3);
  return text;
}

}  // namespace cimsim
