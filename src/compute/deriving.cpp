#include "compute/deriving.hpp"

#include <thrust/scan.h>
#include <thrust/transform.h>
#include <cuda/iterator>

#include "compute/lanes.hpp"

namespace cloudsieve {
namespace {

using Vector = std::array<double, 3>;

struct Move {
  std::array<ColumnView, 3> input;
  MaskView mask;
  Matrix matrix;
  bool keep_length;

  HOST_DEVICE Vector operator()(std::uint32_t point) const {
    if (!mask.keeps(point)) return {};
    const Vector from = values_at(input, point);
    Vector to{row_times(matrix[0], from), row_times(matrix[1], from), row_times(matrix[2], from)};
    const auto square = [](const Vector& v) { return v[0] * v[0] + v[1] * v[1] + v[2] * v[2]; };
    if (keep_length && square(to) > 0) {
      const double gain = std::sqrt(square(from) / square(to));
      for (double& value : to) value *= gain;
    }
    return to;
  }
};

struct Store {
  std::array<ColumnView, 3> output;
  std::uint32_t first;

  HOST_DEVICE void operator()(std::ptrdiff_t index, const Vector& values) const {
    const auto point = static_cast<std::uint32_t>(first + index);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (output[axis].encoding.type == ScalarType::float32) {
        output[axis].at<float>(point) = static_cast<float>(values[axis]);
      } else {
        output[axis].at<double>(point) = values[axis];
      }
    }
  }
};

/// The key of the nearest number that the encoding has, unless the value is beyond them all.
HOST_DEVICE bool round_to(const Encoding& encoding, double value, Key& key) {
  if (encoding.type == ScalarType::float64) {
    key = key_of(value);
    return true;
  }
  if (encoding.type == ScalarType::float32) {
    key = key_of(static_cast<float>(value));
    return std::isfinite(static_cast<float>(value)) == std::isfinite(value);
  }
  const double stored = std::round((value - encoding.offset) / encoding.scale);
  const Key zero = KeyCodec<Key>(encoding.type).sign;
  const auto least = -static_cast<double>(zero);
  const double numbers = 2 * static_cast<double>(Key{1} << (8 * size_of(encoding.type) - 1));
  if (!(stored >= least && stored < least + numbers)) return false;
  key = stored < 0 ? zero - static_cast<Key>(-stored) : zero + static_cast<Key>(stored);
  return true;
}

struct Assign {
  const Instruction* first;
  const Instruction* last;
  MaskView mask;
  ColumnView before;
  ColumnView column;
  std::uint64_t* faults;

  HOST_DEVICE void operator()(std::uint32_t point) const {
    constexpr double nan = std::numeric_limits<double>::quiet_NaN();
    Key key = before.segments != nullptr ? before.key_at(point) : key_of(nan);
    if (mask.keeps(point)) {
      const double value = evaluate(first, last, point);
      // Each processor makes NaNs with bits of its own.
      if (!round_to(column.encoding, std::isnan(value) ? nan : value, key) && *faults == 0)
        add_to(faults, std::uint64_t{1});
    }
    visit_width(size_of(column.encoding.type), [&](auto bits) {
      using Bits = decltype(bits);
      column.at<Bits>(point) = static_cast<Bits>(KeyCodec<Key>(column.encoding.type).bits(key));
    });
  }
};

struct CopyWhere {
  ColumnView from;
  MaskView mask;
  ColumnView to;

  HOST_DEVICE void operator()(std::uint32_t point) const {
    if (!mask.keeps(point)) return;
    visit_width(size_of(to.encoding.type), [&](auto bits) {
      using Bits = decltype(bits);
      to.at<Bits>(point) = from.at<Bits>(point);
    });
  }
};

struct CopyIn {
  Strided from;
  std::uint32_t first;
  ColumnView column;

  HOST_DEVICE void operator()(std::uint32_t i) const {
    const std::byte* address = from.data + i * from.stride;
    visit_width(size_of(from.type), [&](auto bits) {
      using Bits = decltype(bits);
      if (reinterpret_cast<std::uintptr_t>(address) % sizeof bits == 0) {
        bits = *reinterpret_cast<const Bits*>(address);
      } else {
        memcpy(&bits, address, sizeof bits);
      }
      if (column.encoding.type == from.type) {
        column.at<Bits>(first + i) = bits;
      } else if (column.encoding.type == ScalarType::float32) {
        column.at<float>(first + i) = stored_as<float>(from.type, KeyCodec<Key>(from.type).key(bits));
      } else {
        column.at<double>(first + i) = stored_as<double>(from.type, KeyCodec<Key>(from.type).key(bits));
      }
    });
  }
};

struct CopyOut {
  ColumnView column;
  MaskView mask;
  ColumnView source_index;
  const std::uint8_t* file_bits;
  const std::uint32_t* running;  ///< The bits set in `file_bits` up to the end of each group.
  Strided to;

  HOST_DEVICE void operator()(std::uint32_t point) const {
    if (!mask.keeps(point)) return;
    const std::uint32_t source = source_index.segments != nullptr ? source_index.at<std::uint32_t>(point) : point;
    const std::uint32_t onwards = file_bits[source / group_points] >> source % group_points;
    std::byte* address = to.data + (running[source / group_points] - count_ones(onwards)) * to.stride;
    if (column.segments == nullptr) {
      *reinterpret_cast<std::int64_t*>(address) = source;
    } else if (to.type == column.encoding.type) {
      visit_width(size_of(to.type), [&](auto bits) {
        using Bits = decltype(bits);
        *reinterpret_cast<Bits*>(address) = column.at<Bits>(point);
      });
    } else if (to.type == ScalarType::float32) {
      *reinterpret_cast<float*>(address) = static_cast<float>(column.value_at(point));
    } else {
      *reinterpret_cast<double*>(address) = column.value_at(point);
    }
  }
};

struct ThrustDeriving final : Deriving {
  using Deriving::Deriving;

  void transform(const std::array<ColumnView, 3>& input, const MaskView& mask, const Matrix& matrix, bool keep_length,
                 const std::array<ColumnView, 3>& output) override {
    const Layout layout{std::uint64_t{mask.blocks} * block_points, output[0].segment_shift};
    for (std::uint32_t segment = 0; segment < layout.segments(); ++segment) {
      const std::uint32_t first = layout.first_of(segment);
      const auto points = thrust::counting_iterator<std::uint64_t>(first);
      thrust::transform(policy(device_, layout.points_in(segment)), points, points + layout.points_in(segment),
                        cuda::make_tabulate_output_iterator(Store{output, first}),
                        Move{input, mask, matrix, keep_length});
    }
  }

  Scratch<std::uint32_t> running_counts(const std::uint8_t* bits, std::uint32_t groups) {
    Scratch<std::uint32_t> running(device_.arena(), groups);
    const auto kept = thrust::make_transform_iterator(indices, KeptInGroup{bits});
    thrust::inclusive_scan(policy(device_, groups), kept, kept + groups, running.data());
    return running;
  }

  void assign(std::span<const Instruction> program, const MaskView& mask, const ColumnView& before,
              const ColumnView& column, std::uint64_t* faults) override {
    const auto copy = to_device(device_, program);
    for_each_index(device_, std::uint64_t{mask.blocks} * block_points,
                   Assign{copy.data(), copy.data() + program.size(), mask, before, column, faults});
  }

  void copy_where(const ColumnView& from, const MaskView& mask, const ColumnView& to) override {
    for_each_index(device_, std::uint64_t{mask.blocks} * block_points, CopyWhere{from, mask, to});
  }

  void copy_in(const Strided& from, std::uint32_t first, std::uint32_t count, const ColumnView& column) override {
    for_each_index(device_, count, CopyIn{from, first, column});
  }

  void copy_out(const ColumnView& column, const MaskView& mask, const ColumnView& source_index,
                const std::uint8_t* file_bits, const Strided& to) override {
    const std::uint32_t groups = mask.blocks * block_groups;
    const auto running = running_counts(file_bits, groups);
    for_each_index(device_, std::uint64_t{groups} * group_points,
                   CopyOut{column, mask, source_index, file_bits, running.data(), to});
  }

  void unpack_bits(const std::uint8_t* bits, std::uint32_t count, std::uint8_t* bytes) override {
    for_each_index(device_, count, [=] DEVICE(std::uint32_t i) { bytes[i] = bits[i / 8] >> i % 8 & 1; });
  }

  void decode(const Encoding& encoding, const KeyRange* keys, double* ends, std::uint32_t gap) override {
    run_once(device_, [=] DEVICE {
      constexpr double none = std::numeric_limits<double>::quiet_NaN();
      ends[0] = keys->empty() ? none : value_of(encoding, keys->low);
      ends[gap] = keys->empty() ? none : value_of(encoding, keys->high);
    });
  }

  void box_edges(const double* box, double* vertices) override {
    for_each_index(device_, edge_vertices, [=] DEVICE(std::uint32_t vertex) {
      // Eight vertices for each axis: bit 0 is the end of the edge along it, and bits 1 and 2 are which edge.
      for (std::uint32_t bit = 0; bit < 3; ++bit) {
        const std::uint32_t axis = (vertex / 8 + bit) % 3;
        vertices[3 * vertex + axis] = std::isnan(box[0]) ? 0 : box[3 * (vertex >> bit & 1) + axis];
      }
    });
  }
};

}  // namespace

template <>
std::unique_ptr<Deriving> make_algorithms<Deriving, this_system>(Device& device) {
  return std::make_unique<ThrustDeriving>(device);
}

}  // namespace cloudsieve
