#include "core/crs/file_reprojections.hpp"

#include <algorithm>
#include <iterator>

#include "core/crs/definition.hpp"
#include "core/crs/systems.hpp"
#include "core/crs/units.hpp"
#include "core/error.hpp"

namespace cloudsieve {

FileReprojections::FileReprojections(const CoordinateSystem& from, const CoordinateSystem& to) {
  std::vector systems{with_files(from, {})};
  for (const CoordinateSystem& own : from.definition().of_files) {
    const bool is_stated = !own.name().empty();
    const std::size_t way = is_stated ? std::ranges::find(systems, own) - systems.begin() : 0;
    if (way == systems.size()) systems.push_back(own);
    way_of_file_.push_back(way);
    if (!is_stated) warnings_.push_back("a file that states no system was taken to be in " + in_words(from));
  }
  for (const CoordinateSystem& system : systems) {
    const Reprojection& way = ways_.emplace_back(system, to);
    std::ranges::copy(way.warnings(), std::back_inserter(warnings_));
    moves_nothing_ = moves_nothing_ && !way.moves_points();
  }

  // Heights that do not change may still differ.
  result_ = ways_[0].result();
  const auto rival = std::ranges::find_if(ways_, [&](const Reprojection& way) {
    return !agree(way.result(), result_) || height_unit(way.result()) != height_unit(result_);
  });
  if (rival == ways_.end()) return;
  warnings_.push_back(fmt::format(
      "the heights of {} and of {} still differ; they change only where both the file and --reproject have a vertical "
      "part",
      in_words(from), in_words(systems[rival - ways_.begin()])));
  std::vector<CoordinateSystem> of_files(way_of_file_.size());
  std::ranges::transform(way_of_file_, of_files.begin(), [&](std::size_t way) { return ways_[way].result(); });
  result_ = with_files(result_, std::move(of_files));
}

std::vector<std::string> FileReprojections::apply(const std::array<std::span<double>, 3>& axes,
                                                  std::span<const std::uint32_t> files,
                                                  const Progress& progress) const {
  if (!differ()) return ways_[0].apply(axes, progress);
  std::vector<std::vector<std::size_t>> points_of(ways_.size());
  for (std::size_t point = 0; point < files.size(); ++point) {
    if (files[point] >= way_of_file_.size())
      throw Error("a point is numbered as of file {}, but there is none", files[point]);
    points_of[way_of_file_[files[point]]].push_back(point);
  }

  std::vector<std::string> warnings;
  double done = 0;
  for (std::size_t way = 0; way < ways_.size(); ++way) {
    const std::vector<std::size_t>& points = points_of[way];
    if (points.empty() || !ways_[way].moves_points()) continue;
    std::array<std::vector<double>, 3> own;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (const std::size_t point : points) own[axis].push_back(axes[axis][point]);
    }
    const auto part = [&](double share) {
      if (progress) progress((done + share * points.size()) / files.size());
    };
    std::ranges::move(ways_[way].apply({own[0], own[1], own[2]}, part), std::back_inserter(warnings));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t i = 0; i < points.size(); ++i) axes[axis][points[i]] = own[axis][i];
    }
    done += points.size();
  }
  return warnings;
}

}  // namespace cloudsieve
