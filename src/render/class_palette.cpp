// The colours of the classes of LAS.

#include <cmath>
#include <deque>
#include <glm/geometric.hpp>
#include <glm/mat3x3.hpp>
#include <vector>

#include "render/palette.hpp"

namespace cloudsieve {
namespace {

/// Those that users know from other programs.
constexpr std::array<std::pair<int, Rgba>, 12> customary{{
    {0, {176, 182, 192, 255}},   // never classified
    {1, {196, 200, 208, 255}},   // unassigned
    {2, {190, 152, 104, 255}},   // ground
    {3, {184, 216, 112, 255}},   // low vegetation
    {4, {120, 192, 92, 255}},    // medium vegetation
    {5, {62, 156, 88, 255}},     // high vegetation
    {6, {232, 96, 78, 255}},     // building
    {7, {236, 92, 214, 255}},    // low noise
    {9, {72, 146, 226, 255}},    // water
    {11, {136, 138, 150, 255}},  // road
    {17, {240, 208, 104, 255}},  // bridge deck
    {18, {255, 130, 232, 255}},  // high noise
}};

/// The commonest of the others choose first, while there is most room: the first of the users' own, and power lines.
constexpr std::array commonest{64, 65, 66, 67, 14};

/// Distances in this space are about those that the eye sees.
glm::dvec3 oklab_of(Rgba colour) {
  constexpr glm::dmat3 to_cones{0.4122215, 0.2119035, 0.0883025, 0.5363325, 0.6806995,
                                0.2817188, 0.0514460, 0.1073970, 0.6299787};
  constexpr glm::dmat3 to_lab{0.2104543, 1.9779985,  0.0259040, 0.7936178, -2.4285922,
                              0.7827718, -0.0040720, 0.4505937, -0.8086758};
  const auto linear = [&](std::size_t channel) {
    const double encoded = colour[channel] / 255.0;
    return encoded < 0.04045 ? encoded / 12.92 : std::pow((encoded + 0.055) / 1.055, 2.4);
  };
  const glm::dvec3 cones = to_cones * glm::dvec3(linear(0), linear(1), linear(2));
  return to_lab * glm::dvec3(std::cbrt(cones.x), std::cbrt(cones.y), std::cbrt(cones.z));
}

struct Candidate {
  Rgba colour;
  glm::dvec3 lab;
};

/// Colours that are in sight on either background and under the lighting, and neither grey nor garish.
std::vector<Candidate> candidates() {
  constexpr int levels = 12;
  const auto level = [](int step) { return static_cast<std::uint8_t>(step % levels * 255 / (levels - 1)); };
  std::vector<Candidate> all;
  for (int i = 0; i < levels * levels * levels; ++i) {
    const Rgba colour{level(i), level(i / levels), level(i / levels / levels), 255};
    const glm::dvec3 lab = oklab_of(colour);
    const double chroma = std::hypot(lab.y, lab.z);
    if (lab.x > 0.5 && lab.x < 0.93 && chroma > 0.06 && chroma < 0.22) all.push_back({colour, lab});
  }
  return all;
}

/// Hands out colours that differ. 256 cannot all differ plainly, so each keeps farthest from those that it is likely to
/// be seen with: the reserved ones, and the last few, since a producer's classes are numbered close together.
class FreeColours {
 public:
  Rgba reserve(Rgba colour) {
    keep_clear_of(oklab_of(colour), 1);
    return colour;
  }

  Rgba take() {
    std::vector<double> rooms = rooms_;
    for (const glm::dvec3 lab : recent_) {
      for (std::size_t i = 0; i < rooms.size(); ++i) rooms[i] = std::min(rooms[i], glm::distance(all_[i].lab, lab));
    }
    const Candidate& farthest = all_[std::ranges::max_element(rooms) - rooms.begin()];
    keep_clear_of(farthest.lab, leniency);
    recent_.push_back(farthest.lab);
    if (recent_.size() > neighbours) recent_.pop_front();
    return farthest.colour;
  }

 private:
  static constexpr std::size_t neighbours = 8;
  /// A colour may be so many times nearer to one that is neither reserved nor recent.
  static constexpr double leniency = 6;

  void keep_clear_of(glm::dvec3 lab, double weight) {
    for (std::size_t i = 0; i < all_.size(); ++i)
      rooms_[i] = std::min(rooms_[i], weight * glm::distance(all_[i].lab, lab));
  }

  std::vector<Candidate> all_ = candidates();
  std::vector<double> rooms_ = std::vector(all_.size(), HUGE_VAL);
  std::deque<glm::dvec3> recent_;
};

Palette classes() {
  Palette palette{};
  FreeColours free;
  free.reserve(rejected_colour);
  for (const auto& [code, colour] : customary) palette[code] = free.reserve(colour);
  for (const int code : commonest) palette[code] = free.take();
  for (Rgba& colour : palette) {
    if (colour == Rgba{}) colour = free.take();
  }
  return palette;
}

}  // namespace

const Palette& class_palette() {
  static const Palette palette = classes();
  return palette;
}

}  // namespace cloudsieve
