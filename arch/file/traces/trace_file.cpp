#include "arch/file/traces/trace_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

/// The last three are what `--dram-trace` adds.
constexpr std::array<std::string_view, 8> kColumns{
    "op", "address", "run_bytes", "runs", "stride_bytes", "time_ns", "cause", "tensor"};
enum Column : std::size_t { kOp, kAddress, kRunBytes, kRuns, kStride, kTime };
constexpr std::size_t kRequiredColumns = kTime;
constexpr std::string_view kHeader = "op,address,run_bytes,runs,stride_bytes";

class TraceReader {
 public:
  TraceReader(CsvReader& csv, const CsvRow& header, const DdrSpec& ddr, Arrivals arrivals)
      : csv_(&csv),
        ddr_(&ddr),
        is_timed_(arrivals != Arrivals::at_once),
        width_(header.cells.size()) {
    for (std::size_t position = 0; position < width_; ++position) name_column(header, position);
    for (std::size_t column = 0; column < kRequiredColumns; ++column) {
      if (!positions_[column]) fail(header, missing_column(kColumns[column]));
    }
    if (arrivals == Arrivals::timed && !positions_[kTime])
      fail(header, "--timed needs the column time_ns; add it, or leave --timed out");
  }

  bool ignores_times() const { return !is_timed_ && positions_[kTime]; }
  const std::vector<std::string>& unknown_columns() const { return unknown_; }

  DdrAccess read(const CsvRow& row) {
    if (row.cells.size() > width_) {
      fail(row, fmt::format("the row has {} cells but the header has {}; remove the extra ones, "
                            "and any separators within numbers",
                            row.cells.size(), width_));
    }
    const DdrAccess access{is_write(row),
                           {number(row, kAddress, 0), Bytes(number(row, kRunBytes, 1)),
                            number(row, kRuns, 1), number(row, kStride, 0)},
                           is_timed_ && positions_[kTime] ? arrival(row) : Seconds()};
    check_size(row, access.runs);
    return access;
  }

 private:
  [[noreturn]] void fail(const CsvRow& row, const std::string& problem) const {
    throw InputError(csv_->place(row), problem);
  }

  void name_column(const CsvRow& header, std::size_t position) {
    std::string name = lower_case(header.cells[position]);
    std::ranges::replace(name, ' ', '_');
    const auto* const found = std::ranges::find(kColumns, name);
    if (found == kColumns.end()) {
      unknown_.push_back(header.cells[position]);
      return;
    }
    auto& known = positions_[static_cast<std::size_t>(found - kColumns.begin())];
    if (known) fail(header, fmt::format("the column {} appears twice; remove one", name));
    known = position;
  }

  std::string missing_column(std::string_view column) const {
    const auto slip = nearest_name(column, {unknown_.begin(), unknown_.end()});
    return fmt::format(
        "the column {} is missing; {}", column,
        slip ? fmt::format("is it {}?", excerpt(*slip))
             : fmt::format(
                   "the first line must be the header {}, or a request of DRAMsim3 or Ramulator",
                   kHeader));
  }

  bool is_write(const CsvRow& row) const {
    const std::string_view cell = row.cell(*positions_[kOp]);
    const std::string op = lower_case(cell);
    if (op == "r" || op == "read") return false;
    if (op == "w" || op == "write") return true;
    fail(row, fmt::format("op is {}; use R or W", excerpt(cell)));
  }

  Count number(const CsvRow& row, Column column, Count least) const {
    const std::string_view cell = row.cell(*positions_[column]);
    const std::optional<Count> value = parse_integer(cell);
    // 1.000 may be a thousand, and 1.67772E+07 has lost its last digits.
    const bool in_doubt = cell.find('.') != std::string_view::npos && !cell.ends_with(".0");
    if (value && *value >= least && !in_doubt) return *value;
    fail(row, fmt::format("{} is {}; use a whole number in plain digits, at least {}",
                          kColumns[column], cell.empty() ? "missing" : excerpt(cell), least));
  }

  Seconds arrival(const CsvRow& row) const {
    const std::string_view cell = row.cell(*positions_[kTime]);
    const std::optional<double> nanoseconds = parse_real(cell);
    // Semicolons go with a decimal comma, and then 50.000 is fifty thousand.
    const bool in_doubt =
        csv_->separator() == ';' && cell.size() > 4 && cell[cell.size() - 4] == '.';
    if (!nanoseconds || *nanoseconds < 0 || in_doubt) {
      fail(row, fmt::format("time_ns is {}; use plain digits with a decimal point, at least 0, and "
                            "commas between the cells",
                            cell.empty() ? "missing" : excerpt(cell)));
    }
    const Seconds time(*nanoseconds * 1e-9);
    if (time > kLatestArrival) fail(row, kArrivesTooLate);
    return time;
  }

  void check_size(const CsvRow& row, const StridedRuns& runs) {
    const Count room = ddr_->capacity().value() - runs.address;
    if (runs.run.value() > room ||
        (runs.stride > 0 && runs.runs - 1 > (room - runs.run.value()) / runs.stride)) {
      fail(row, fmt::format("the transfer from address {} reaches past the DDR's {} bytes; use "
                            "lower addresses or a larger DDR",
                            runs.address, ddr_->capacity().value()));
    }
    const Count bursts_in_run = (runs.run.value() - 1) / ddr_->burst.value() + 1;
    if (runs.runs > (kMostTraceBursts - bursts_) / bursts_in_run) {
      fail(row, fmt::format("the trace has more than {} bursts, which is the limit; shorten it",
                            kMostTraceBursts));
    }
    bursts_ += runs.runs * bursts_in_run;
  }

  CsvReader* csv_;
  const DdrSpec* ddr_;
  bool is_timed_;
  std::size_t width_;
  std::array<std::optional<std::size_t>, kColumns.size()> positions_;
  std::vector<std::string> unknown_;
  Count bursts_ = 0;
};

std::optional<CsvRow> next_without_comments(CsvReader& csv) {
  std::optional<CsvRow> row = csv.next();
  while (row && (row->cell(0) == "#" || row->cell(0).starts_with("# "))) row = csv.next();
  return row;
}

}  // namespace

DdrTrace read_ddr_trace(CsvReader csv, const std::string& source, const DdrSpec& ddr,
                        Arrivals arrivals) {
  DdrTrace trace;
  if (const auto header = next_without_comments(csv)) {
    TraceReader reader(csv, *header, ddr, arrivals);
    while (const auto row = next_without_comments(csv)) trace.accesses.push_back(reader.read(*row));
    if (reader.ignores_times()) trace.notes.push_back(source + ": " + kTimesIgnored);
    for (const std::string& column : reader.unknown_columns()) {
      trace.notes.push_back(fmt::format("{}: the column {} is not used", source, excerpt(column)));
    }
  }
  if (trace.accesses.empty()) {
    throw InputError(source, fmt::format("the trace has no transfers; write the line {} and then "
                                         "one like R,0,4096,1,0 for each",
                                         kHeader));
  }
  return trace;
}

}  // namespace cimsim
