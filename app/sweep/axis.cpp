#include "app/sweep/axis.h"

#include <fmt/core.h>
#include <glob.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "arch/file/amount.h"
#include "common/arithmetic.h"
#include "common/text.h"

namespace cimsim {
namespace {

struct Amount {
  double number;
  std::string unit;
};

std::optional<Amount> amount_of(std::string_view text) {
  text = trim(text);
  constexpr std::size_t kLongestNumber = 64;
  for (std::size_t length = std::min(text.size(), kLongestNumber); length > 0; --length) {
    if (const auto number = parse_real(text.substr(0, length))) {
      return Amount{*number, std::string(trim(text.substr(length)))};
    }
  }
  return std::nullopt;
}

std::vector<std::string> matching_files(const std::string& pattern) {
  glob_t found{};
  std::vector<std::string> files;
  if (glob(pattern.c_str(), 0, nullptr, &found) == 0) {
    for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) files.emplace_back(path);
  }
  globfree(&found);
  return files;
}

std::string glob_literal(const std::string& text) {
  std::string escaped;
  for (const char c : text) {
    if (std::string_view("*?[\\").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
  }
  return escaped;
}

/// The name of an array may follow that of its archive, after a colon.
bool is_file(const std::string& path) {
  std::error_code error;
  return std::filesystem::is_regular_file(path, error) ||
         std::filesystem::is_regular_file(path.substr(0, path.rfind(':')), error);
}

}  // namespace

Axis::Axis(SweepKey key, const std::vector<std::string>& items, std::string place,
           const std::filesystem::path& folder)
    : Axis(std::move(key), std::move(place)) {
  for (const std::string& item : items) {
    const std::string text(trim(item));
    if (text.empty()) throw InputError(place_, key_.name() + " has an empty value; remove it");
    if (key_.names_files()) {
      add_files(text, folder);
    } else {
      add(text.find("..") == std::string::npos ? Item{text} : range(text));
    }
  }
  if (size_ == 0) throw InputError(place_, key_.name() + " has no values; list some");
}

Axis Axis::fixed(SweepKey key, const std::string& value, std::string place,
                 const std::filesystem::path& folder) {
  Axis axis(std::move(key), std::move(place));
  axis.add(
      {axis.key_.names_files() && is_file(folder / value) ? (folder / value).string() : value});
  return axis;
}

void Axis::add(Item item) {
  item.first_index = size_;
  size_ = checked_add(size_, item.count);
  items_.push_back(std::move(item));
}

void Axis::add_files(const std::string& name, const std::filesystem::path& folder) {
  if (is_file(folder / name)) {
    add({folder / name});
  } else if (name.find_first_of("*?[") == std::string::npos) {
    add({name});
  } else {
    const auto files = matching_files(std::filesystem::path(glob_literal(folder)) / name);
    if (files.empty()) throw InputError(place_, excerpt(name) + " matches no file");
    for (const std::string& file : files) add({file});
  }
}

Axis::Item Axis::range(const std::string& text) const {
  const auto fail = [&](std::string_view problem) {
    return InputError(place_,
                      fmt::format("the range {} of {} {}", excerpt(text), key_.name(), problem));
  };
  const std::size_t dots = text.find("..");
  const std::string first = text.substr(0, dots);
  const std::vector<std::string> rest = split(text.substr(dots + 2), ':');
  std::string step(rest.size() == 2 ? trim(rest[1]) : "1");
  const bool geometric = step.starts_with('x');
  if (geometric) step.erase(0, 1);
  const auto start = amount_of(first);
  const auto end = amount_of(rest[0]);
  const auto stride = amount_of(step);
  if (rest.size() > 2 || rest[0].starts_with('.') || !start || !end || !stride ||
      stride->unit.empty() != (geometric || start->unit.empty())) {
    throw fail("must look like 1..8, 0.6V..1V:0.1V or 64KiB..4MiB:x2");
  }
  const auto in_first_unit = [&](const Amount& amount) {
    if (amount.unit == start->unit) return amount.number;
    if (const auto number = convert_unit(amount.number, amount.unit, start->unit)) return *number;
    throw fail("mixes units that do not convert; write them all alike");
  };
  Item item{.text = start->unit,
            .is_range = true,
            .geometric = geometric,
            .first = start->number,
            .step = geometric ? stride->number : in_first_unit(*stride)};
  const double last = in_first_unit(*end);
  const double steps = geometric ? std::log(last / item.first) / std::log(item.step)
                                 : (last - item.first) / item.step;
  if (!std::isfinite(steps) || steps < 0 || item.step == 0) throw fail("never reaches its end");
  if (steps > 1e15) throw fail("is far past the limit of ten million points");
  item.count = static_cast<Count>(steps + 1e-9) + 1;
  return item;
}

std::string Axis::value(Count index) const {
  const Item& item = *std::prev(std::ranges::upper_bound(items_, index, {}, &Item::first_index));
  if (!item.is_range) return item.text;
  const auto steps = static_cast<double>(index - item.first_index);
  const double number =
      item.geometric ? item.first * std::pow(item.step, steps) : item.first + item.step * steps;
  // Fifteen digits drop the error of adding tenths, and keep a byte in a range of MiB.
  return fmt::format("{:.15g}{}", number, item.text);
}

}  // namespace cimsim
