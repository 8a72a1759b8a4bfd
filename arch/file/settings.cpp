#include "arch/file/settings.h"

#include <fmt/core.h>

#include <algorithm>

#include "arch/file/cost_info.h"
#include "arch/file/ddr_presets.h"
#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

using Form = Domain::Form;
using Settings = std::vector<Setting>;

constexpr double kMany = 65536;
constexpr double kMillion = 0x1p20;
constexpr std::string_view kPreset = "(the preset's)";

Domain count(double most, double least = 1) { return {Form::whole, Dimension::none, least, most}; }
Domain cycles(double least) { return {Form::whole, Dimension::cycles, least, 1e9}; }
Domain size(double most) { return {Form::whole, Dimension::size, 1, most}; }
Domain real(double least, double most) { return {Form::real, Dimension::none, least, most}; }
Domain amount(Dimension dimension, double least, double most) {
  return {Form::real, dimension, least, most};
}
Domain choice(std::vector<std::string_view> names, Form form = Form::choice) {
  return {.form = form, .choices = std::move(names)};
}

Domain cost_domain(Dimension dimension) {
  if (dimension == Dimension::time) return amount(dimension, 1e-12, 1);
  if (dimension == Dimension::energy) return amount(dimension, 0, 1e-3);
  return amount(dimension, 0, dimension == Dimension::area ? 1e5 : 1e3);
}

Field preset_field(std::string& preset) {
  return {[&preset] {
            const auto names = ddr_preset_names();
            return Value{static_cast<double>(std::ranges::find(names, preset) - names.begin())};
          },
          [&preset](const Value& value) {
            preset = ddr_preset_names()[static_cast<std::size_t>(*value.number)];
          }};
}

Field mapping_field(std::vector<AddressField>& mapping) {
  return {[&mapping] {
            Value value;
            for (const auto field : mapping) value.order.push_back(static_cast<std::size_t>(field));
            return value;
          },
          [&mapping](const Value& value) {
            mapping.clear();
            for (const auto index : value.order)
              mapping.push_back(static_cast<AddressField>(index));
          }};
}

// In each of these, a row of cells stands for a whole number of a matrix's rows.
constexpr std::array<std::string_view, 8> kSkippedPatterns{"none", "1:2", "1:4", "2:4",
                                                           "1:8",  "2:8", "4:8", "8:16"};

Field sparsity_field(Sparsity& pattern) {
  return {
      [&pattern] {
        return Value{static_cast<double>(std::ranges::find(kSkippedPatterns, pattern.text()) -
                                         kSkippedPatterns.begin())};
      },
      [&pattern](const Value& value) {
        pattern =
            parse_sparsity(kSkippedPatterns.at(static_cast<std::size_t>(*value.number))).value();
      }};
}

Field rate_field(BytesPerSecond& rate) {
  return {[&rate] { return rate.value() > 0 ? Value{rate.value()} : Value{}; },
          [&rate](const Value& value) { rate = BytesPerSecond(value.number.value_or(0)); }};
}

Field file_field(std::string& path) {
  return {
      [&path] { return Value{.text = path.empty() ? "none" : path}; },
      [&path](const Value& value) { path = lower_case(value.text) == "none" ? "" : value.text; }};
}

// One key a line reads as a table.
// clang-format off
Settings chip_settings(Arch& a) {
  return {
    {"name", &a.name, {Form::text}, "(the file's name)", "The chip's name in reports"},
    {"clock", &a.clock, amount(Dimension::frequency, 1e3, 1e11), "500 MHz", "The clock of everything but the DDR"},
    {"launch_overhead", &a.launch_overhead, cycles(0), "100 cycles", "Setting up one group; the default is an assumption"},
    {"run_overhead", &a.run_overhead, amount(Dimension::time, 0, 1), "0 ns", "Paid once for each inference, before its first group"},
    {"technology.node", &a.technology.node, amount(Dimension::length, 4, 180), "22 nm", "The process"},
    {"technology.vdd", &a.technology.vdd, amount(Dimension::voltage, 0.3, 5), "0.8 V", "The supply of the logic and the macros"},
    {"technology.temperature", &a.technology.temperature, amount(Dimension::temperature, -55, 150), "57 C", "Of the die, for leakage and the noise of ADCs"},
  };
}

Settings ddr_settings(DdrSpec& d) {
  return {
    {"ddr.preset", preset_field(d.preset), choice(ddr_preset_names()), "lpddr4x-4266", "The device that the other `ddr` keys start from"},
    {"ddr.rate", &d.rate, amount(Dimension::rate, 1e3, 1e15), kPreset, "What the link moves, in both directions together", Applies::port},
    {"ddr.latency", &d.latency, amount(Dimension::time, 0, 1e-3), kPreset, "From a request to its first data", Applies::port},
    {"ddr.channels", &d.channels, count(1024), kPreset, "Channels, each with one rank and its own controller", Applies::dram},
    {"ddr.clock_period", &d.clock_period, amount(Dimension::time, 1e-11, 1e-6), kPreset, "tCK, the command clock's period", Applies::dram},
    {"ddr.burst", &d.burst, size(kMany), kPreset, "What one read or write command moves", Applies::dram},
    {"ddr.burst_cycles", &d.burst_cycles, count(kMany), kPreset, "Cycles for which a burst holds the bus", Applies::dram},
    {"ddr.bank_groups", &d.bank_groups, count(64), kPreset, "Bank groups in a channel", Applies::dram},
    {"ddr.banks_per_group", &d.banks_per_group, count(64), kPreset, "Banks in a group", Applies::dram},
    {"ddr.rows", &d.rows, count(1e9), kPreset, "Rows in a bank", Applies::dram},
    {"ddr.row_size", &d.row_size, size(kMillion), kPreset, "One row, across the channel", Applies::dram},
    {"ddr.address_mapping", mapping_field(d.address_mapping), choice({"channel", "group", "bank", "row", "column"}, Form::choice_list), kPreset, "Address fields above the burst, least significant first", Applies::dram},
    {"ddr.dual_command", &d.dual_command, {Form::flag}, kPreset, "Whether a row and a column command can share a cycle", Applies::dram},
    {"ddr.read_queue", &d.read_queue, count(4096), "32", "Read bursts that a controller holds", Applies::dram},
    {"ddr.write_queue", &d.write_queue, count(4096), "32", "Write bursts that a controller holds", Applies::dram},
    {"ddr.bank_queue", &d.bank_queue, count(4096), "8", "Bursts queued for each bank", Applies::dram},
    {"ddr.idle_state", &d.idle_state, choice({"self-refresh", "power-down", "standby"}), "self-refresh", "Between frames, if they are far enough apart", Applies::dram},
    {"ddr.interface_area", &d.interface_area, cost_domain(Dimension::area), kPreset, "One channel's PHY and controller, without its queues"},
  };
}

Settings ddr_timing_settings(DdrTiming& t) {
  return {
    {"ddr.timing.cl", &t.cl, cycles(1), kPreset, "Read command to data", Applies::dram},
    {"ddr.timing.cwl", &t.cwl, cycles(1), kPreset, "Write command to data", Applies::dram},
    {"ddr.timing.rcd", &t.rcd, cycles(1), kPreset, "Activate to read or write", Applies::dram},
    {"ddr.timing.rp", &t.rp, cycles(1), kPreset, "Precharge to activate", Applies::dram},
    {"ddr.timing.ras", &t.ras, cycles(1), kPreset, "Activate to precharge", Applies::dram},
    {"ddr.timing.ccd_s", &t.ccd_s, cycles(1), kPreset, "Column to column, in another bank group", Applies::dram},
    {"ddr.timing.ccd_l", &t.ccd_l, cycles(1), kPreset, "Column to column, in the same bank group", Applies::dram},
    {"ddr.timing.rrd_s", &t.rrd_s, cycles(1), kPreset, "Activate to activate, in another bank group", Applies::dram},
    {"ddr.timing.rrd_l", &t.rrd_l, cycles(1), kPreset, "Activate to activate, in the same bank group", Applies::dram},
    {"ddr.timing.faw", &t.faw, cycles(0), kPreset, "The window that holds at most four activates", Applies::dram},
    {"ddr.timing.wtr_s", &t.wtr_s, cycles(0), kPreset, "End of write data to a read in another bank group", Applies::dram},
    {"ddr.timing.wtr_l", &t.wtr_l, cycles(0), kPreset, "End of write data to a read in the same bank group", Applies::dram},
    {"ddr.timing.wr", &t.wr, cycles(0), kPreset, "End of write data to precharge", Applies::dram},
    {"ddr.timing.rtp", &t.rtp, cycles(0), kPreset, "Read to precharge", Applies::dram},
    {"ddr.timing.rtrs", &t.rtrs, cycles(0), kPreset, "Turning the bus from read to write", Applies::dram},
    {"ddr.timing.ppd", &t.ppd, cycles(0), kPreset, "Precharge to precharge", Applies::dram},
    {"ddr.timing.rfc", &t.rfc, cycles(1), kPreset, "One refresh of all banks", Applies::dram},
    {"ddr.timing.refi", &t.refi, cycles(1), kPreset, "From one refresh to the next", Applies::dram},
    {"ddr.timing.rfc_pb", &t.rfc_pb, cycles(1).or_word("none"), "(the preset's, unless `rfc` is set)", "One refresh of a single bank; `none` refreshes all together", Applies::dram},
    {"ddr.timing.xp", &t.xp, cycles(0), kPreset, "Leaving power-down", Applies::dram},
    {"ddr.timing.xsr", &t.xsr, cycles(0), kPreset, "Leaving self-refresh", Applies::dram},
  };
}

Settings ddr_energy_settings(DdrEnergy& e) {
  const Domain energy = cost_domain(Dimension::energy);
  const Domain power = cost_domain(Dimension::power);
  return {
    {"ddr.energy.activate", &e.activate, energy, kPreset, "An activate with its precharge", Applies::dram},
    {"ddr.energy.read_burst", &e.read_burst, energy, kPreset, "Reading a burst, without I/O", Applies::dram},
    {"ddr.energy.write_burst", &e.write_burst, energy, kPreset, "Writing a burst, without I/O", Applies::dram},
    {"ddr.energy.refresh", &e.refresh, energy, kPreset, "One refresh of a channel", Applies::dram},
    {"ddr.energy.active_background", &e.active_background, power, kPreset, "A channel with any bank open", Applies::dram},
    {"ddr.energy.idle_background", &e.idle_background, power, kPreset, "A channel with all banks closed", Applies::dram},
    {"ddr.energy.power_down", &e.power_down, power, kPreset, "A channel in power-down, without its refreshes", Applies::dram},
    {"ddr.energy.self_refresh", &e.self_refresh, power, kPreset, "A channel in self-refresh", Applies::dram},
    {"ddr.energy.io_per_bit", &e.io_per_bit, energy, kPreset, "Moving one bit over the bus"},
  };
}

Settings other_traffic_settings(OtherTraffic& o) {
  return {
    {"ddr.other_traffic.rate", rate_field(o.rate), amount(Dimension::rate, 0, 1e15).or_word("none"), "none", "What other masters move. With a trace, it takes the place of the trace's times"},
    {"ddr.other_traffic.read_share", &o.read_share, real(0, 1), "0.5", "The share of reads in that, unless there is a trace"},
    {"ddr.other_traffic.priority", &o.priority, choice({"high", "equal", "low"}), "high", "Theirs, against the chip's DMA"},
    {"ddr.other_traffic.trace", file_field(o.trace_file), {Form::text}, "none", "A file with their requests, in any form that `cimsim dram` reads. It repeats"},
    {"ddr.other_traffic.period", &o.period, amount(Dimension::time, 1e-9, 100).or_word("auto"), "auto", "After which the trace starts again; `auto` adds the mean gap between its lines to the last one's time"},
    {"ddr.other_traffic.chunk", &o.chunk, size(kMillion), "2 KiB", "Their longest request; the default is an assumption"},
    {"ddr.other_traffic.queue_depth", &o.queue_depth, count(4096), "256", "Their requests in flight; the default is an assumption"},
  };
}

Settings memory_settings(Arch& a) {
  return {
    {"dma.ports", &a.dma.ports, count(1024), "1", "The DMA's NoC ports, each as wide as a link"},
    {"dma.queue_depth", &a.dma.queue_depth, count(4096), "8", "Chunks in flight"},
    {"dma.chunk", &a.dma.chunk, size(0x1p30), "2 KiB", "The pieces into which long transfers are cut"},
    {"sram.size", &a.sram.size, size(0x1p48), "256 KiB", "The shared SRAM's capacity"},
    {"sram.banks", &a.sram.banks, count(kMany), "8", "Banks that work at the same time"},
    {"sram.width", &a.sram.width, size(kMillion), "32 B", "What one bank reads or writes in a cycle"},
    {"sram.device", &a.sram.device, choice({"low-standby", "high-performance"}), "low-standby", "The transistors of all SRAM on the chip, buffers and macros included"},
    {"sram.vdd", &a.sram.vdd, amount(Dimension::voltage, 0.3, 5).or_word("auto"), "auto", "The supply of that SRAM; `auto` is `technology.vdd`, but at least 0.6 V"},
    {"sram.eviction", &a.sram.eviction, choice({"lru", "farthest"}), "lru", "What leaves a full SRAM: the least recently used, or the last to be needed"},
    {"noc.topology", &a.noc.topology, choice({"mesh", "bus"}), "mesh", "How cores reach the SRAM"},
    {"noc.width", &a.noc.width, size(kMillion), "32 B", "What a link moves in a cycle"},
    {"noc.hop_latency", &a.noc.hop_latency, cycles(0), "2 cycles", "One router and link; the default is an assumption"},
  };
}

Settings core_settings(CoreSpec& c) {
  return {
    {"core.count", &c.count, count(kMany), "4", "Cores on the chip"},
    {"core.macros", &c.macros, count(kMany), "4", "Macros in a core"},
    {"core.input_buffer", &c.input_buffer, size(0x1p40).or_word("none"), "8 KiB", "Holds the inputs that overlapping windows share"},
    {"core.vector_lanes", &c.vector_lanes, count(kMillion), "32", "Elements that the vector unit takes in a cycle"},
    {"core.accumulator.size", &c.accumulator, size(0x1p40).or_word("none"), "16 KiB", "Holds partial sums in the core"},
    {"core.accumulator.bits", &c.accumulator_bits, count(64), "32", "The width of a partial sum"},
    {"core.local_sram.size", &c.local_sram.size, size(0x1p40).or_word("none"), "none", "A core's own memory, for data that only this core reads"},
    {"core.local_sram.banks", &c.local_sram.banks, count(kMany), "2", "Its banks that work at the same time"},
    {"core.local_sram.width", &c.local_sram.width, size(kMillion), "32 B", "What one of them reads or writes in a cycle"},
  };
}

Settings macro_settings(MacroSpec& m) {
  return {
    {"macro.kind", &m.kind, choice({kMacroKindNames.begin(), kMacroKindNames.end()}), "sram-digital", "The cell and its read-out. `sram-analog`, `rram` and `pcm` are analog, and `mac-array` has `rows` x (`cols` / 8) plain multipliers"},
    {"macro.rows", &m.rows, count(kMillion), "128", "Rows of cells, one for each input"},
    {"macro.cols", &m.cols, count(kMillion), "256", "Columns of cells"},
    {"macro.weight_sets", &m.weight_sets, count(kMany), "1", "Stored arrays of weights, of which one computes at a time"},
    {"macro.bits_per_cell", &m.bits_per_cell, count(16), "1", "Weight bits in a cell", Applies::in_memory},
    {"macro.rows_active", &m.rows_active, count(kMillion), "(macro.rows)", "Rows that are summed at once", Applies::in_memory},
    {"macro.input_bits_per_cycle", &m.input_bits_per_cycle, count(32), "1", "Input bits that are applied in one step", Applies::in_memory},
    {"macro.write_width", &m.write_width, size(kMillion), "32 B", "What one write puts into a macro"},
    {"macro.pipeline_stages", &m.pipeline_stages, count(64), "1", "More stages shorten the cycle, and cost registers"},
    {"macro.adc_bits", &m.adc_bits, count(24), "8", "An ADC's resolution", Applies::analog},
    {"macro.adc_range", &m.adc_range, choice({"full", "unit", "calibrated"}), "full", "What its codes span: every sum that can occur, one sum each, or the sums of the calibration data", Applies::analog},
    {"macro.adc_count", &m.adc_count, count(kMillion).or_word("auto"), "auto", "ADCs that the columns share; `auto` is one for each conversion", Applies::analog},
    {"macro.columns_per_conversion", &m.columns_per_conversion, count(32), "1", "Columns of one weight that are combined before an ADC", Applies::analog},
    {"macro.steps_per_conversion", &m.steps_per_conversion, count(32), "1", "Input steps that are integrated before an ADC", Applies::analog},
    {"macro.input_encoding", &m.input_encoding, choice({"bit-serial", "sign-magnitude", "pulse-width"}), "bit-serial", "With `sign-magnitude`, an input's sign takes no step. With `pulse-width`, an analog macro gets a step's bits as the length of a pulse", Applies::in_memory},
    {"macro.signed_weights", &m.signed_weights, choice({"twos-complement", "differential", "offset"}), "twos-complement", "With `differential`, each cell is a pair of devices. With `offset`, half the range is added to each weight", Applies::analog},
    {"macro.input_activity", &m.input_activity, real(0, 1), "0.5", "The share of input bits that switch a row"},
    {"macro.weight_sparsity", &m.weight_sparsity, real(0, 1), "0", "The share of weights that are zero"},
    {"macro.structured_sparsity", sparsity_field(m.structured_sparsity), choice({kSkippedPatterns.begin(), kSkippedPatterns.end()}), "none", "The N:M pattern of weights whose zeros take neither cells nor time", Applies::digital},
    {"macro.endurance", &m.endurance, real(1, 1e20).or_word("auto"), "auto", "Writes that a cell survives", Applies::non_volatile},
  };
}

Settings error_settings(AnalogErrors& e) {
  const Domain model = choice({kErrorModelNames.begin(), kErrorModelNames.end()});
  const Domain sigma = real(0, 10).or_word("auto");
  return {
    {"macro.on_off_ratio", &e.on_off_ratio, real(1.001, 1e12).or_word("infinite"), "(the device's)", "A device's highest conductance over its lowest", Applies::analog},
    {"macro.programming_error.model", &e.programming.model, model, "auto", "The error with which a device is written; `auto` is the kind's", Applies::analog},
    {"macro.programming_error.sigma", &e.programming.sigma, sigma, "auto", "Its deviation, as a share of the highest conductance (`independent`) or of the device's own (`proportional`)", Applies::analog},
    {"macro.read_noise.model", &e.read.model, model, "auto", "The error that each read adds; `auto` is the kind's", Applies::analog},
    {"macro.read_noise.sigma", &e.read.sigma, sigma, "auto", "Its deviation, likewise", Applies::analog},
    {"macro.stuck_cells.low", &e.stuck_low, real(0, 0.5), "0", "The share of devices that are stuck at the lowest level", Applies::analog},
    {"macro.stuck_cells.high", &e.stuck_high, real(0, 0.5), "0", "Those at the highest", Applies::analog},
    {"macro.wire_resistance", &e.wire_resistance, amount(Dimension::resistance, 0, 1000), "0 ohm", "Of a column, from one cell to the next", Applies::non_volatile},
    {"macro.drift_compensation", &e.compensates_drift, {Form::flag}, "true", "Whether sums are scaled back by the mean drift of their cells", Applies::non_volatile},
  };
}

Settings factor_settings(MacroFactors& f) {
  const Domain factor = real(0.001, 1000);
  return {
    {"macro.factors.drivers", &f.drivers, factor, "1", "Scales the energy of row drives"},
    {"macro.factors.cells", &f.cells, factor, "1", "Scales the energy of cells and adder trees"},
    {"macro.factors.readout", &f.readout, factor, "1", "Scales the energy of ADCs, shift-and-add and control"},
    {"macro.factors.area", &f.area, factor, "1", "Scales the macro's area"},
    {"macro.factors.cycle_time", &f.cycle_time, factor, "1", "Scales the macro's cycle time"},
  };
}

Settings power_settings(PowerSpec& p) {
  return {
    {"power.gating", &p.gating, {Form::flag}, "false", "Whether idle cores, macros and SRAM are switched off"},
    {"power.clock_gating", &p.clock_gating, {Form::flag}, "true", "Whether a core's clock stops while it does not compute, and every clock between frames"},
  };
}
// clang-format on

Settings cost_settings(Arch& arch, bool whole_macro) {
  Settings settings;
  for (const CostInfo& info : cost_table()) {
    if (info.key.starts_with("macro.") != whole_macro) continue;
    Domain domain = cost_domain(info.dimension).or_word("auto");
    // Reports divide by these.
    if (info.cost == Cost::macro_cycle_energy) domain.least = 1e-18;
    if (info.cost == Cost::macro_area) domain.least = 1e-6;
    settings.push_back({info.key, &arch.overrides[info.cost], domain, "auto", info.help,
                        info.applies, std::ranges::count(kSharedCosts, info.cost) == 0});
  }
  return settings;
}

/// The names that may follow `section`, which is empty or ends with a dot.
std::vector<std::string_view> names_in(const Settings& settings, std::string_view section) {
  std::vector<std::string_view> names;
  for (const Setting& setting : settings) {
    if (!setting.key.starts_with(section)) continue;
    const std::string_view rest = setting.key.substr(section.size());
    const std::string_view name = rest.substr(0, rest.find('.'));
    if (names.empty() || names.back() != name) names.push_back(name);
  }
  return names;
}

std::string remedy_for_key(const Settings& settings, const std::string& key, bool top_level) {
  if (const auto inner = names_in(settings, key + "."); !inner.empty()) {
    return fmt::format("it is a section, with keys such as {}.{}", key, inner.front());
  }
  if (key.find(':') != std::string::npos) return "put a space after the colon";
  const std::string section = key.substr(0, key.rfind('.') + 1);
  const std::string name = key.substr(section.size());
  auto siblings = names_in(settings, section);
  if (section.empty() && top_level)
    siblings.insert(siblings.end(), {"version", "extends", "cores"});
  std::erase(siblings, name);
  std::vector<std::string_view> keys;
  std::vector<std::string_view> namesakes;
  for (const Setting& setting : settings) {
    keys.push_back(setting.key);
    if (setting.key.ends_with("." + name)) namesakes.push_back(setting.key);
  }
  auto nearest = nearest_name(name, siblings);
  if (namesakes.size() == 1) nearest = namesakes.front();
  if (namesakes.size() == 2 && !nearest)
    nearest = fmt::format("{} or {}", namesakes[0], namesakes[1]);
  if (!nearest) nearest = nearest_name(key, keys);
  if (nearest) return fmt::format("did you mean {}?", *nearest);
  return siblings.empty() ? "see the keys in docs/hardware.md" : suggestion(name, siblings);
}

}  // namespace

Settings settings_of(Arch& arch) {
  Settings all;
  for (const Settings& part :
       {chip_settings(arch), ddr_settings(arch.ddr), ddr_timing_settings(arch.ddr.timing),
        ddr_energy_settings(arch.ddr.energy), other_traffic_settings(arch.ddr.other_traffic),
        memory_settings(arch), core_settings(arch.core), macro_settings(arch.macro),
        error_settings(arch.macro.errors), cost_settings(arch, true),
        factor_settings(arch.macro.factors), cost_settings(arch, false),
        power_settings(arch.power)}) {
    all.insert(all.end(), part.begin(), part.end());
  }
  for (Setting& setting : all) {
    if (setting.key.starts_with("core.") || setting.key.starts_with("macro."))
      setting.per_kind = true;
  }
  return all;
}

const Setting& find_setting(const Settings& settings, const std::string& key,
                            const std::string& place, const std::string& section) {
  const auto found = std::ranges::find(settings, key, &Setting::key);
  if (found != settings.end()) return *found;
  const std::string whole = section + key;
  const bool plain =
      whole.size() < 60 && std::ranges::all_of(whole, [](char c) { return c > ' '; });
  throw InputError(place, fmt::format("{} is not a setting; {}",
                                      plain && !whole.empty() ? whole : excerpt(whole),
                                      remedy_for_key(settings, key, section.empty())));
}

bool is_section(const Settings& settings, const std::string& key) {
  return !names_in(settings, key + ".").empty();
}

}  // namespace cimsim
