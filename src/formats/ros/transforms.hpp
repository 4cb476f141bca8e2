#pragma once

#include <set>

#include "core/matrix.hpp"
#include "formats/ros/messages.hpp"

namespace cloudsieve::formats::ros {

/// A recording's tree of frames. Transforms that change are read as they are needed, a second of the log at a time.
/// Any thread may ask.
class Transforms {
 public:
  /// Of the topics tf and tf_static in the namespaces that `topic` is in, or if there are none, in any.
  Transforms(const Log& log, std::string_view topic);

  struct Pose {
    Matrix matrix = identity;
    std::vector<std::string> warnings;
  };
  /// What moves points from one frame into another, at a stamp whose message was logged at `logged`.
  [[nodiscard]] Pose between(const std::string& from, const std::string& to, Nanoseconds stamp,
                             Nanoseconds logged) const;
  /// The frames that `frame` lies in, from its parent to the root, as the log has them about `logged`.
  [[nodiscard]] std::vector<std::string> ancestors(const std::string& frame, Nanoseconds logged) const;

 private:
  class Tree;
  using Second = std::vector<Transform>;
  struct Fixed {
    Nanoseconds logged;
    Transform transform;
  };

  [[nodiscard]] std::shared_ptr<const Second> second(std::int64_t number) const;
  void read_static();

  const Log& log_;
  std::set<std::string, std::less<>> changing_topics_;
  std::set<std::string, std::less<>> static_topics_;
  std::map<std::string, std::vector<Fixed>> fixed_;  ///< By child, in the order that they were logged.
  mutable Recent<std::int64_t, Second> seconds_{std::size_t{32} << 20};
};

}  // namespace cloudsieve::formats::ros
