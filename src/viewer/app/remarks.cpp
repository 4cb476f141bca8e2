#include "viewer/app/remarks.hpp"

#include <fmt/ranges.h>

namespace cloudsieve {
namespace {

constexpr std::size_t max_warnings_shown = 3;

}  // namespace

Notice remarks_on(const Layers& opened) {
  std::vector<std::string> lines;
  for (const LayerPtr& layer : opened)
    std::ranges::copy(layer->pipeline->cloud().header().warnings, std::back_inserter(lines));
  for (const std::string& warning : lines) fmt::print(stderr, "cloudsieve: warning: {}\n", warning);
  if (const std::size_t count = lines.size(); count > max_warnings_shown) {
    lines.resize(max_warnings_shown);
    lines.push_back(fmt::format("and {} more", count - max_warnings_shown));
  }
  return {fmt::to_string(fmt::join(lines, "\n")), Notice::Kind::warning};
}

}  // namespace cloudsieve
