#pragma once

#include <array>
#include <cstddef>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "cloudsieve/array.hpp"
#include "cloudsieve/cluster_boxes.hpp"
#include "cloudsieve/points.hpp"
#include "cloudsieve/steps.hpp"

namespace cloudsieve::v1 {

/// What a step did, as in the `steps` of the program's JSON.
struct StepReport {
  std::string step;
  std::size_t kept = 0;
  /// Its small results, such as a plane, by name.
  std::map<std::string, std::variant<double, std::vector<double>, std::string>> findings;
  std::vector<std::string> warnings;
  std::optional<std::size_t> selected{};  ///< If it labels, the points that it would keep.
};

/// A coordinate system. What is not known is empty.
struct Crs {
  std::string name;
  std::optional<unsigned> epsg;                ///< Of the horizontal part.
  std::optional<std::string> horizontal_unit;  ///< PROJ's name, such as "metre", "US survey foot" or "degree".
  std::optional<std::string> vertical_unit;
  std::string wkt;
};

/// A scope in which the caller writes a cloud's own buffers, which are its VBOs once it has been drawn. The cloud gives
/// no result and takes no change until the scope ends, and then sees what was written.
class Mapped {
 public:
  /// Each field is one buffer for every so many points.
  static constexpr std::size_t segment_size = std::size_t{1} << 27;

  ~Mapped();
  Mapped(const Mapped&) = delete;
  Mapped& operator=(const Mapped&) = delete;

  /// A value for each point, in the cloud's memory(), until the scope ends. T must be the field's type. A cloud of more
  /// than segment_size points needs a `segment`, and gives the values from segment * segment_size on.
  template <class T>
  [[nodiscard]] T* field(const std::string& name, std::optional<std::size_t> segment = {}) const& {
    return static_cast<T*>(address({name, type_of<T>()}, segment));
  }
  template <class T>
  T* field(const std::string& name, std::optional<std::size_t> segment = {}) const&& = delete;

 private:
  friend class Cloud;
  Mapped(std::shared_ptr<detail::State> state, std::size_t size, Stream stream);
  [[nodiscard]] void* address(const Field& field, std::optional<std::size_t> segment) const;

  std::shared_ptr<detail::State> state_;
};

/// Points, the steps that they go through, and the results. Results describe the kept points, in the order given.
///
/// A cloud belongs to the thread that made it, though any may destroy it. Different clouds are independent.
class Cloud {
 public:
  /// Copies the points. They need the fields x, y and z; red, green and blue are their colour.
  explicit Cloud(const Points& points, Backend backend = Backend::automatic);
  /// It has no points until map() or assign().
  explicit Cloud(const std::vector<Field>& fields, Backend backend = Backend::automatic);
  Cloud(Cloud&&) = default;
  Cloud& operator=(Cloud&&) = default;

  /// These replace the points of a cloud that is not from a file, and keep its steps. They allocate only to outgrow
  /// its room. assign() needs the same fields, and converts between float types. map() keeps the points there were,
  /// adds zeros or drops the last to make `size`, and orders the scope on `stream`.
  void assign(const Points& points);
  [[nodiscard]] Mapped map(std::size_t size, Stream stream = nullptr);

  /// Steps that do not fit the cloud throw, and change nothing. The work is done when a result is asked for.
  void set_steps(const std::vector<Step>& steps);
  [[nodiscard]] std::vector<Step> steps() const;

  /// All points, kept or not.
  [[nodiscard]] std::size_t size() const;
  /// After the steps. A scaled integer, such as a LAS position, counts as float64.
  [[nodiscard]] std::vector<Field> fields() const;
  /// Names match without regard to case, here and everywhere; an exact match wins.
  [[nodiscard]] Field field(const std::string& name) const;
  /// The names of those that hold red, green and blue.
  [[nodiscard]] std::vector<std::string> color_fields() const;
  /// After the steps.
  [[nodiscard]] Crs crs() const;
  /// What was odd about its file, and what the steps have warned of so far.
  [[nodiscard]] std::vector<std::string> warnings() const;
  /// Never `automatic`.
  [[nodiscard]] Backend backend() const;
  /// What every Array and Mapped pointer of this cloud is in.
  [[nodiscard]] Memory memory() const { return backend() == Backend::cpu ? Memory::host : Memory::cuda; }
  /// The CUDA device's number, or -1 on the CPU.
  [[nodiscard]] int gpu() const;

  // On the host. These wait for the device.
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::optional<Bounds> bounds() const;
  /// Of the finite values.
  [[nodiscard]] std::optional<Extremes> extremes(const std::string& field) const;
  /// The number of points in each class of the field "classification" that has any.
  [[nodiscard]] std::map<int, std::size_t> classes() const;
  /// One for each step that no Apply in a window has made permanent.
  [[nodiscard]] std::vector<StepReport> report() const;

  // On the device, without waiting. The first two hold NaN where the host's forms give nothing.
  [[nodiscard]] Array<Bounds> device_bounds(Stream stream = nullptr) const;
  [[nodiscard]] Array<Extremes> device_extremes(const std::string& field, Stream stream = nullptr) const;
  /// 1 or 0 for each of size() points.
  [[nodiscard]] Array<std::uint8_t> mask(Stream stream = nullptr) const;

  // On the device, with an element for each kept point. These wait for count().
  [[nodiscard]] Array<std::int64_t> indices(Stream stream = nullptr) const;
  /// T is float, double or the field's own type.
  template <class T>
  [[nodiscard]] Array<T> values(const std::string& field, Stream stream = nullptr) const {
    return Array<T>(rows({field}, type_of<T>(), stream));
  }
  template <class T>
  [[nodiscard]] Array<std::array<T, 3>> positions(Stream stream = nullptr) const {
    return Array<std::array<T, 3>>(rows({"x", "y", "z"}, type_of<T>(), stream));
  }
  /// Any fields, side by side.
  [[nodiscard]] Bytes rows(const std::vector<std::string>& fields, Type type, Stream stream = nullptr) const;

  // On the device, with an element for each of size() points, as mask() has. A score is NaN, or 0 if it is a count, for
  // a point that did not reach its step.
  template <class T>
  [[nodiscard]] Array<T> all_values(const std::string& field, Stream stream = nullptr) const {
    return Array<T>(all_rows({field}, type_of<T>(), stream));
  }
  [[nodiscard]] Bytes all_rows(const std::vector<std::string>& fields, Type type, Stream stream = nullptr) const;

  /// On the device, by the field "cluster". It waits for their number.
  [[nodiscard]] ClusterBoxes cluster_boxes(Stream stream = nullptr) const;

  /// Waits for all that the cloud has queued.
  void wait() const;
  /// Hands the cloud to the calling thread. Throws while it is in a call, mapped or in a window.
  void adopt_thread();

 private:
  friend struct detail::Access;
  explicit Cloud(std::shared_ptr<detail::State> state) : state_(std::move(state)) {}

  std::shared_ptr<detail::State> state_;
};

}  // namespace cloudsieve::v1
