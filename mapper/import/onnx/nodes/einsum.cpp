// Einsum, as sums, transposes and batched matrix products.

#include <algorithm>

#include "common/text.h"
#include "mapper/import/onnx/nodes/translators.h"

namespace cimsim::onnx_import {
namespace {

/// A tensor with a letter for each axis. Digits stand for the axes of an ellipsis.
struct Term {
  Value* value = nullptr;
  std::string letters;
};

bool has(const std::string& letters, char letter) {
  return letters.find(letter) != std::string::npos;
}

std::string common(std::string letters, const std::string& others) {
  std::erase_if(letters, [&](char letter) { return !has(others, letter); });
  return letters;
}

std::string without(std::string letters, const std::string& others) {
  std::erase_if(letters, [&](char letter) { return has(others, letter); });
  return letters;
}

std::string with_ellipsis(std::string letters, Count axes) {
  const std::string digits = "76543210";
  const std::size_t dots = letters.find("...");
  if (dots == std::string::npos || axes < 0 || axes > std::ssize(digits)) return letters;
  return letters.replace(dots, 3, digits.substr(digits.size() - axes));
}

Axes axes_of(const Term& term, const std::string& letters) {
  Axes axes;
  for (const char letter : letters) {
    if (!has(term.letters, letter)) throw InputError("its result has an axis that no input has");
    axes.push_back(static_cast<Count>(term.letters.find(letter)));
  }
  return axes;
}

Dims extents_of(const Term& term, const std::string& letters) {
  return permuted(term.value->dims, axes_of(term, letters));
}

Term summed_except(Draft& draft, const Term& term, const std::string& kept) {
  return {
      reduce(draft, "reduce_sum", term.value, axes_of(term, without(term.letters, kept)), false),
      common(term.letters, kept)};
}

Value* as_matrices(Draft& draft, const Term& term, const std::string& batch,
                   const std::string& rows, const std::string& columns) {
  return reshape(draft, transpose(draft, term.value, axes_of(term, batch + rows + columns)),
                 joined(extents_of(term, batch), {element_count(extents_of(term, rows)),
                                                  element_count(extents_of(term, columns))}));
}

Term contracted(Draft& draft, Term a, Term b, const std::string& kept) {
  if (a.value->is_constant() && !b.value->is_constant()) std::swap(a, b);
  a = summed_except(draft, a, kept + b.letters);
  b = summed_except(draft, b, kept + a.letters);
  const std::string shared = common(a.letters, b.letters);
  const std::string batch = common(shared, kept);
  const std::string summed = without(shared, kept);
  const std::string rows = without(a.letters, shared);
  const std::string columns = without(b.letters, shared);
  Value* left = as_matrices(draft, a, batch, rows, summed);
  Value* right = as_matrices(draft, b, batch, summed, columns);
  Value* product = summed.empty() ? multiply(draft, left, right) : matmul(draft, left, right);
  const Dims dims = joined(joined(part(product->dims, 0, std::ssize(batch)), extents_of(a, rows)),
                           extents_of(b, columns));
  return {reshape(draft, product, dims), batch + rows + columns};
}

std::vector<Term> read_terms(const Call& call, const std::string& left_side) {
  std::vector<Term> terms;
  for (const std::string& written : cimsim::split(left_side, ',')) {
    Value* value = call.input(std::ssize(terms));
    const std::string letters = with_ellipsis(written, value->rank() + 3 - std::ssize(written));
    if (std::ssize(letters) != value->rank()) {
      throw InputError(excerpt(written) + " does not fit an input of " + describe(value->dims));
    }
    if (std::ranges::any_of(letters, [&](char c) { return std::ranges::count(letters, c) > 1; })) {
      throw InputError("the diagonal " + excerpt(written) + " is not supported");
    }
    terms.push_back({value, letters});
  }
  if (terms.empty() || std::ssize(terms) != call.input_count()) {
    throw InputError("its equation needs one term for each input");
  }
  return terms;
}

std::string result_letters(const std::vector<Term>& terms, const std::string& equation) {
  std::string all;
  for (const Term& term : terms) all += term.letters;
  const std::string ellipsis = common("76543210", all);
  if (const std::size_t arrow = equation.find("->"); arrow != std::string::npos) {
    return with_ellipsis(equation.substr(arrow + 2), std::ssize(ellipsis));
  }
  std::string single = without(all, ellipsis);
  std::erase_if(single, [&](char letter) { return std::ranges::count(all, letter) > 1; });
  std::ranges::sort(single);
  return ellipsis + single;
}

Value* einsum(const Call& call) {
  Draft& draft = call.draft();
  const std::vector<std::string>& texts = call.get("equation").texts;
  std::string equation = texts.empty() ? "" : texts[0];
  std::erase(equation, ' ');
  const std::vector<Term> terms = read_terms(call, equation.substr(0, equation.find("->")));
  const std::string wanted = result_letters(terms, equation);
  Term result = terms[0];
  for (std::size_t next = 1; next < terms.size(); ++next) {
    std::string kept = wanted;
    for (std::size_t later = next + 1; later < terms.size(); ++later) kept += terms[later].letters;
    result = contracted(draft, result, terms[next], kept);
  }
  result = summed_except(draft, result, wanted);
  return transpose(draft, result.value, axes_of(result, wanted));
}

}  // namespace

Translators einsum_translators() { return {{"Einsum", {einsum}}}; }

}  // namespace cimsim::onnx_import
