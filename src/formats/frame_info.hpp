#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>

#include "core/table.hpp"
#include "formats/frame_choice.hpp"

namespace cloudsieve {

class Recording;

using Nanoseconds = std::int64_t;
inline constexpr Nanoseconds one_second = 1'000'000'000;

/// "1550125637.223826000"
std::string stamp_text(Nanoseconds stamp);

/// What took a cloud, and from where.
struct Sensor {
  Matrix pose = identity;  ///< From its own frame into the cloud's.
  bool is_camera = false;  ///< It looks along z, with y down. Otherwise it looks along x, with z up.
};

/// What a table that was read from a recording knows besides its points. Of several frames, it tells of the last.
struct FrameInfo {
  std::shared_ptr<const Recording> recording;  ///< It stays open for as long as this lives.
  std::string topic;
  FrameRange frames;
  std::string frame_id;  ///< The sensor's own frame.
  Nanoseconds stamp = 0;
  Sensor sensor;
  std::size_t rows = 1;            ///< Of an organized cloud.
  std::uint64_t zero_returns = 0;  ///< Points at the sensor itself, dropped or not.
};

/// Null for a table that is not of a recording. It lives as long as the table.
const FrameInfo* frame_info_of(const Table& table);

/// Nothing where its file does not tell.
std::optional<Sensor> sensor_of(const Table& table);

/// ROS has "optical" in the names of frames that look along z (REP 103).
inline bool names_camera_frame(std::string_view name) { return name.find("optical") != std::string_view::npos; }

/// Whether a grid of points with so many rows, whose first columns are the position, is what a pinhole camera at the
/// origin sees along z.
bool looks_like_depth_image(const Table& table, std::size_t rows);

}  // namespace cloudsieve
