#include "app/explain/explanation_text.h"

#include <fmt/core.h>

#include <array>

#include "app/explain/diagnosis.h"
#include "app/explain/wording.h"
#include "app/report/headline.h"
#include "app/report/run_tables.h"
#include "app/report/table.h"
#include "common/text.h"
#include "driver/roofline.h"

namespace cimsim {
namespace {

/// The usual rule keeps a footprint under this share of the SRAM.
constexpr double kSafeShare = 0.8;
constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kLabelWidth = 14;

/// Breaks the text into lines; the first starts with `lead`, and the others are indented as far.
std::string wrapped(const std::string& lead, const std::string& text) {
  std::string lines;
  std::string line = lead;
  for (const std::string& word : split(printable(text), ' ')) {
    if (line.size() > lead.size() && line.size() + word.size() >= kLineWidth) {
      lines += line + '\n';
      line.assign(lead.size(), ' ');
    }
    line += (line.size() > lead.size() ? " " : "") + word;
  }
  return lines + line + '\n';
}

std::string item(std::string_view label, const std::string& text) {
  return wrapped(fmt::format("  {:<{}}", label, kLabelWidth - 2), text);
}

std::string footprint_text(const FootprintParts& footprint, Bytes sram) {
  const std::array<std::pair<const char*, Bytes>, 7> parts{
      {{"inputs", footprint.inputs},
       {"weights", footprint.weights},
       {"parameters", footprint.parameters},
       {"intermediates", footprint.intermediates},
       {"partial sums", footprint.partial_sums},
       {"outputs", footprint.outputs},
       {"kept tensors", footprint.kept}}};
  std::string list;
  for (const auto& [part, size] : parts) {
    if (size == Bytes(0)) continue;
    list += fmt::format("{} {} {}", list.empty() ? ":" : ",", part, capacity_text(size));
  }
  const Bytes line(static_cast<Count>(sram.real() * kSafeShare));
  return fmt::format("{}, {} of the SRAM and {} its 80% line of {}{}",
                     capacity_text(footprint.total), percent(footprint.total / sram),
                     footprint.total > line ? "over" : "under", capacity_text(line), list);
}

std::string traffic_text(const Tally& tally, const Tally& unfused, Hertz clock) {
  const std::string indent(kLabelWidth, ' ');
  TextRows rows = {{"  DDR", "this group", "unfused"}};
  const auto add = [&](const std::string& label, Bytes own, Bytes other, bool is_sum) {
    rows.push_back({indent + label, amount(own), amount(other),
                    is_sum ? signed_change(own.real(), other.real()) : ""});
  };
  const auto add_causes = [&](bool reads) {
    for (std::size_t index = 0; index < kCauseNames.size(); ++index) {
      const auto cause = static_cast<Cause>(index);
      const Bytes own = tally.traffic[cause];
      if (is_read(cause) != reads || own + unfused.traffic[cause] == Bytes(0)) continue;
      const std::string_view label = name(cause).substr(name(cause).find('_') + 1);
      add(fmt::format("  {}", label), own, unfused.traffic[cause], false);
    }
  };
  add("read", tally.traffic.read(), unfused.traffic.read(), true);
  add_causes(true);
  add("written", tally.traffic.written(), unfused.traffic.written(), true);
  add_causes(false);
  add("total", tally.traffic.total(), unfused.traffic.total(), true);
  rows.push_back({indent + "time", with_prefix((tally.cycles / clock).value(), "s"),
                  with_prefix((unfused.cycles / clock).value(), "s"),
                  signed_change(tally.cycles.real(), unfused.cycles.real())});
  return aligned(rows, "lrrr");
}

std::string reuse_text(const Traffic& own, const Traffic& unfused) {
  const auto times = [](double reads) { return reads == 0 ? "never" : rounded(reads) + "x"; };
  return fmt::format("DDR reads of each input: {} (unfused: {}); of each weight: {} (unfused: {})",
                     times(reads_per_input_byte(own)), times(reads_per_input_byte(unfused)),
                     times(reads_per_weight_byte(own)), times(reads_per_weight_byte(unfused)));
}

std::string use_text(const RunResult& result, const Table& diagnosis, std::size_t row) {
  const auto figure = [&](std::string_view column) { return diagnosis.number(row, column); };
  const auto share = [&](std::string_view column) { return percent(figure(column)); };
  std::string text;
  std::string intensity;
  if (figure("ddr_total_bytes") > 0) {
    if (!result.inputs.chip->arch().ddr.is_port()) {
      text = item("Bursts", fmt::format("{} of the bytes on the bus are useful; {} row hits",
                                        share("ddr_burst_efficiency"), share("ddr_row_hit_rate")));
    }
    intensity = fmt::format("; {} operations a DDR byte, where the chip's ridge is {}",
                            rounded(figure("operations_per_byte")),
                            rounded(ridge_point(*result.inputs.graph, *result.inputs.chip)));
  }
  text += item("Bound", diagnosis.text(row, "bound") + intensity);
  return text +
         item("Time", fmt::format("computing {}, launching {}; macros idle {}, vector lanes {}",
                                  share("compute_time_fraction"),
                                  percent(ratio(figure("launch_cycles"), figure("cycles"))),
                                  share("macro_idle_fraction"), share("vector_idle_fraction")));
}

std::string remedies_text(const RunResult& result, const std::vector<Remedy>& remedies) {
  const Tally& before = result.counters.total;
  std::string text;
  for (const Remedy& remedy : remedies) {
    const Tally& after = remedy.total;
    text += item(text.empty() ? "Remedies" : "", remedy.kind + ": " + remedy.action);
    text += item(
        "",
        fmt::format("-> network: DDR {} ({}), time {}, energy {}{}", amount(after.traffic.total()),
                    signed_change(after.traffic.total().real(), before.traffic.total().real()),
                    signed_change(after.cycles.real(), before.cycles.real()),
                    signed_change(remedy.price.energy.value(), result.price.total.energy.value()),
                    remedy.spill_count > 0 ? "; the group then spills" : ""));
  }
  return text;
}

std::string group_text(const Explanation& explanation, const Table& diagnosis, std::size_t row) {
  const RunResult& result = explanation.result;
  const Arch& arch = result.inputs.chip->arch();
  const auto& [group, unfused, advice] = explanation.groups[row];
  const Tally& tally = result.counters.groups[group];
  const auto cell = [&](std::string_view column) { return diagnosis.text(row, column); };
  const std::string trap = cell("trap") == "none" ? "no trap" : cell("trap");
  return fmt::format("\nGroup {}: {}\n", group, printable(shortened_list(cell("op_names")))) +
         item("Diagnosis", trap + ". " + cell("diagnosis")) +
         item("Tiles", cell("tile_count") + " of " + cell("tile")) +
         item("Footprint", footprint_text(result.group(group).footprint, result.network->sram())) +
         traffic_text(tally, unfused, arch.clock) +
         item("Reuse", reuse_text(tally.traffic, unfused.traffic)) +
         use_text(result, diagnosis, row) + item("Why it ends", advice->seam) +
         (advice->remedies.empty() && cell("trap") != "none"
              ? item("Remedies",
                     "None on this chip: it has its best schedule, and no place to cut.")
              : remedies_text(result, advice->remedies));
}

std::string budget_text(const Table& budget) {
  const auto figure = [&](std::string_view column) { return rounded(budget.number(0, column)); };
  const double share = budget.number(0, "budget_fraction");
  return fmt::format("\nBandwidth budget at {} fps\n", budget.text(0, "fps")) +
         item("Needed",
              fmt::format("{} GB/s: {} read and {} written; {} with whole bursts",
                          figure("required_total_gb_per_s"), figure("required_read_gb_per_s"),
                          figure("required_write_gb_per_s"), figure("required_bus_gb_per_s"))) +
         item("Delivered",
              fmt::format("{} GB/s on one long read, of a peak of {}",
                          figure("ddr_sustained_gb_per_s"), figure("ddr_peak_gb_per_s"))) +
         item(
             "Verdict",
             fmt::format("{} the budget, at {} of it; {} inferences/s {} the frame rate",
                         share <= 1 ? "within" : "OVER", percent(share), figure("inferences_per_s"),
                         budget.text(0, "meets_fps") == "true" ? "meet" : "MISS"));
}

}  // namespace

std::string explanation_text(const Explanation& explanation, const std::vector<Table>& tables) {
  const Table run = single_row("summary", identity_row(explanation.result.inputs));
  const Assignment& assignment = explanation.result.plan.assignment;
  std::string text = title(run, assignment.warm, assignment.replicas) +
                     fmt::format("fusion {}, tiling {}, objective {}\n\n", run.text(0, "fusion"),
                                 run.text(0, "tiling"), run.text(0, "objective")) +
                     wrapped("", run_verdict(explanation.result));
  std::size_t row = 0;
  for (; row < explanation.groups.size() && explanation.groups[row].advice; ++row) {
    text += group_text(explanation, tables.front(), row);
  }
  if (row < explanation.groups.size()) {
    text += fmt::format("\nShown, worst first: {} of {} groups; --top or --group shows others.\n",
                        row, explanation.groups.size());
  }
  return text + budget_text(tables.back());
}

}  // namespace cimsim
