#include "formats/frame_info.hpp"

#include <fmt/format.h>

#include <cmath>

#include "formats/origin.hpp"

namespace cloudsieve {
namespace {

class Correlation {
 public:
  void add(double a, double b) {
    ++count_;
    a_ += a;
    b_ += b;
    aa_ += a * a;
    bb_ += b * b;
    ab_ += a * b;
  }
  [[nodiscard]] bool is_rising_line() const {
    const double spread = (count_ * aa_ - a_ * a_) * (count_ * bb_ - b_ * b_);
    return count_ >= 16 && spread > 0 && count_ * ab_ - a_ * b_ > 0.995 * std::sqrt(spread);
  }

 private:
  double count_ = 0, a_ = 0, b_ = 0, aa_ = 0, bb_ = 0, ab_ = 0;
};

}  // namespace

std::string stamp_text(Nanoseconds stamp) {
  return fmt::format("{}{}.{:09}", stamp < 0 ? "-" : "", std::abs(stamp) / one_second, std::abs(stamp) % one_second);
}

const FrameInfo* frame_info_of(const Table& table) {
  return std::any_cast<FrameInfo>(&formats::origin_of(table).details);
}

std::optional<Sensor> sensor_of(const Table& table) {
  if (const FrameInfo* frame = frame_info_of(table)) return frame->sensor;
  return formats::origin_of(table).is_depth_image ? std::optional(Sensor{.is_camera = true}) : std::nullopt;
}

bool looks_like_depth_image(const Table& table, std::size_t rows) {
  if (rows < 2 || table.size < rows) return false;
  const std::size_t width = table.size / rows;
  Correlation across;
  Correlation down;
  for (std::size_t row = 0; row < rows; row += 1 + rows / 32) {
    for (std::size_t column = 0; column < width; column += 1 + width / 32) {
      const auto axis = [&](std::size_t index) { return table.columns[index].value(row * width + column); };
      if (!std::isfinite(axis(0) + axis(1) + axis(2)) || axis(2) == 0) continue;
      if (axis(2) < 0) return false;
      across.add(static_cast<double>(column), axis(0) / axis(2));
      down.add(static_cast<double>(row), axis(1) / axis(2));
    }
  }
  return across.is_rising_line() && down.is_rising_line();
}

}  // namespace cloudsieve
