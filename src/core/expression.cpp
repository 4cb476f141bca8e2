#include "core/expression.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "core/error.hpp"
#include "core/text.hpp"

namespace cloudsieve {
namespace {

using enum Operation;

struct Infix {
  std::string_view symbol;
  int level;  ///< A higher one binds more tightly.
  Operation operation;
};
constexpr int comparison_level = 2;
constexpr int sign_level = 5;
/// Each symbol comes before any that it starts with.
constexpr std::array<Infix, 13> infixes{{{"||", 0, either},
                                         {"&&", 1, both},
                                         {"<=", 2, less_or_equal},
                                         {">=", 2, greater_or_equal},
                                         {"==", 2, equal},
                                         {"!=", 2, unequal},
                                         {"<", 2, less},
                                         {">", 2, greater},
                                         {"+", 3, add},
                                         {"-", 3, subtract},
                                         {"*", 4, multiply},
                                         {"/", 4, divide},
                                         {"%", 4, modulo}}};

struct Function {
  std::string_view name;
  Operation operation;
  bool takes_more = false;  ///< Further values are folded in from the left.
};
constexpr std::array<Function, 11> functions{{{"abs", abs},
                                              {"atan2", atan2},
                                              {"floor", floor},
                                              {"hypot", hypot, true},
                                              {"if", choose},
                                              {"isnan", isnan},
                                              {"log", log},
                                              {"max", max, true},
                                              {"min", min, true},
                                              {"round", round},
                                              {"sqrt", sqrt}}};

bool is_in_name(unsigned char letter) {
  return std::isalnum(letter) != 0 || letter == '_' || letter == '.' || letter > 127;
}

class Parser {
 public:
  explicit Parser(std::string_view text) : text_(text) {}

  std::vector<Term> parse() {
    operand_chain(0);
    if (accept("=")) fail("write == to compare", at_ - 1);
    if (at_ < text_.size()) fail("expected an operator such as <, && or ||", at_);
    return std::move(terms_);
  }

 private:
  [[noreturn]] void fail(std::string_view problem, std::size_t place) const {
    throw UsageError("{}", point_at(text_, place, problem));
  }

  bool accept(std::string_view symbol) {
    at_ = std::min(text_.find_first_not_of(" \t\r\n", at_), text_.size());
    if (!text_.substr(at_).starts_with(symbol)) return false;
    at_ += symbol.size();
    return true;
  }
  void expect(std::string_view symbol) {
    if (!accept(symbol)) fail(fmt::format(R"(expected "{}")", symbol), at_);
  }

  void emit(Term term) {
    waiting_ += 1 - operands_of(term.operation);
    check_depth(waiting_);
    terms_.push_back(std::move(term));
  }
  void check_depth(std::size_t depth) const {
    if (depth > max_expression_depth) fail(fmt::format("nested more than {} deep", max_expression_depth), at_);
  }

  void operand_chain(int level) {
    if (level == sign_level) {
      check_depth(++nesting_);
      operand();
      --nesting_;
      return;
    }
    operand_chain(level + 1);
    for (int count = 0;; ++count) {
      const auto* infix =
          std::ranges::find_if(infixes, [&](const Infix& one) { return one.level == level && accept(one.symbol); });
      if (infix == infixes.end()) return;
      if (level == comparison_level && count > 0) {
        fail("comparisons do not chain; write a < b && b < c", at_ - infix->symbol.size());
      }
      operand_chain(level + 1);
      emit({infix->operation});
    }
  }

  void operand() {
    if (accept("(")) {
      operand_chain(0);
      expect(")");
    } else if (accept("!")) {
      operand_chain(sign_level);
      emit({invert});
    } else if (accept("+")) {
      operand_chain(sign_level);
    } else if (accept("-")) {
      operand_chain(sign_level);
      // A negative number stays one term, so that comparing a field with it is exact.
      if (terms_.back().operation == number) {
        terms_.back().number *= -1;
      } else {
        emit({negate});
      }
    } else if (accept("\"") || accept("'")) {
      const std::size_t end = text_.find(text_[at_ - 1], at_);
      if (end == std::string_view::npos) fail("this quote is not closed", at_ - 1);
      emit({.operation = field, .field = std::string(text_.substr(at_, end - at_)), .place = at_});
      at_ = end + 1;
    } else {
      word();
    }
  }

  void word() {
    const std::size_t start = at_;
    const bool is_number =
        at_ < text_.size() && (std::isdigit(static_cast<unsigned char>(text_[at_])) != 0 || text_[at_] == '.');
    const auto is_exponent_sign = [&] {
      return is_number && (text_[at_] == '-' || text_[at_] == '+') && (text_[at_ - 1] == 'e' || text_[at_ - 1] == 'E');
    };
    while (at_ < text_.size() && (is_in_name(text_[at_]) || is_exponent_sign())) ++at_;
    const std::string name(text_.substr(start, at_ - start));
    if (name.empty()) fail("expected a field, a number or a bracket", start);
    if (is_number) {
      const auto value = parse_number(name);
      if (!value) fail("this is not a number", start);
      emit({number, *value});
    } else if (accept("(")) {
      call(lower_case(name), start);
    } else {
      emit({.operation = field, .field = name, .place = start});
    }
  }

  void call(std::string_view name, std::size_t place) {
    const auto* function = std::ranges::find(functions, name, &Function::name);
    if (function == functions.end()) {
      std::array<std::string_view, functions.size()> names;
      std::ranges::transform(functions, names.begin(), &Function::name);
      fail(fmt::format("the functions are {}", fmt::join(names, ", ")), place);
    }
    operand_chain(0);
    for (int given = 1; given < operands_of(function->operation); ++given) {
      expect(",");
      operand_chain(0);
    }
    emit({function->operation});
    while (function->takes_more && accept(",")) {
      operand_chain(0);
      emit({function->operation});
    }
    expect(")");
  }

  std::string_view text_;
  std::size_t at_ = 0;
  std::size_t nesting_ = 0;
  std::size_t waiting_ = 0;
  std::vector<Term> terms_;
};

}  // namespace

std::vector<Term> parse_expression(std::string_view text) {
  if (text.size() > max_expression_length)
    throw UsageError("an expression may be at most {} bytes long", max_expression_length);
  return Parser(text).parse();
}

std::string point_at(std::string_view text, std::size_t place, std::string_view problem) {
  constexpr std::size_t reach = 50;
  const std::size_t start = place - std::min(place, reach);
  return fmt::format("{} (character {})\n  {}\n  {:>{}}", problem, place + 1, text.substr(start, 2 * reach), '^',
                     place - start + 1);
}

}  // namespace cloudsieve
