#include "pipeline/tiling/groups.hpp"

#include <map>
#include <numeric>

#include "core/text.hpp"
#include "pipeline/tiling/tile_search.hpp"

namespace cloudsieve::tiling {
namespace {

/// Of a tile's own points.
struct Group {
  std::uint64_t size = 0;
  std::uint64_t earliest = ~std::uint64_t{0};  ///< A slice in the high half, and a rank in the low one.
};

/// A point of the margin, and the group that it is in here.
struct Link {
  std::uint32_t slice;
  std::uint32_t rank;
  std::uint32_t group;
};

struct Joined {
  std::uint32_t size;
  std::uint32_t rank;
};

std::string name_of(const std::string& name, const char* kind, std::size_t tile) {
  return fmt::format("{}.{}.{}", name, kind, tile);
}

void require_countable(std::uint64_t count, const char* what) {
  if (count > INT32_MAX) throw Error("there are more than {} {}, which is the limit", with_commas(INT32_MAX), what);
}

class Forest {
 public:
  explicit Forest(std::size_t size) : parents_(size) { std::iota(parents_.begin(), parents_.end(), 0); }

  std::uint32_t root_of(std::uint32_t group) {
    while (parents_[group] != group) group = parents_[group] = parents_[parents_[group]];
    return group;
  }
  void join(std::uint32_t a, std::uint32_t b) {
    const std::uint32_t root = root_of(a);
    parents_[root] = root_of(b);
  }

 private:
  std::vector<std::uint32_t> parents_;
};

}  // namespace

void note_groups(ScratchSpace& scratch, const std::string& name, std::size_t number, const SearchedTile& tile) {
  std::vector<Group> groups;
  std::vector<Link> links;
  const std::span local = tile.columns[1].stored<std::uint32_t>();
  groups.resize(local.empty() ? 0 : std::ranges::max(local));
  for (const auto& [slice, rows] : tile.own) {
    for (const std::uint32_t row : rows) {
      Group& group = groups[local[row] - 1];
      group = {group.size + 1, std::min(group.earliest, std::uint64_t{slice} << 32 | tile.ranks[row])};
    }
  }
  for (const auto& [slice, rows] : tile.margin) {
    for (const std::uint32_t row : rows) {
      if (groups[local[row] - 1].size > 0) links.push_back({slice, tile.ranks[row], local[row] - 1});
    }
  }
  scratch.put(name_of(name, "groups", number), groups);
  scratch.put(name_of(name, "links", number), links);
}

std::vector<GroupsOfSize> join_groups(ScratchSpace& scratch, const std::string& name, const Spill& spill,
                                      const Found& found, std::span<const Tile> tiles) {
  std::vector<Group> groups;
  std::vector<std::uint32_t> firsts{0};
  std::map<std::uint32_t, std::vector<Link>> links;
  for (std::size_t tile = 0; tile < tiles.size(); ++tile) {
    for (Link link : scratch.get<Link>(name_of(name, "links", tile))) {
      link.group += firsts.back();
      links[link.slice].push_back(link);
    }
    std::ranges::copy(scratch.get<Group>(name_of(name, "groups", tile)), std::back_inserter(groups));
    require_countable(groups.size(), "groups of points");
    firsts.push_back(groups.size());
  }

  Forest forest(groups.size());
  const auto number_throughout = [&](std::size_t tile) {
    return [first = firsts[tile]](std::vector<Column>& values) {
      for (std::uint32_t& group : values[1].stored<std::uint32_t>()) group += first - 1;
    };
  };
  for (const auto& [slice, its] : links) {
    const Column owners = found.of_slice(spill, slice, tiles, number_throughout)[1];
    for (const Link& link : its) forest.join(link.group, owners.stored<std::uint32_t>()[link.rank]);
  }
  std::vector<std::uint32_t> roots;
  for (std::uint32_t group = 0; group < groups.size(); ++group) {
    Group& root = groups[forest.root_of(group)];
    if (&root != &groups[group]) {
      root = {root.size + groups[group].size, std::min(root.earliest, groups[group].earliest)};
    } else {
      roots.push_back(group);
    }
  }
  std::erase_if(roots, [&](std::uint32_t root) { return groups[root].size == 0; });
  std::ranges::sort(roots, {},
                    [&](std::uint32_t root) { return std::pair(~groups[root].size, groups[root].earliest); });

  std::vector<GroupsOfSize> sizes;
  std::vector<Joined> joined(groups.size());
  for (std::uint32_t rank = 1; rank <= roots.size(); ++rank) {
    const std::uint64_t size = groups[roots[rank - 1]].size;
    require_countable(size, "points in a group");
    joined[roots[rank - 1]] = {static_cast<std::uint32_t>(size), rank};
    if (sizes.empty() || sizes.back().size != size) sizes.push_back({static_cast<std::uint32_t>(size)});
    sizes.back().last_rank = rank;
  }
  for (std::uint32_t group = 0; group < groups.size(); ++group) joined[group] = joined[forest.root_of(group)];
  for (std::size_t tile = 0; tile < tiles.size(); ++tile)
    scratch.put(name_of(name, "joined", tile),
                std::vector(joined.begin() + firsts[tile], joined.begin() + firsts[tile + 1]));
  return sizes;
}

Found::AmendFor joined_groups(const ScratchSpace& scratch, const std::string& name) {
  return [&scratch, name](std::size_t tile) {
    return [joined = scratch.get<Joined>(name_of(name, "joined", tile))](std::vector<Column>& values) {
      const std::span sizes = values[0].stored<std::uint32_t>();
      const std::span ranks = values[1].stored<std::uint32_t>();
      for (std::size_t i = 0; i < ranks.size(); ++i) {
        const Joined group = joined[ranks[i] - 1];
        sizes[i] = group.size;
        ranks[i] = group.rank;
      }
    };
  };
}

}  // namespace cloudsieve::tiling
