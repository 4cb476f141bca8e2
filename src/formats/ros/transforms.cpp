#include "formats/ros/transforms.hpp"

#include <fmt/ranges.h>

#include <glm/gtc/matrix_inverse.hpp>
#include <optional>

#include "core/error.hpp"
#include "core/text.hpp"
#include "formats/reader.hpp"
#include "formats/ros/limits.hpp"

namespace cloudsieve::formats::ros {
namespace {

/// Seconds of the log on each side of a frame that are searched in turn, until its transforms are found.
constexpr std::array<std::int64_t, 4> search_reaches{1, 3, 10, 60};
/// A recording's first frame is often a little older than its first transform, and its last a little newer.
constexpr Nanoseconds longest_hold = one_second;

bool holds_transforms(const Channel& channel) {
  return has_type(channel, "tf2_msgs/TFMessage") || has_type(channel, "tf/tfMessage");
}

bool serves(std::string_view transforms, std::string_view topic) {
  transforms = without_slashes(transforms);
  const std::size_t name = transforms.rfind('/') + 1;
  return (transforms.substr(name) == "tf" || transforms.substr(name) == "tf_static") &&
         without_slashes(topic).starts_with(transforms.substr(0, name));
}

glm::dmat4 matrix_of(const glm::dvec3& translation, const glm::dquat& rotation) {
  glm::dmat4 matrix = glm::mat4_cast(rotation);
  matrix[3] = {translation, 1};
  return matrix;
}

double seconds_in(Nanoseconds time) { return static_cast<double>(time) / one_second; }

std::vector<Transform> transforms_at(const Log& log, const Place& place) {
  try {
    return decode_transforms(log.read(place));
  } catch (const Error& error) {
    throw Error("a message on {} is damaged: {}", excerpt(log.channel_of(place).topic), error.what());
  }
}

}  // namespace

/// The tree at one stamp, by the transforms that it has been given so far.
class Transforms::Tree {
 public:
  /// A frame's transforms next to the stamp, on each side.
  struct Link {
    std::optional<Transform> before;
    std::optional<Transform> after;

    // NOLINTNEXTLINE(bugprone-unchecked-optional-access): it has one or both.
    [[nodiscard]] const Transform& nearest() const { return before ? *before : *after; }
    [[nodiscard]] const std::string& parent() const { return nearest().header.frame_id; }
  };
  /// From each of two frames up to the nearest that holds both.
  using Path = std::array<std::vector<const Link*>, 2>;

  Tree(const Transforms& transforms, Nanoseconds stamp, Nanoseconds logged) : stamp_(stamp) {
    for (const auto& [child, versions] : transforms.fixed_) {
      const auto later = std::ranges::upper_bound(versions, logged, {}, &Fixed::logged);
      const Transform& transform = (later == versions.begin() ? later : later - 1)->transform;
      fixed_[child] = {transform, transform};
    }
  }

  void add(const Second& transforms) {
    for (const Transform& transform : transforms) {
      Link& link = changing_[transform.child];
      const Nanoseconds time = transform.header.stamp;
      if (time <= stamp_ && (!link.before || time > link.before->header.stamp)) link.before = transform;
      if (time >= stamp_ && (!link.after || time < link.after->header.stamp)) link.after = transform;
    }
  }

  [[nodiscard]] std::vector<const Link*> links_above(const std::string& frame) const {
    std::vector<const Link*> links;
    for (const Link* link = link_of(frame); link != nullptr; link = link_of(link->parent())) {
      if (links.size() == max_transform_chain) {
        throw Error("the frames above {} form a loop, or are more than the limit of {}", excerpt(frame),
                    max_transform_chain);
      }
      links.push_back(link);
    }
    return links;
  }

  [[nodiscard]] std::optional<Path> path(const std::string& from, const std::string& to) const {
    Path path{links_above(from), links_above(to)};
    auto& [up, down] = path;
    if ((up.empty() ? from : up.back()->parent()) != (down.empty() ? to : down.back()->parent())) return std::nullopt;
    while (!up.empty() && !down.empty() && up.back() == down.back()) {
      up.pop_back();
      down.pop_back();
    }
    return path;
  }

  [[nodiscard]] Pose pose_along(const Path& path) const {
    Pose pose;
    std::array matrices{glm::dmat4(1), glm::dmat4(1)};
    for (std::size_t side = 0; side < 2; ++side) {
      for (const Link* link : path[side]) matrices[side] = at_stamp(*link, pose.warnings) * matrices[side];
    }
    const glm::dmat4 matrix = glm::affineInverse(matrices[1]) * matrices[0];
    for (int i = 0; i < 12; ++i) pose.matrix[i / 4][i % 4] = matrix[i % 4][i / 4];
    return pose;
  }

  [[nodiscard]] std::string names() const {
    constexpr std::size_t most = 20;
    std::set<std::string> all;
    for (const auto* links : {&fixed_, &changing_}) {
      for (const auto& [child, link] : *links) all.insert({excerpt(child), excerpt(link.parent())});
    }
    if (all.empty()) return "it has no transforms within a minute of this frame";
    const std::vector shown(all.begin(), std::next(all.begin(), std::min(all.size(), most)));
    return fmt::format("its transforms name {}{}", fmt::join(shown, ", "), all.size() > most ? " and more" : "");
  }

 private:
  [[nodiscard]] const Link* link_of(const std::string& child) const {
    for (const auto* links : {&fixed_, &changing_}) {
      if (const auto link = links->find(child); link != links->end()) return &link->second;
    }
    return nullptr;
  }

  glm::dmat4 at_stamp(const Link& link, std::vector<std::string>& warnings) const {
    const Transform& first = link.nearest();
    if (!link.before || !link.after) {
      const Nanoseconds gap = std::abs(first.header.stamp - stamp_);
      const std::string pair = fmt::format("from {} to {}", excerpt(first.child), excerpt(link.parent()));
      if (gap > longest_hold) {
        throw Error("the nearest transform {} is {:.3f} s {} its stamp, and may be at most a second from it", pair,
                    seconds_in(gap), link.before ? "before" : "after");
      }
      warnings.push_back(fmt::format("the transforms {} {} a frame's stamp, so the nearest was used", pair,
                                     link.before ? "end just before" : "start just after"));
      return matrix_of(first.translation, first.rotation);
    }
    const Transform& last = *link.after;
    if (last.header.stamp == first.header.stamp || last.header.frame_id != first.header.frame_id)
      return matrix_of(first.translation, first.rotation);
    const double share = seconds_in(stamp_ - first.header.stamp) / seconds_in(last.header.stamp - first.header.stamp);
    return matrix_of(glm::mix(first.translation, last.translation, share),
                     glm::normalize(glm::slerp(first.rotation, last.rotation, share)));
  }

  Nanoseconds stamp_;
  std::map<std::string, Link> fixed_;
  std::map<std::string, Link> changing_;
};

Transforms::Transforms(const Log& log, std::string_view topic) : log_(log) {
  std::vector<Channel> channels = log.channels();
  std::erase_if(channels, [](const Channel& channel) { return !holds_transforms(channel); });
  const auto is_own = [&](const Channel& channel) { return serves(channel.topic, topic); };
  const bool has_own = std::ranges::any_of(channels, is_own);
  for (const Channel& channel : channels) {
    if (has_own && !is_own(channel)) continue;
    (channel.topic.ends_with("tf_static") ? static_topics_ : changing_topics_).insert(channel.topic);
  }
  read_static();
}

void Transforms::read_static() {
  const auto wanted = [&](const Channel& one) { return static_topics_.contains(one.topic) && holds_transforms(one); };
  std::size_t count = 0;
  for (const Place& place : log_.list(wanted, 0, latest_time, max_transforms)) {
    for (Transform& transform : transforms_at(log_, place)) {
      std::vector<Fixed>& versions = fixed_[transform.child];
      const auto repeats = [&](const Transform& old) {
        return old.header.frame_id == transform.header.frame_id && old.translation == transform.translation &&
               old.rotation == transform.rotation;
      };
      if (!versions.empty() && repeats(versions.back().transform)) continue;
      if (++count > max_transforms)
        throw Error("it has more static transforms than the limit of {}", with_commas(max_transforms));
      versions.push_back({place.entry.time, std::move(transform)});
    }
  }
}

std::shared_ptr<const Transforms::Second> Transforms::second(std::int64_t number) const {
  const auto wanted = [&](const Channel& one) { return changing_topics_.contains(one.topic) && holds_transforms(one); };
  const auto read = [&] {
    Second all;
    for (const Place& place : log_.list(wanted, number * one_second, (number + 1) * one_second - 1, max_transforms)) {
      std::ranges::move(transforms_at(log_, place), std::back_inserter(all));
      if (all.size() > max_transforms)
        throw Error("a second has more transforms than the limit of {}", with_commas(max_transforms));
    }
    return all;
  };
  return seconds_.get(number, read, [](const Second& all) { return all.capacity() * sizeof(Transform); });
}

Transforms::Pose Transforms::between(const std::string& from, const std::string& to, Nanoseconds stamp,
                                     Nanoseconds logged) const {
  Tree tree(*this, stamp, logged);
  std::optional<Tree::Path> path = tree.path(from, to);
  const auto lacks = [&](std::optional<Transform> Tree::Link::* side) {
    const auto is_open = [&](const Tree::Link* link) { return !(link->*side); };
    return !path || std::ranges::any_of((*path)[0], is_open) || std::ranges::any_of((*path)[1], is_open);
  };
  const std::int64_t own = logged / one_second;
  std::int64_t earliest = own + 1;
  std::int64_t latest = own;
  // Seconds are read whole on both sides at first, as publishers lag by different amounts.
  for (const std::int64_t reach : search_reaches) {
    const bool wants_earlier = lacks(&Tree::Link::before);
    const bool wants_later = lacks(&Tree::Link::after);
    while (wants_earlier && earliest > std::max(own - reach, log_.start() / one_second)) tree.add(*second(--earliest));
    while (wants_later && latest < std::min(own + reach, log_.end() / one_second)) tree.add(*second(++latest));
    path = tree.path(from, to);
  }
  if (!path) throw Error("no transforms lead from its frame {} to {}; {}", excerpt(from), excerpt(to), tree.names());
  return tree.pose_along(*path);
}

std::vector<std::string> Transforms::ancestors(const std::string& frame, Nanoseconds logged) const {
  Tree tree(*this, logged, logged);
  for (std::int64_t number = -1; number <= 2; ++number) tree.add(*second(logged / one_second + number));
  std::vector<std::string> names;
  for (const Tree::Link* link : tree.links_above(frame)) names.push_back(link->parent());
  return names;
}

}  // namespace cloudsieve::formats::ros
