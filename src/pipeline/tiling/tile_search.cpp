#include "pipeline/tiling/tile_search.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include "core/huge_pages.hpp"
#include "core/parallel.hpp"
#include "core/text.hpp"
#include "pipeline/resident_cloud.hpp"
#include "pipeline/search_job.hpp"
#include "pipeline/tiling/stored_slice.hpp"

namespace cloudsieve::tiling {
namespace {

using Picked = std::vector<Spill::Picked>;

std::uint64_t count_of(const Picked& picked) {
  std::uint64_t count = 0;
  for (const Spill::Picked& some : picked) count += some.places.size();
  return count;
}

/// The row at which each one's points begin, once they are loaded.
std::vector<std::uint32_t> firsts_of(const Picked& picked) {
  std::vector<std::uint32_t> firsts{0};
  for (const Spill::Picked& some : picked) firsts.push_back(firsts.back() + some.places.size());
  return firsts;
}

/// Numbers from 0 that are in the cloud's order.
std::vector<std::uint32_t> file_order_of(const Spill& spill, const Picked& picked,
                                         std::span<const std::uint32_t> ranks) {
  const std::vector<std::uint32_t> firsts = firsts_of(picked);
  auto order = large_zeros<std::vector<std::uint32_t>>(ranks.size());
  parallel_for(picked.size(), [&](std::size_t i) {
    std::vector<std::uint64_t> present(spill.slices()[picked[i].slice].size / 64 + 1);
    const auto bit = [&](std::uint32_t row) { return std::uint64_t{1} << ranks[row] % 64; };
    for (std::uint32_t row = firsts[i]; row < firsts[i + 1]; ++row) present[ranks[row] / 64] |= bit(row);
    std::vector<std::uint32_t> before{firsts[i]};
    for (const std::uint64_t word : present) before.push_back(before.back() + std::popcount(word));
    for (std::uint32_t row = firsts[i]; row < firsts[i + 1]; ++row)
      order[row] = before[ranks[row] / 64] + std::popcount(present[ranks[row] / 64] & (bit(row) - 1));
  });
  return order;
}

std::shared_ptr<PointSet> points_of(ResidentCloud& cloud) {
  return std::make_shared<PointSet>(*cloud.engine().device, cloud.position(cloud.schema()), cloud.live().view(),
                                    static_cast<std::uint32_t>(cloud.finite_points()));
}

/// One run of the step's search, on points that are on the host.
struct Attempt {
  const TileSearch& search;
  const Table& points;
  const Table* reference = nullptr;  ///< Unless there is none, or it is held whole.
  std::vector<std::uint32_t> file_order;
  bool wants_reaches = false;

  std::vector<Column> columns = formats::make_table(searched_fields(search.step.plan), points.size).columns;
  /// How far it looked from each point. NaN where it found nothing.
  Column reaches{{"", {ScalarType::float32}}, wants_reaches ? points.size : 0};
  std::vector<std::string> warnings;

  void run(const Progress& progress) {
    search.engine.run([&](Engine& engine) {
      Device& device = *engine.device;
      const Mapping mapping(device);
      std::shared_ptr<PointSet> others;
      if (reference != nullptr) {
        ResidentCloud cloud(engine, *reference, {.order = Order::file});
        others = points_of(cloud);
      }
      Plan plan = search.step.plan;
      plan.search = [&](Search given) {
        given.progress = progress;
        warnings = work(given, others.get()).warnings;
        return Findings{};
      };
      job_for(engine, plan)->run();
    });
  }

 private:
  /// It has copies of all that it needs, so the cloud's memory is free again before it runs.
  [[nodiscard]] std::unique_ptr<SearchJob> job_for(Engine& engine, const Plan& plan) const {
    ResidentCloud cloud(engine, points, {.order = Order::file});
    std::vector<ColumnView> reads;
    for (const ColumnPtr& column : std::span(cloud.schema().columns).subspan(3)) reads.push_back(cloud.view(*column));
    return std::make_unique<SearchJob>(*engine.device, points_of(cloud), plan, reads, ColumnView{}, ~0U);
  }

  Findings work(Search given, PointSet* others) {
    Device& device = given.device;
    const std::size_t reach_bytes = reaches.size() * sizeof(float);
    const Scratch<float> noted(device.arena(), reaches.size() + 1);
    device.fill(noted.data(), 0, reach_bytes);
    if (wants_reaches) given.points.note_reaches_in(noted.data());
    const Scratch<std::uint32_t> order = to_device<std::uint32_t>(device, file_order);
    if (!file_order.empty()) given.file_order = order.data();

    const Plan& plan = search.step.plan;
    // What it says of one tile's differences is not true of the cloud's.
    const auto compare = [&](const Search& with_reference) { return plan.search(with_reference), Findings{}; };
    Findings findings;
    if (others != nullptr) {
      const Compared compared{*others, search.reference.crs, search.reference.name};
      given.reference = &compared;
      compare(given);
    } else if (plan.compares) {
      findings = search.reference.whole->serve(given, search.step.incoming.name, search.step.incoming.crs, compare);
    } else {
      findings = plan.search(given);
    }
    for (std::size_t i = 0; i < columns.size(); ++i)
      device.download(columns[i].data(), given.writes[i], points.size * size_of(columns[i].field.encoding.type));
    device.download(reaches.data(), noted.data(), reach_bytes);
    return findings;
  }
};

class TileSearcher {
 public:
  TileSearcher(const TileSearch& search, const Tile& tile)
      : search_(search),
        tile_(tile),
        reach_(search.step.step.kind->reach(search.step.step)),
        sought_(search.reference.spill != nullptr ? *search.reference.spill : search.spill),
        wanted_(reach_.kind == Reach::Kind::neighbours ? static_cast<std::size_t>(reach_.size) + 1 : 1) {}

  SearchedTile run(const Progress& progress) {
    const bool ignores_own_kind = reach_.kind == Reach::Kind::nearest && search_.step.plan.compares;
    picked_ = search_.spill.within(ignores_own_kind ? tile_.own : tile_.seen);
    const Spill* const others = search_.reference.spill;
    const Picked compared = others != nullptr && !picked_.empty() ? others->within(tile_.seen) : Picked{};
    require_room(count_of(picked_) + count_of(compared));
    Spill::Loaded loaded = search_.spill.load(picked_);
    points_ = std::move(loaded.table);
    result_.ranks = std::move(loaded.ranks);
    sort_rows();

    const Table reference = others != nullptr ? others->load(compared).table : Table{};
    const bool is_unbounded = reach_.kind == Reach::Kind::neighbours || reach_.kind == Reach::Kind::nearest;
    Attempt attempt{search_, points_, others != nullptr ? &reference : nullptr,
                    search_.step.plan.needs_file_order ? file_order_of(search_.spill, picked_, result_.ranks)
                                                       : std::vector<std::uint32_t>(),
                    is_unbounded && !search_.reference.whole};
    const bool can_start = !attempt.wants_reaches || has_enough(others != nullptr ? reference : points_);
    if (can_start && !result_.own.empty()) attempt.run(part_of(progress, 0, 0.9));
    result_.columns = attempt.columns;
    result_.warnings = attempt.warnings;
    if (attempt.wants_reaches)
      search_again(in_doubt(can_start ? &attempt.reaches : nullptr), part_of(progress, 0.9, 1));
    return std::move(result_);
  }

 private:
  void require_room(std::uint64_t points) const {
    if (points <= search_.most_points) return;
    throw Error(R"({}: the step "{}" needs {} points at once, and there is memory for {}; {})",
                search_.step.incoming.name, to_text(search_.step.step), with_commas(points),
                with_commas(search_.most_points), "thin them first, shorten its reach, or allow more --memory");
  }

  void sort_rows() {
    const std::vector<std::uint32_t> firsts = firsts_of(picked_);
    result_.own.resize(picked_.size());
    result_.margin.resize(picked_.size());
    parallel_for(picked_.size(), [&](std::size_t i) {
      TileRows& own = result_.own[i] = {picked_[i].slice};
      TileRows& margin = result_.margin[i] = {picked_[i].slice};
      own.rows.reserve(picked_[i].places.size());
      for_each_xy(firsts[i], firsts[i + 1],
                  [&](std::uint32_t row, Xy at) { (tile_.own.holds(at) ? own : margin).rows.push_back(row); });
    });
    std::erase_if(result_.own, [](const TileRows& some) { return some.rows.empty(); });
  }

  template <class Function>
  void for_each_xy(std::uint32_t first, std::uint32_t end, Function function) const {
    constexpr std::uint32_t run = 1024;
    std::array<std::uint32_t, run> rows{};
    std::array<std::array<double, run>, 2> xy{};
    for (; first < end; first += run) {
      const std::span some(rows.data(), std::min(run, end - first));
      std::iota(some.begin(), some.end(), first);
      for (std::size_t axis = 0; axis < 2; ++axis) formats::gather_values(points_.columns[axis], some, xy[axis].data());
      for (std::size_t i = 0; i < some.size(); ++i) function(some[i], Xy{xy[0][i], xy[1][i]});
    }
  }

  [[nodiscard]] bool has_enough(const Table& sought) const {
    const auto& keys = sought_.format().flagged_keys;
    for (std::size_t row = 0; keys && row < sought.size; ++row) {
      if (is_flagged(sought.columns[3], row, *keys)) return true;
    }
    return !keys && sought.size >= wanted_;
  }

  struct Doubtful {
    std::uint32_t row;
    Spill::PointId id;
  };

  /// The tile's own points that looked beyond its margin. Without reaches, all of them.
  [[nodiscard]] std::vector<Doubtful> in_doubt(const Column* reaches) const {
    const std::vector<std::uint32_t> firsts = firsts_of(picked_);
    std::vector<std::vector<Doubtful>> lists(picked_.size());
    parallel_for(picked_.size(), [&](std::size_t i) {
      for_each_xy(firsts[i], firsts[i + 1], [&](std::uint32_t row, Xy at) {
        const bool is_sure = reaches != nullptr && 1.001 * reaches->stored<float>()[row] < tile_.seen.depth_of(at);
        if (!is_sure && tile_.own.holds(at))
          lists[i].push_back({row, Spill::PointId{picked_[i].slice} << 32 | picked_[i].places[row - firsts[i]]});
      });
    });
    std::vector<Doubtful> all;
    for (const std::vector<Doubtful>& list : lists) all.insert(all.end(), list.begin(), list.end());
    return all;
  }

  void search_again(std::span<const Doubtful> doubtful, const Progress& progress) {
    const std::size_t batch = std::max<std::size_t>(search_.most_points / (8 * wanted_), 1);
    const auto count = static_cast<double>(doubtful.size());
    for (std::size_t first = 0; first < doubtful.size(); first += batch) {
      const std::span some = doubtful.subspan(first, std::min(batch, doubtful.size() - first));
      search_among_nearest(some, part_of(progress, first / count, (first + some.size()) / count));
    }
  }

  void search_among_nearest(std::span<const Doubtful> doubtful, const Progress& progress) {
    std::vector<Position> positions;
    std::vector<Spill::PointId> ids;
    for (const Doubtful& point : doubtful) {
      positions.push_back(position_in(points_, point.row));
      ids.push_back(point.id);
    }
    const std::vector<Spill::PointId> nearest = sought_.nearest(positions, wanted_, progress);
    const bool compares = search_.step.plan.compares;
    if (!compares) ids.insert(ids.end(), nearest.begin(), nearest.end());
    std::ranges::sort(ids);
    ids.erase(std::ranges::unique(ids).begin(), ids.end());
    const Table points = search_.spill.load(Spill::picked(ids)).table;
    const Table reference = compares ? sought_.load(Spill::picked(nearest)).table : Table{};
    Attempt attempt{search_, points, compares ? &reference : nullptr};
    attempt.run(part_of(progress, 1, 1));
    for (const Doubtful& point : doubtful) {
      const std::size_t row = std::ranges::lower_bound(ids, point.id) - ids.begin();
      for (std::size_t i = 0; i < attempt.columns.size(); ++i) {
        const std::size_t width = size_of(attempt.columns[i].field.encoding.type);
        std::memcpy(result_.columns[i].data() + point.row * width, attempt.columns[i].data() + row * width, width);
      }
    }
  }

  const TileSearch& search_;
  const Tile& tile_;
  Reach reach_;
  const Spill& sought_;  ///< Whose points are the nearest.
  std::size_t wanted_;
  Picked picked_;
  Table points_;
  SearchedTile result_;
};

}  // namespace

std::vector<Field> searched_fields(const Plan& plan) {
  return {plan.writes.begin(), plan.writes.begin() + static_cast<std::ptrdiff_t>(plan.searched_count())};
}

SearchedTile search_tile(const TileSearch& search, const Tile& tile, const Progress& progress) {
  return TileSearcher(search, tile).run(progress);
}

}  // namespace cloudsieve::tiling
