#include "arch/file/traces/request_trace.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>

#include "common/error.h"
#include "common/text.h"

namespace cimsim {
namespace {

/// The words of a line, up to a comment. No form has more than three, so a fourth is the last kept.
struct Words {
  std::array<std::string_view, 4> at;
  std::size_t count = 0;
};

Words words_of(std::string_view line) {
  const auto is_blank = [](char c) { return c == ' ' || c == '\t'; };
  Words words;
  for (const char* end = line.begin(); words.count < words.at.size();) {
    const char* start = std::find_if_not(end, line.end(), is_blank);
    if (start == line.end() || *start == '#') break;
    end = std::find_if(start, line.end(), is_blank);
    words.at[words.count++] = {start, end};
  }
  return words;
}

/// In `base`, or hexadecimal after 0x.
std::optional<std::uint64_t> number_of(std::string_view word, int base) {
  if (word.starts_with("0x") || word.starts_with("0X")) {
    word.remove_prefix(2);
    base = 16;
  }
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), value, base);
  return error == std::errc() && end == word.end() ? std::optional(value) : std::nullopt;
}

/// Whether the word means a write. Nothing if it is no operation.
std::optional<bool> writes(std::string_view word) {
  const auto among = [word](std::initializer_list<std::string_view> names) {
    return std::ranges::any_of(names, [word](std::string_view name) {
      return word.size() == name.size() &&
             absl::EqualsIgnoreCase({word.data(), word.size()}, {name.data(), name.size()});
    });
  };
  // DRAMsim3 inherits the bus commands from DRAMSim2, and takes P_LOCK_WR for a read.
  if (among({"R", "READ", "LD", "IFETCH", "P_MEM_RD", "P_FETCH", "P_LOCK_RD", "P_LOCK_WR"}))
    return false;
  if (among({"W", "WRITE", "ST", "P_MEM_WR", "BOFF"})) return true;
  return std::nullopt;
}

struct Request {
  std::uint64_t address = 0;
  bool write = false;
  std::uint64_t cycle = 0;
  std::optional<std::uint64_t> write_back;
};

std::optional<Request> request_of(std::optional<std::uint64_t> address, std::optional<bool> write) {
  if (!address || !write) return std::nullopt;
  return Request{*address, *write};
}

std::optional<Request> read_timed_line(const Words& words) {
  std::optional<Request> request = request_of(number_of(words.at[0], 16), writes(words.at[1]));
  const std::optional<std::uint64_t> cycle = number_of(words.at[2], 10);
  if (words.count != 3 || !request || !cycle) return std::nullopt;
  request->cycle = *cycle;
  return request;
}

std::optional<Request> read_memory_line(const Words& words) {
  if (words.count == 1 && words.at[0].starts_with("0x"))
    return request_of(number_of(words.at[0], 16), false);
  if (words.count != 2) return std::nullopt;
  return request_of(number_of(words.at[0], 16), writes(words.at[1]));
}

std::optional<Request> read_load_store_line(const Words& words) {
  if (words.count != 2) return std::nullopt;
  return request_of(number_of(words.at[1], 10), writes(words.at[0]));
}

std::optional<Request> read_processor_line(const Words& words) {
  if (words.count > 3 || words.at[0].starts_with("0x") || !number_of(words.at[0], 10))
    return std::nullopt;
  const std::optional<std::uint64_t> address = number_of(words.at[1], 10);
  if (words.count == 2) return request_of(address, false);
  const std::optional<std::uint64_t> write_back = number_of(words.at[2], 10);
  if (!write_back || !address) return request_of(address, writes(words.at[2]));
  return Request{.address = *address, .write_back = write_back};
}

struct TraceForm {
  std::string_view name;
  std::string_view pattern;
  std::optional<Request> (*read)(const Words&);
};

constexpr std::array<TraceForm, 4> kTraceForms{{
    {"DRAMsim3's trace", "0xADDRESS READ|WRITE CYCLE", read_timed_line},
    {"Ramulator's memory trace", "0xADDRESS R|W", read_memory_line},
    {"Ramulator's load and store trace", "LD|ST ADDRESS", read_load_store_line},
    {"Ramulator's CPU trace", "INSTRUCTIONS ADDRESS [WRITTEN_ADDRESS]", read_processor_line},
}};

/// The lines that have words.
class WordLines {
 public:
  explicit WordLines(std::string_view text) : rest_(text) {}

  std::optional<Words> next() {
    while (!rest_.empty()) {
      line_ = rest_.substr(0, rest_.find('\n'));
      rest_.remove_prefix(std::min(rest_.size(), line_.size() + 1));
      ++number_;
      if (const Words words = words_of(line_); words.count > 0) return words;
    }
    return std::nullopt;
  }
  std::string_view line() const { return line_; }
  Count number() const { return number_; }

 private:
  std::string_view rest_;
  std::string_view line_;
  Count number_ = 0;
};

class RequestReader {
 public:
  RequestReader(const TraceForm& form, const std::string& source, const DdrSpec& ddr,
                Arrivals arrivals)
      : form_(&form), source_(&source), ddr_(&ddr), arrivals_(arrivals) {}

  DdrTrace read(std::string_view text) && {
    const Count most = std::ranges::count(text, '\n') + (text.ends_with('\n') ? 0 : 1);
    if (most > kMostRequestLines) {
      throw InputError(*source_, "the trace exceeds the limit of four million lines; split it");
    }
    if (arrivals_ == Arrivals::timed && form_->read != read_timed_line) {
      throw InputError(*source_, fmt::format("{} has no times; leave --timed out", form_->name));
    }
    trace_.accesses.reserve(static_cast<std::size_t>(has_write_backs() ? 2 * most : most));
    WordLines lines(text);
    while (const std::optional<Words> words = lines.next()) add_line(*words, lines);
    add_notes();
    return std::move(trace_);
  }

 private:
  bool has_write_backs() const { return form_->read == read_processor_line; }

  void add_line(const Words& words, const WordLines& lines) {
    const auto place = [&] { return fmt::format("{}:{}", *source_, lines.number()); };
    const std::optional<Request> request = form_->read(words);
    if (!request) {
      throw InputError(place(), fmt::format("{} is not a line of {}, as the first is; write {}",
                                            excerpt(lines.line()), form_->name, form_->pattern));
    }
    has_times_ = has_times_ || request->cycle > 0;
    Seconds arrival;
    if (arrivals_ != Arrivals::at_once)
      arrival = ddr_->clock_period * static_cast<double>(request->cycle);
    if (arrival > kLatestArrival) throw InputError(place(), kArrivesTooLate);
    add_burst(request->address, request->write, arrival);
    if (request->write_back) add_burst(*request->write_back, true, arrival);
  }

  /// Both simulators ignore an address's bits above the capacity, and those within a burst.
  void add_burst(std::uint64_t address, bool write, Seconds arrival) {
    const auto capacity = static_cast<std::uint64_t>(ddr_->capacity().value());
    if (address >= capacity) ++wrapped_;
    const auto inside = static_cast<Count>(address % capacity);
    trace_.accesses.push_back(
        {write, {inside - inside % ddr_->burst.value(), ddr_->burst, 1, 0}, arrival});
  }

  void add_notes() {
    const auto note = [this](const std::string& text) {
      trace_.notes.push_back(*source_ + ": " + text);
    };
    note(fmt::format("read as {}, with one burst of {} bytes for each request", form_->name,
                     ddr_->burst.value()));
    if (has_times_ && arrivals_ == Arrivals::at_once) note(kTimesIgnored);
    if (has_write_backs())
      note("there is no processor and no cache, so the instructions between requests take no time");
    if (wrapped_ > 0) {
      note(fmt::format("{} of the addresses lie past the DDR's {} bytes, and wrap around", wrapped_,
                       ddr_->capacity().value()));
    }
  }

  const TraceForm* form_;
  const std::string* source_;
  const DdrSpec* ddr_;
  Arrivals arrivals_;
  DdrTrace trace_;
  Count wrapped_ = 0;
  bool has_times_ = false;
};

/// Nothing if the first line is in none of the forms.
std::optional<DdrTrace> read_request_trace(std::string_view text, const std::string& source,
                                           const DdrSpec& ddr, Arrivals arrivals) {
  const std::optional<Words> first = WordLines(text).next();
  if (!first) return std::nullopt;
  for (const TraceForm& form : kTraceForms) {
    if (form.read(*first)) return RequestReader(form, source, ddr, arrivals).read(text);
  }
  if (first->count == 2 && writes(first->at[0]) && first->at[1].find(',') != std::string::npos) {
    throw InputError(source,
                     "this is Ramulator's trace of address vectors, which fit only the device that "
                     "they were made for; write byte addresses, as in LD 0x1000");
  }
  return std::nullopt;
}

}  // namespace

DdrTrace read_any_trace(std::string text, const std::string& source, const DdrSpec& ddr,
                        Arrivals arrivals) {
  if (auto trace = read_request_trace(text, source, ddr, arrivals)) return std::move(*trace);
  return read_ddr_trace(CsvReader(std::move(text), source), source, ddr, arrivals);
}

}  // namespace cimsim
