// Highway compiles this file once for each instruction set, so it is no part of its folder's unit.

#include "sim/accuracy/macro/vector_sums.h"

#include <algorithm>
#include <array>
#include <bit>

// A block has eight columns, so wider vectors gain nothing, and those of unknown width cannot be
// kept in an array.
#undef HWY_DISABLED_TARGETS
#define HWY_DISABLED_TARGETS \
  (HWY_AVX3 | HWY_AVX3_DL | HWY_SSSE3 | HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV)

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "sim/accuracy/macro/vector_sums.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace cimsim::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

template <class Real>
using Tag = hn::CappedTag<Real, kBlockColumns>;
template <class Real>
constexpr auto kLanes = static_cast<Count>(hn::MaxLanes(Tag<Real>()));

/// Keeps `kVectors` vectors of sums in registers while it goes through a list.
template <class Real, Count kVectors>
void sum_columns(const Real* cells, Count width, const Drives& drives, Real* sums) {
  const Tag<Real> tag;
  for (std::size_t list = 0; list < drives.list_count(); ++list, sums += width) {
    std::array<hn::Vec<Tag<Real>>, kVectors> totals;
#pragma GCC unroll 8
    for (Count i = 0; i < kVectors; ++i) totals[i] = hn::Zero(tag);
    for (const Drive& drive : drives.list(list)) {
      const auto level = hn::Set(tag, drive.level);
      const Real* row = cells + drive.row * width;
#pragma GCC unroll 8
      for (Count i = 0; i < kVectors; ++i)
        totals[i] = hn::Add(totals[i], hn::Mul(level, hn::LoadU(tag, row + i * kLanes<Real>)));
    }
#pragma GCC unroll 8
    for (Count i = 0; i < kVectors; ++i) hn::StoreU(totals[i], tag, sums + i * kLanes<Real>);
  }
}

template <class Real, Count kVectors = 8>
void sum_from(Count column, const ColumnPanel<Real>& panel, const Drives& drives, Real* sums) {
  for (; column + kVectors * kLanes<Real> <= panel.width; column += kVectors * kLanes<Real>)
    sum_columns<Real, kVectors>(panel.values.data() + column, panel.width, drives, sums + column);
  if constexpr (kVectors > 1) sum_from<Real, kVectors / 2>(column, panel, drives, sums);
}

using ByteTag = hn::CappedTag<std::int8_t, kByteBlockColumns>;
constexpr auto kByteLanes = static_cast<Count>(hn::MaxLanes(ByteTag()));

/// Sums a list in bytes, and adds those to `sums` if `kAdds`.
template <Count kVectors, bool kAdds>
HWY_INLINE void sum_byte_list(const std::int8_t* cells, Count width, std::span<const Drive> list,
                              std::int16_t* sums) {
  const ByteTag tag;
  std::array<hn::Vec<ByteTag>, kVectors> totals;
#pragma GCC unroll 8
  for (Count i = 0; i < kVectors; ++i) totals[i] = hn::Zero(tag);
  for (const Drive& drive : list) {
    const std::int8_t* row = cells + drive.row * width;
#pragma GCC unroll 8
    for (Count i = 0; i < kVectors; ++i)
      totals[i] = hn::Add(totals[i], hn::LoadU(tag, row + i * kByteLanes));
  }
  std::array<std::int8_t, kVectors * kByteLanes> bytes;
#pragma GCC unroll 8
  for (Count i = 0; i < kVectors; ++i) hn::StoreU(totals[i], tag, &bytes[i * kByteLanes]);
  const hn::CappedTag<std::int16_t, kByteBlockColumns / 2> wide;
#pragma GCC unroll 16
  for (std::size_t at = 0; at < bytes.size(); at += hn::MaxLanes(wide)) {
    const auto part =
        hn::PromoteTo(wide, hn::LoadU(hn::Rebind<std::int8_t, decltype(wide)>(), &bytes[at]));
    hn::StoreU(kAdds ? hn::Add(part, hn::LoadU(wide, sums + at)) : part, wide, sums + at);
  }
}

/// A byte holds the sum of `at_once` cells.
template <Count kVectors = 8>
void sum_bytes_from(Count column, const ColumnPanel<std::int8_t>& panel, std::size_t at_once,
                    const Drives& drives, std::int16_t* sums) {
  for (; column + kVectors * kByteLanes <= panel.width; column += kVectors * kByteLanes) {
    const std::int8_t* cells = panel.values.data() + column;
    std::int16_t* own = sums + column;
    for (std::size_t index = 0; index < drives.list_count(); ++index, own += panel.width) {
      const std::span<const Drive> list = drives.list(index);
      sum_byte_list<kVectors, false>(cells, panel.width, list.first(std::min(at_once, list.size())),
                                     own);
      for (std::size_t done = at_once; done < list.size(); done += at_once)
        sum_byte_list<kVectors, true>(
            cells, panel.width, list.subspan(done, std::min(at_once, list.size() - done)), own);
    }
  }
  if constexpr (kVectors > 1) sum_bytes_from<kVectors / 2>(column, panel, at_once, drives, sums);
}

template <class Real>
void add_draws(std::span<const Real* const> draws, Count width, const Real* variances, Real* sums) {
  const Tag<Real> tag;
  for (const Real* own : draws) {
    for (Count column = 0; column < width; column += kLanes<Real>) {
      const auto noise =
          hn::Mul(hn::Sqrt(hn::LoadU(tag, variances + column)), hn::LoadU(tag, own + column));
      hn::StoreU(hn::Add(hn::LoadU(tag, sums + column), noise), tag, sums + column);
    }
    variances += width;
    sums += width;
  }
}

template <class Sum>
using RealFor = std::conditional_t<std::is_integral_v<Sum>, float, Sum>;

template <class Sum>
HWY_INLINE auto load_sums(const Sum* sums) {
  const Tag<RealFor<Sum>> tag;
  if constexpr (std::is_integral_v<Sum>) {
    const hn::Rebind<std::int32_t, Tag<float>> whole;
    return hn::ConvertTo(tag, hn::PromoteTo(whole, hn::LoadU(hn::Rebind<Sum, Tag<float>>(), sums)));
  } else {
    return hn::LoadU(tag, sums);
  }
}

/// Takes the lanes of one vector of `Element`s.
template <class Element>
HWY_INLINE void add_to_totals(hn::Vec<Tag<Element>> vector, double place, double* totals) {
  std::array<Element, kLanes<Element>> lanes;
  hn::StoreU(vector, Tag<Element>(), lanes.data());
  const Tag<double> tag;
#pragma GCC unroll 8
  for (Count lane = 0; lane < kLanes<Element>; lane += kLanes<double>) {
    const auto part = hn::LoadU(hn::Rebind<Element, Tag<double>>(), &lanes[lane]);
    auto wide = hn::Zero(tag);
    if constexpr (std::is_same_v<Element, double>) {
      wide = part;
    } else if constexpr (std::is_same_v<Element, float>) {
      wide = hn::PromoteTo(tag, part);
    } else {
      wide = hn::PromoteTo(tag, hn::PromoteTo(hn::Rebind<std::int32_t, Tag<double>>(), part));
    }
    hn::StoreU(hn::Add(hn::LoadU(tag, totals + lane), hn::Mul(wide, hn::Set(tag, place))), tag,
               totals + lane);
  }
}

/// One for each bit of the widest input.
constexpr std::size_t kMostSteps = 32;

enum class Scaling { no_adc, none, multiply, divide };

/// Returns how many sums clipped.
template <class Sum, Scaling kScaling>
Count convert_columns(const BlockReadout& block, const Sum* sums, double* totals) {
  using Real = RealFor<Sum>;
  const Tag<Real> tag;
  const auto all = [&](double value) HWY_ATTR { return hn::Set(tag, static_cast<Real>(value)); };
  const auto codes = all(block.adc.codes);
  const auto factor = all(block.adc.codes / block.adc.span);
  const auto span = all(block.adc.span);
  const auto lowest = all(block.adc.lowest);
  const auto highest = all(block.adc.highest);
  std::array<Real, kMostSteps> places{};
  std::ranges::copy(block.step_places, places.begin());
  const std::size_t steps = block.step_places.size();
  const Count stride = block.sums_stride;
  const hn::RebindToSigned<Tag<Real>> counter;
  auto unclipped = hn::Zero(counter);
  for (Count vector = 0; vector < block.vectors; ++vector, totals += block.totals_stride) {
    auto total = hn::Zero(tag);
    for (std::size_t step = 0; step < steps; ++step, sums += stride) {
      auto code = load_sums(sums);
      if constexpr (kScaling == Scaling::divide) code = hn::Div(hn::Mul(code, codes), span);
      if constexpr (kScaling == Scaling::multiply) code = hn::Mul(code, factor);
      if constexpr (kScaling != Scaling::no_adc) {
        const auto rounded = hn::Round(code);
        code = hn::Min(hn::Max(rounded, lowest), highest);
        unclipped =
            hn::Sub(unclipped, hn::BitCast(counter, hn::VecFromMask(tag, hn::Eq(code, rounded))));
      }
      total = hn::Add(total, hn::Mul(code, hn::Set(tag, places[step])));
    }
    add_to_totals<Real>(total, block.place, totals);
  }
  if constexpr (kScaling == Scaling::no_adc) return 0;
  return block.vectors * static_cast<Count>(steps) * kLanes<Real> -
         hn::GetLane(hn::SumOfLanes(counter, unclipped));
}

/// The same in 16-bit integers, for an ADC that has a fixed factor.
template <bool kScales>
Count convert_in_fixed_point(const BlockReadout& block, const std::int16_t* sums, double* totals) {
  const Tag<std::int16_t> tag;
  const auto all = [&](double value) HWY_ATTR {
    return hn::Set(tag,
                   static_cast<std::int16_t>(std::clamp<double>(value, -INT16_MAX, INT16_MAX)));
  };
  const auto factor = all(*block.adc.fixed_factor);
  const auto lowest = all(block.adc.lowest);
  const auto highest = all(block.adc.highest);
  std::array<hn::Vec<Tag<std::int16_t>>, kMostSteps> places;
  const std::size_t steps = block.step_places.size();
  for (std::size_t step = 0; step < steps; ++step) places[step] = all(block.step_places[step]);
  const Count stride = block.sums_stride;
  auto unclipped = hn::Zero(tag);
  for (Count vector = 0; vector < block.vectors; ++vector, totals += block.totals_stride) {
    auto total = hn::Zero(tag);
    for (std::size_t step = 0; step < steps; ++step, sums += stride) {
      auto rounded = hn::LoadU(tag, sums);
      if constexpr (kScales) rounded = hn::MulFixedPoint15(rounded, factor);
      const auto code = hn::Min(hn::Max(rounded, lowest), highest);
      unclipped = hn::Sub(unclipped, hn::VecFromMask(tag, hn::Eq(code, rounded)));
      total = hn::Add(total, hn::Mul(code, places[step]));
    }
    add_to_totals<std::int16_t>(total, block.place, totals);
  }
  return block.vectors * static_cast<Count>(steps) * kLanes<std::int16_t> -
         hn::GetLane(hn::SumOfLanes(tag, unclipped));
}

template <class Sum>
Count convert(const BlockReadout& block, const Sum* sums, double* totals) {
  // A whole sum can lie halfway between two codes only where the span is even, and an inexact
  // factor would then round it the wrong way.
  const auto span = static_cast<std::uint64_t>(block.adc.span);
  auto* columns = span % 2 == 0 && !std::has_single_bit(span)
                      ? convert_columns<Sum, Scaling::divide>
                      : convert_columns<Sum, Scaling::multiply>;
  if (block.adc.codes == block.adc.span) columns = convert_columns<Sum, Scaling::none>;
  if (block.adc.highest == 0) columns = convert_columns<Sum, Scaling::no_adc>;
  Count clipped = 0;
  for (Count column = 0; column < kBlockColumns; column += kLanes<RealFor<Sum>>)
    clipped += columns(block, sums + column, totals + column);
  return clipped;
}

// Highway dispatches only to plain functions.
void sum_floats(const ColumnPanel<float>& panel, const Drives& drives, float* sums) {
  sum_from(0, panel, drives, sums);
}
void sum_doubles(const ColumnPanel<double>& panel, const Drives& drives, double* sums) {
  sum_from(0, panel, drives, sums);
}
void sum_bytes(const ColumnPanel<std::int8_t>& panel, std::size_t at_once, const Drives& drives,
               std::int16_t* sums) {
  sum_bytes_from(0, panel, at_once, drives, sums);
}
Count convert_shorts(const BlockReadout& block, const std::int16_t* sums, double* totals) {
  if (!block.adc.fixed_factor) return convert(block, sums, totals);
  auto* columns = block.adc.fixed_factor == kFixedOne ? convert_in_fixed_point<false>
                                                      : convert_in_fixed_point<true>;
  Count clipped = 0;
  for (Count column = 0; column < kBlockColumns; column += kLanes<std::int16_t>)
    clipped += columns(block, sums + column, totals + column);
  return clipped;
}
void disturb_floats(std::span<const float* const> draws, Count width, const float* variances,
                    float* sums) {
  add_draws(draws, width, variances, sums);
}
void disturb_doubles(std::span<const double* const> draws, Count width, const double* variances,
                     double* sums) {
  add_draws(draws, width, variances, sums);
}
Count convert_floats(const BlockReadout& block, const float* sums, double* totals) {
  return convert(block, sums, totals);
}
Count convert_doubles(const BlockReadout& block, const double* sums, double* totals) {
  return convert(block, sums, totals);
}

}  // namespace cimsim::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace cimsim {

HWY_EXPORT(sum_floats);
HWY_EXPORT(sum_doubles);
HWY_EXPORT(sum_bytes);
HWY_EXPORT(convert_shorts);
HWY_EXPORT(disturb_floats);
HWY_EXPORT(disturb_doubles);
HWY_EXPORT(convert_floats);
HWY_EXPORT(convert_doubles);

void sum_rows(const ColumnPanel<float>& panel, const Drives& drives, float* sums) {
  HWY_DYNAMIC_DISPATCH(sum_floats)(panel, drives, sums);
}

void sum_rows(const ColumnPanel<double>& panel, const Drives& drives, double* sums) {
  HWY_DYNAMIC_DISPATCH(sum_doubles)(panel, drives, sums);
}

void sum_rows(const ColumnPanel<std::int8_t>& panel, Count largest, const Drives& drives,
              std::int16_t* sums) {
  HWY_DYNAMIC_DISPATCH(sum_bytes)(panel, to_index(INT8_MAX / largest), drives, sums);
}

Count convert_block(const BlockReadout& block, const std::int16_t* sums, double* totals) {
  return HWY_DYNAMIC_DISPATCH(convert_shorts)(block, sums, totals);
}

void add_noise(std::span<const float* const> draws, Count width, const float* variances,
               float* sums) {
  HWY_DYNAMIC_DISPATCH(disturb_floats)(draws, width, variances, sums);
}

void add_noise(std::span<const double* const> draws, Count width, const double* variances,
               double* sums) {
  HWY_DYNAMIC_DISPATCH(disturb_doubles)(draws, width, variances, sums);
}

Count convert_block(const BlockReadout& block, const float* sums, double* totals) {
  return HWY_DYNAMIC_DISPATCH(convert_floats)(block, sums, totals);
}

Count convert_block(const BlockReadout& block, const double* sums, double* totals) {
  return HWY_DYNAMIC_DISPATCH(convert_doubles)(block, sums, totals);
}

}  // namespace cimsim
#endif
