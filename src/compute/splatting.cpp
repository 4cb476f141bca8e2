#include "compute/splatting.hpp"

#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>
#include <thrust/sort.h>

#include "compute/lanes.hpp"
#include "compute/projector.hpp"
#include "compute/tiles.hpp"

namespace cloudsieve {
namespace {

constexpr std::uint64_t empty_pixel = ~std::uint64_t{0};

/// Draws each point by itself, at any size.
template <class T>
struct Splat : Projector<T> {
  using Projector<T>::position;
  using Projector<T>::view;

  MaskView mask;
  std::uint64_t* nearest;

  /// False only if the block's box is wholly behind the camera or beyond one side of the image.
  [[nodiscard]] HOST_DEVICE bool may_show(std::uint32_t block) const {
    if (position[0].blocks == nullptr) return true;
    const OffsetBox box = this->box_of(block);
    const float farthest = along(view.depth, box.centre) + box.reach(view.depth);
    const float pixel = view.perspective ? farthest : 1;
    const auto misses = [&](const Row& row, int size) {
      const float middle = along(row, box.centre);
      return middle + box.reach(row) < -pixel || middle - box.reach(row) > static_cast<float>(size + 1) * pixel;
    };
    return farthest > 0 && !misses(view.x, view.width) && !misses(view.y, view.height);
  }

  [[nodiscard]] HOST_DEVICE int disc_size(float shrink) const {
    const float wanted = std::min(view.point_size * shrink, static_cast<float>(view.max_point_size));
    return std::max(static_cast<int>(std::ceil(wanted)), view.min_point_size);
  }

  /// Calls `function(column, row)` for each pixel of a disc.
  template <class Function>
  HOST_DEVICE void for_each_pixel(float x, float y, int size, Function function) const {
    const int left = static_cast<int>(std::floor(x - 0.5F * static_cast<float>(size - 1)));
    const int bottom = static_cast<int>(std::floor(y - 0.5F * static_cast<float>(size - 1)));
    for (int row = std::max(bottom, 0); row < std::min(bottom + size, view.height); ++row) {
      for (int column = std::max(left, 0); column < std::min(left + size, view.width); ++column) {
        const int across = 2 * (column - left) + 1 - size;
        const int up = 2 * (row - bottom) + 1 - size;
        if (across * across + up * up <= size * size) function(column, row);
      }
    }
  }

  HOST_DEVICE void draw_disc(float x, float y, int size, std::uint64_t word) const {
    for_each_pixel(x, y, size, [&](int column, int row) { lower_to(nearest + row * view.width + column, word); });
  }

  /// Calls `function(x, y, depth, size)` if the point is in the image. For passes that take points one by one.
  template <class Function>
  HOST_DEVICE void if_shown(std::uint32_t index, Function function) const {
    const PositionView& axes = position;
    const auto [x, y, depth, shrink] = this->project(axes[0].at<T>(index), axes[1].at<T>(index), axes[2].at<T>(index));
    if (depth > view.near && x >= 0 && x < static_cast<float>(view.width) && y >= 0 &&
        y < static_cast<float>(view.height)) {
      function(x, y, depth, disc_size(shrink));
    }
  }

  HOST_DEVICE void operator()(Lane lane) const {
    if (mask.counts[lane.block] == 0 || !may_show(lane.block)) return;
    const LaneBits bits = load_bits(mask, lane);
    const std::array groups{groups_of<T>(position[0], lane.block), groups_of<T>(position[1], lane.block),
                            groups_of<T>(position[2], lane.block)};
    const auto width = static_cast<float>(view.width);
    const auto height = static_cast<float>(view.height);
    // Neighbours along the Morton curve mostly share a pixel, so only the best of each run goes to memory.
    int run_pixel = 0;
    std::uint64_t run_word = empty_pixel;
    KEEP_LOOP
    for (std::uint32_t step = 0; step < Lane::groups; ++step) {
      const auto byte = static_cast<std::uint32_t>(bits >> 8 * step) & 0xFF;
      if (byte == 0) continue;
      const Group<T> xs = load(groups[0] + lane.group(step));
      const Group<T> ys = load(groups[1] + lane.group(step));
      const Group<T> zs = load(groups[2] + lane.group(step));
      UNROLL
      for (std::uint32_t i = 0; i < group_points; ++i) {
        const auto [x, y, depth, shrink] = this->project(xs[i], ys[i], zs[i]);
        if ((byte >> i & 1) == 0 || !(depth > view.near && x >= 0 && x < width && y >= 0 && y < height)) continue;

        const std::uint64_t word =
            std::uint64_t{std::bit_cast<std::uint32_t>(depth)} << 32 | (lane.first_point(step) + i);
        if (view.point_size * shrink > 1 || view.min_point_size > 1) {
          draw_disc(x, y, disc_size(shrink), word);
          continue;
        }
        const int pixel = static_cast<int>(y) * view.width + static_cast<int>(x);
        if (pixel != run_pixel) {
          if (run_word != empty_pixel) lower_to(nearest + run_pixel, run_word);
          run_pixel = pixel;
          run_word = empty_pixel;
        }
        run_word = std::min(run_word, word);
      }
    }
    if (run_word != empty_pixel) lower_to(nearest + run_pixel, run_word);
  }
};

/// A thread for each point that is drawn.
template <class T>
struct ThinSplat {
  Splat<T> splat;

  HOST_DEVICE void operator()(std::uint32_t item) const {
    const std::uint32_t point = item << splat.view.thinning;
    if (splat.mask.counts[point / block_points] == 0 || !splat.mask.keeps(point)) return;
    splat.if_shown(point, [&](float x, float y, float depth, int size) {
      splat.draw_disc(x, y, size, std::uint64_t{std::bit_cast<std::uint32_t>(depth)} << 32 | point);
    });
  }
};

/// Equal values share the middle of their ranks.
HOST_DEVICE float rank_of(const Key* sorted, const ColumnView& column, std::uint32_t point) {
  const Key key = column.key_at(point);
  const Key* end = thrust::lower_bound(thrust::seq, sorted, sorted + rank_samples, ~Key{0});
  if (end == sorted || !number_keys(column.encoding.type).holds(key)) return NAN;
  const Key* low = thrust::lower_bound(thrust::seq, sorted, end, key);
  const Key* high = thrust::upper_bound(thrust::seq, low, end, key);
  return static_cast<float>(low - sorted + (high - sorted)) / static_cast<float>(2 * (end - sorted));
}

HOST_DEVICE std::uint32_t paint_of(const Paint& paint, std::uint32_t point) {
  const auto value = [&](const ColumnView& column) {
    const Encoding& encoding = column.encoding;
    return stored_as<float>(encoding.type, column.key_at(point)) * static_cast<float>(encoding.scale) +
           static_cast<float>(encoding.offset);
  };
  const auto byte = [](float number) { return number > 0 ? static_cast<std::uint32_t>(std::min(number, 255.0F)) : 0; };
  const auto channel = [&](const ColumnView& column) {
    return byte((value(column) * paint.gain + paint.bias) * 255 + 0.5F);
  };

  const ColumnView& first = paint.columns[0];
  if (paint.kind == Paint::Kind::rgb)
    return channel(first) | channel(paint.columns[1]) << 8 | channel(paint.columns[2]) << 16;
  if (paint.kind == Paint::Kind::classes) {
    const float code = value(first);
    return code > 0 ? static_cast<std::uint32_t>(std::min(code, 0x1p31F)) % 256 : code < 0 ? 255 : 0;
  }
  if (paint.kind == Paint::Kind::rank) return std::bit_cast<std::uint32_t>(rank_of(paint.sorted, first, point));
  return std::bit_cast<std::uint32_t>(Binning(first.encoding.type, *first.extent).fraction(first.key_at(point)));
}

/// As colour_of() in shaders/shade.comp.
HOST_DEVICE std::uint32_t colour_of(std::uint32_t paint, Paint::Kind kind, const Blending& blending) {
  if (kind == Paint::Kind::rgb) return paint;
  if (kind == Paint::Kind::classes) return blending.palette[paint];
  auto place = std::bit_cast<float>(paint);
  if (std::isnan(place)) return 0x73'7373;
  const float span = blending.paint_range[1] - blending.paint_range[0];
  if (kind == Paint::Kind::scalar) place = span > 0 ? (place - blending.paint_range[0]) / span : 0.5F;
  return blending.palette[static_cast<int>(std::rint(place > 0 ? std::min(place, 1.0F) * 255 : 0))];
}

/// How far behind a pixel's nearest point others still count, in steps of which the sums hold 255.
HOST_DEVICE float blend_step(const Projection& view, const Blending& blending, float nearest) {
  const float pixels =
      std::min(view.point_size / (view.perspective ? nearest : 1), static_cast<float>(view.max_point_size));
  return (8 + std::max(pixels, 1.0F)) * blending.pixel_length * (view.perspective ? nearest : 1) / 255;
}

/// The sums are red and green, blue and weight, and depth, 32 bits each.
template <class T>
struct Blend {
  Splat<T> splat;
  Paint paint;
  Blending blending;
  const float* nearest;

  HOST_DEVICE void operator()(Lane lane) const {
    if (splat.mask.counts[lane.block] == 0 || !splat.may_show(lane.block)) return;
    // Neighbours along the Morton curve mostly share a pixel, so each run goes to memory once.
    int run_pixel = 0;
    std::array<std::uint64_t, 3> run{};
    const auto end_run = [&] {
      for (std::size_t i = 0; i < 3 && run[1] != 0; ++i) add_to(blending.sums + 3 * std::size_t(run_pixel) + i, run[i]);
      run = {};
    };
    for_each_point(lane, load_bits(splat.mask, lane), [&](std::uint32_t point, LaneBits) {
      splat.if_shown(point, [&](float x, float y, float depth, int size) {
        const std::uint64_t colour = colour_of(paint_of(paint, point), paint.kind, blending);
        splat.for_each_pixel(x, y, size, [&](int column, int row) {
          const int pixel = row * splat.view.width + column;
          const float behind = (depth - nearest[pixel]) / blend_step(splat.view, blending, nearest[pixel]);
          if (!(behind >= 0 && behind <= 255)) return;
          // A disc fades towards its rim, so that its colour does not jump as it crosses a pixel's edge.
          const float across = static_cast<float>(column) + 0.5F - x;
          const float up = static_cast<float>(row) + 0.5F - y;
          const float inward = std::max(1 - 4 * (across * across + up * up) / static_cast<float>(size * size), 0.0F);
          const auto weight = static_cast<std::uint64_t>(size > 1 ? 1 + 15 * inward * inward : 1);
          if (pixel != run_pixel) end_run();
          run_pixel = pixel;
          run[0] += weight * ((colour & 0xFF) | (colour >> 8 & 0xFF) << 32);
          run[1] += weight * ((colour >> 16 & 0xFF) | std::uint64_t{1} << 32);
          run[2] += weight * static_cast<std::uint64_t>(behind);
        });
      });
    });
    end_run();
  }
};

/// Calls `function` with the Splat for the position's type.
template <class Function>
void with_splat(const PositionView& position, const MaskView& mask, const Projection& view, std::uint64_t* nearest,
                Function function) {
  with_projector(position, view,
                 [&]<class T>(const Projector<T>& projector) { function(Splat<T>{projector, mask, nearest}); });
}

struct ThrustSplatting final : Splatting {
  using Splatting::Splatting;

  void draw(const PositionView& position, MaskView mask, const Projection& view, std::uint64_t* nearest) {
    const Scratch<std::uint16_t> counts_left(device_.arena(), mask.blocks);
    if (position[0].blocks != nullptr && view.thinning == 0 && view.min_point_size == 1) {
      splat_small_blocks(device_, position, mask, view, nearest, counts_left.data());
      mask.counts = counts_left.data();
    }
    with_splat(position, mask, view, nearest, [&]<class T>(const Splat<T>& splat) {
      // A small cloud, such as a lidar frame, has large discs, and too few lanes to occupy a GPU.
      const bool by_lanes = this_system == System::cpu || mask.blocks > 1024;
      if (view.thinning == 0 && by_lanes) return for_each_lane(device_, mask.blocks, splat);
      for_each_index(device_, std::uint64_t{mask.blocks} * block_points >> view.thinning, ThinSplat<T>{splat});
    });
  }

  void splat(const PositionView& position, const MaskView& mask, const Projection& projection, const Paint& paint,
             std::uint64_t* nearest, const PointImages& images) override {
    const std::size_t pixels = std::size_t{1} * projection.width * projection.height;
    device_.fill(nearest, 0xFF, pixels * sizeof *nearest);
    draw(position, mask, projection, nearest);
    if (paint.rejected.bits != nullptr) {
      Projection bold = projection;
      bold.min_point_size = projection.min_rejected_size;
      draw(position, paint.rejected, bold, nearest);
    }
    for_each_index(device_, pixels, [=] DEVICE(std::uint32_t pixel) {
      const std::uint64_t word = nearest[pixel];
      const auto point = static_cast<std::uint32_t>(word);
      const float depth = point == no_point ? 0 : std::bit_cast<float>(static_cast<std::uint32_t>(word >> 32));
      if (images.first_id != 0 && (point == no_point || (images.id[pixel] != no_point && images.depth[pixel] <= depth)))
        return;
      images.id[pixel] = point == no_point ? no_point : images.first_id + point;
      images.depth[pixel] = depth;
      const bool is_rejected = point != no_point && paint.rejected.bits != nullptr && paint.rejected.keeps(point);
      images.paint[pixel] = point == no_point ? 0 : is_rejected ? rejected_paint : paint_of(paint, point);
    });
  }

  void blend(const PositionView& position, const MaskView& mask, const Projection& projection, const Paint& paint,
             const Blending& blending, const PointImages& images) override {
    const std::size_t pixels = std::size_t{1} * projection.width * projection.height;
    device_.fill(blending.sums, 0, 3 * pixels * sizeof *blending.sums);
    with_splat(position, mask, projection, nullptr, [&]<class T>(const Splat<T>& splat) {
      for_each_lane(device_, mask.blocks, Blend<T>{splat, paint, blending, images.depth});
    });
    for_each_index(device_, pixels, [=, kind = paint.kind, blocks = mask.blocks] DEVICE(std::uint32_t pixel) {
      const std::uint32_t id = images.id[pixel];
      const bool is_own = id != no_point && id >= images.first_id && (id - images.first_id) / block_points < blocks;
      if (!is_own || images.paint[pixel] == rejected_paint) return;
      const std::uint64_t* sums = blending.sums + 3 * std::size_t{pixel};
      const auto weight = static_cast<std::uint32_t>(sums[1] >> 32);
      if (weight == 0) {
        images.paint[pixel] = colour_of(images.paint[pixel], kind, blending);
        return;
      }
      const auto mean = [&](std::uint64_t sum) {
        return (static_cast<std::uint32_t>(sum) + weight / 2) / weight & 0xFF;
      };
      images.paint[pixel] = mean(sums[0]) | mean(sums[0] >> 32) << 8 | mean(sums[1]) << 16;
      images.depth[pixel] += blend_step(projection, blending, images.depth[pixel]) * static_cast<float>(sums[2]) /
                             static_cast<float>(weight);
    });
  }

  void sample_values(const ColumnView& column, const MaskView& mask, Key* sorted) override {
    const std::uint64_t places = std::uint64_t{mask.blocks} * block_points;
    for_each_index(device_, rank_samples, [=] DEVICE(std::uint32_t i) {
      const auto point = static_cast<std::uint32_t>(places > rank_samples ? i * places / rank_samples : i);
      const bool counts =
          point < places && mask.keeps(point) && number_keys(column.encoding.type).holds(column.key_at(point));
      sorted[i] = counts ? column.key_at(point) : ~Key{0};
    });
    thrust::sort(policy(device_, rank_samples), sorted, sorted + rank_samples);
  }

  void paint_points(const Paint& paint, const MaskView& mask, const ColumnView& output) override {
    for_each_index(device_, std::uint64_t{mask.blocks} * block_groups, [=] DEVICE(std::uint32_t group) {
      for (std::uint32_t i = 0; i < group_points; ++i) {
        const std::uint32_t point = group * group_points + i;
        if (mask.keeps(point)) output.at<std::uint32_t>(point) = paint_of(paint, point);
      }
    });
  }
};

}  // namespace

template <>
std::unique_ptr<Splatting> make_algorithms<Splatting, this_system>(Device& device) {
  return std::make_unique<ThrustSplatting>(device);
}

}  // namespace cloudsieve
