#include "app/report/headline.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "app/report/terminal.h"
#include "arch/cost/error_bands.h"
#include "sim/timing/counters.h"

namespace cimsim {
namespace {

using NamedAmounts = std::vector<std::pair<std::string, double>>;

/// "weight 85%, activation 12%, input 2.1%"
std::string largest_shares(NamedAmounts parts) {
  constexpr std::size_t kShown = 3;
  double total = 0;
  for (const auto& part : parts) total += part.second;
  std::ranges::stable_sort(parts, std::greater<>(), &NamedAmounts::value_type::second);
  std::string text;
  for (std::size_t i = 0; i < kShown && parts[i].second > total / 1000; ++i) {
    std::ranges::replace(parts[i].first, '_', ' ');
    text += fmt::format("{}{} {}", i == 0 ? "" : ", ", parts[i].first,
                        percent(parts[i].second / total));
  }
  return text;
}

std::string causes(const Table& summary, std::string_view direction) {
  NamedAmounts parts;
  for (const std::string_view cause : kCauseNames) {
    if (!cause.starts_with(direction)) continue;
    parts.emplace_back(cause.substr(direction.size() + 1),
                       summary.number(0, std::string(cause) + "_bytes"));
  }
  return largest_shares(parts);
}

std::string overview(const Table& summary, const Arch& arch) {
  const auto figure = [&summary](std::string_view column) { return summary.number(0, column); };

  const std::string sram = fmt::format(
      "SRAM peak {} of {}", capacity_text(Bytes(static_cast<Count>(figure("sram_peak_bytes")))),
      capacity_text(arch.sram.size));
  const bool spills = figure("spill_count") > 0;
  return aligned(
      {{"Latency", with_prefix(figure("latency_ms") / 1e3, "s"),
        fmt::format(
            "{} inferences/s{}{}, which {} {} fps", rounded(figure("inferences_per_s")),
            figure("replicas") > 1 ? " on " + summary.text(0, "replicas") + " replicas" : "",
            figure("inferences") > 1 ? " in a stream" : "",
            summary.text(0, "meets_fps") == "true" ? "meets" : "MISSES", summary.text(0, "fps"))},
       {"Throughput", rounded(figure("tops")) + " TOPS",
        fmt::format("arrays at {} of peak; time: {}", percent(figure("array_utilization")),
                    time_shares(summary, 0))},
       {"Efficiency", rounded(figure("system_tops_per_w")) + " TOPS/W",
        fmt::format("system, with DDR; chip {}, macros {}", rounded(figure("chip_tops_per_w")),
                    rounded(figure("macro_tops_per_w")))},
       {"Energy", with_prefix(figure("energy_uj") / 1e6, "J"),
        fmt::format(
            "likely {} to {}; {} {}, {} at {} fps", with_prefix(figure("energy_low_uj") / 1e6, "J"),
            with_prefix(figure("energy_high_uj") / 1e6, "J"), with_prefix(figure("power_w"), "W"),
            figure("inferences_in_flight") > 1 && summary.text(0, "objective") != "throughput"
                ? "for a lone batch"
                : "flat out",
            with_prefix(figure("power_at_fps_w"), "W"), summary.text(0, "fps"))},
       {"Area", rounded(figure("area_mm2")) + " mm2",
        rounded(figure("tops_per_mm2")) + " TOPS/mm2" +
            (summary.text(0, "buildable") == "true" ? "" : "; the chip is UNBUILDABLE")},
       {"Spills", spills ? summary.text(0, "spill_count") : "none",
        spills ? with_prefix(figure("eviction_bytes"), "B") + " of extra traffic; " + sram : sram}},
      "lll");
}

std::string residency(const Table& summary, const Chip& chip) {
  const auto wears_out = [](const CoreModel& kind) { return kind.macro().is_non_volatile(); };
  if (std::ranges::none_of(chip.cores(), wears_out)) return "";
  std::string writes = chip.cores().count() > 1 ? "no non-volatile cell is written at run time"
                                                : "nothing is written at run time";
  if (!summary.text(0, "lifetime_days").empty()) {
    writes = fmt::format("other writes wear the cells out in {} days at {} fps",
                         rounded(summary.number(0, "lifetime_days")), summary.text(0, "fps"));
  }
  return fmt::format("{} of weights stay in the macros; {}.\n",
                     with_prefix(summary.number(0, "programmed_weight_bytes"), "B"), writes);
}

std::string warmth(const Table& summary) {
  if (summary.text(0, "warm") != "true") return "";
  return fmt::format("Warm: {} stay in the macros between inferences, and {} in SRAM.\n",
                     with_prefix(summary.number(0, "programmed_weight_bytes"), "B"),
                     with_prefix(summary.number(0, "warm_sram_bytes"), "B"));
}

std::string transforms(const Table& summary) {
  if (summary.number(0, "transformed_convs") == 0) return "";
  return fmt::format(
      "Convs by Winograd or FFT: {}. TOPS count the direct MACs, of which {} were executed.\n",
      summary.text(0, "transformed_convs"),
      percent(ratio(summary.number(0, "executed_macs"), summary.number(0, "macs"))));
}

std::string kinds_of_core(const Table& cores) {
  if (cores.rows.size() < 2) return "";
  TextRows rows = {{"Cores", "count", "macros", "busy", "MACs", "energy", "area"}};
  for (std::size_t kind = 0; kind < cores.rows.size(); ++kind) {
    rows.push_back({"  " + cores.text(kind, "core_kind"), cores.text(kind, "core_count"),
                    cores.text(kind, "macro_kind"), percent(cores.number(kind, "utilization")),
                    percent(cores.number(kind, "mac_fraction")),
                    with_prefix(cores.number(kind, "energy_uj") / 1e6, "J"),
                    rounded(cores.number(kind, "area_mm2")) + " mm2"});
  }
  return aligned(rows, "lrlrrrr") + "\n";
}

std::string traffic(const Table& summary, const Arch& arch) {
  TextRows rows = {{"DDR", "traffic", "achieved", "at " + summary.text(0, "fps") + " fps"}};
  const std::string total = fmt::format(
      "{}x the floor; the DDR's peak is {} GB/s",
      rounded(ratio(summary.number(0, "ddr_total_bytes"), summary.number(0, "ddr_floor_bytes"))),
      rounded(arch.ddr.peak_bytes_per_second() / 1e9));
  for (const std::string way : {"read", "write", "total"}) {
    rows.push_back({"  " + way, with_prefix(summary.number(0, "ddr_" + way + "_bytes"), "B"),
                    rounded(summary.number(0, "ddr_" + way + "_gb_per_s")) + " GB/s",
                    rounded(summary.number(0, "required_" + way + "_gb_per_s")) + " GB/s",
                    way == "total" ? total : causes(summary, way)});
  }
  if (arch.ddr.other_traffic.any()) {
    const auto figure = [&](const std::string& name) {
      return summary.number(0, "other_traffic_" + name);
    };
    rows.push_back({"  others", with_prefix(figure("read_bytes") + figure("write_bytes"), "B"),
                    rounded(figure("gb_per_s")) + " GB/s",
                    rounded(arch.ddr.other_traffic.mean_rate().value() / 1e9) + " GB/s",
                    fmt::format("{}; their transfers add {}",
                                summary.text(0, "other_traffic_meets_rate") == "true"
                                    ? "other masters get their rate"
                                    : "other masters MISS their rate",
                                with_prefix(figure("power_at_fps_w"), "W"))});
  }
  return aligned(rows, "lrrrl");
}

std::string costliest_groups(const Table& summary, const Table& groups) {
  constexpr std::size_t kShown = 5;
  std::vector<std::size_t> order(groups.rows.size());
  std::iota(order.begin(), order.end(), 0);
  std::vector<double> cycles;
  cycles.reserve(order.size());
  for (const std::size_t group : order) cycles.push_back(groups.number(group, "cycles"));
  std::ranges::stable_sort(order, std::greater<>(), [&](std::size_t i) { return cycles[i]; });
  order.resize(std::min(order.size(), kShown));
  TextRows rows = {{fmt::format("Costliest groups, of {}", groups.rows.size()), "tile", "time",
                    "DDR", "spills", "bound"}};
  for (const std::size_t group : order) {
    rows.push_back({"  " + shortened_list(groups.text(group, "op_names")),
                    groups.text(group, "tile"),
                    percent(ratio(cycles[group], summary.number(0, "cycles"))),
                    with_prefix(groups.number(group, "ddr_total_bytes"), "B"),
                    groups.text(group, "spill_count"), groups.text(group, "bound")});
  }
  return aligned(rows, "llrrrl");
}

}  // namespace

std::string time_shares(const Table& table, std::size_t row) {
  NamedAmounts time;
  for (const std::string_view activity : kActivityNames)
    time.emplace_back(activity, table.number(row, std::string(activity) + "_cycles"));
  return largest_shares(time);
}

std::string byte_shares(const Table& table, std::size_t row) {
  NamedAmounts bytes;
  for (const std::string_view cause : kCauseNames)
    bytes.emplace_back(cause, table.number(row, std::string(cause) + "_bytes"));
  return largest_shares(bytes);
}

std::string title(const Table& identity, bool warm, Count replicas) {
  const auto cell = [&identity](const char* column) { return printable(identity.text(0, column)); };
  return fmt::format("{} on {}{}: batch {}, {}-bit activations, {}-bit weights{}{}\n",
                     cell("workload"), cell("arch"),
                     cell("overrides").empty() ? "" : " with " + cell("overrides"), cell("batch"),
                     cell("activation_bits"), cell("weight_bits"), warm ? ", warm" : "",
                     replicas > 1 ? fmt::format(", {} replicas", replicas) : "");
}

std::string title(const Table& summary) {
  return title(summary, summary.text(0, "warm") == "true",
               static_cast<Count>(summary.number(0, "replicas")));
}

std::string run_headline(const Table& summary, const Table& groups, const Table& cores,
                         const Chip& chip) {
  const Arch& arch = chip.arch();
  return fmt::format("{}fusion {}, tiling {}, objective {}\n\n{}\n{}\n{}\n{}\n", title(summary),
                     summary.text(0, "fusion"), summary.text(0, "tiling"),
                     summary.text(0, "objective"), overview(summary, arch), traffic(summary, arch),
                     kinds_of_core(cores) + costliest_groups(summary, groups),
                     warmth(summary) + transforms(summary) + residency(summary, chip) +
                         macro_cost_basis(chip).sentence);
}

}  // namespace cimsim
