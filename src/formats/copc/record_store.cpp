#include "formats/copc/record_store.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cstring>
#include <mutex>
#include <numeric>
#include <utility>

#include "core/parallel.hpp"

namespace cloudsieve::formats::copc {
namespace {

std::string added_name(std::size_t block) { return fmt::format("added.{}.", block); }
std::string grouped_name(std::size_t block) { return fmt::format("grouped.{}", block); }

}  // namespace

void RecordStore::add(std::vector<std::string> blocks) {
  for (std::string& block : blocks) held_.size += held_.blocks.emplace_back(std::move(block)).size() / held_.width;
  if (spilled_ > 0 || held_.size > most_points_) spill();
}

void RecordStore::spill() {
  parallel_for(held_.blocks.size(),
               [&](std::size_t i) { scratch_.put(added_name(spilled_ + i), std::move(held_.blocks[i])); });
  spilled_ += held_.blocks.size();
  held_ = {held_.width};
}

void RecordStore::each_group(std::size_t groups, const std::function<std::size_t(const char*)>& group_of,
                             const std::function<void(std::size_t, const Records&)>& visit) {
  if (spilled_ == 0 && groups == 1) {
    if (held_.size > 0) visit(0, held_);
    return;
  }
  spill();
  const std::size_t width = held_.width;
  std::mutex mutex;
  std::vector<std::vector<Run>> runs(groups);
  parallel_for(spilled_, [&](std::size_t block) {
    const std::vector<char> bytes = scratch_.get<char>(added_name(block));
    scratch_.drop(added_name(block));
    std::vector<std::size_t> own(bytes.size() / width);
    std::vector<std::size_t> next(groups + 1);
    for (std::size_t i = 0; i < own.size(); ++i) ++next[(own[i] = group_of(&bytes[i * width])) + 1];
    std::partial_sum(next.begin(), next.end(), next.begin());
    {
      const std::scoped_lock lock(mutex);
      for (std::size_t group = 0; group < groups; ++group) {
        if (next[group + 1] > next[group]) runs[group].push_back({block, next[group], next[group + 1] - next[group]});
      }
    }
    std::string grouped(bytes.size(), '\0');
    for (std::size_t i = 0; i < own.size(); ++i)
      std::memcpy(&grouped[next[own[i]]++ * width], &bytes[i * width], width);
    scratch_.put(grouped_name(block), std::move(grouped));
  });
  for (std::size_t group = 0; group < groups; ++group) {
    std::ranges::sort(runs[group], {}, &Run::block);
    if (!runs[group].empty()) visit(group, load(runs[group]));
  }
}

Records RecordStore::load(std::span<const Run> runs) const {
  constexpr std::size_t block_points = Records::block_points;
  std::vector<std::size_t> firsts{0};
  for (const Run& run : runs) firsts.push_back(firsts.back() + run.size);
  const std::size_t width = held_.width;
  Records records{width, firsts.back(), std::vector<std::string>((firsts.back() + block_points - 1) / block_points)};
  parallel_for(records.blocks.size(), [&](std::size_t block) {
    const std::size_t first = block * block_points;
    const std::size_t end = std::min(first + block_points, records.size);
    std::string& bytes = records.blocks[block];
    bytes.resize((end - first) * width);
    std::size_t run = std::ranges::upper_bound(firsts, first) - firsts.begin() - 1;
    for (std::size_t next = first; next < end; next = firsts[++run]) {
      scratch_.open(grouped_name(runs[run].block))
          .read_into(&bytes[(next - first) * width], (runs[run].first + next - firsts[run]) * width,
                     (std::min(end, firsts[run + 1]) - next) * width);
    }
  });
  return records;
}

}  // namespace cloudsieve::formats::copc
