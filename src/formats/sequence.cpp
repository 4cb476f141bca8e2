#include "formats/sequence.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <sstream>

#include "core/address.hpp"
#include "core/error.hpp"
#include "core/number.hpp"
#include "core/text.hpp"
#include "formats/format.hpp"
#include "formats/input_file.hpp"
#include "formats/limits.hpp"

namespace cloudsieve {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view digits = "0123456789";

std::optional<Nanoseconds> in_nanoseconds(std::optional<Number> time, Number unit) {
  if (!time || *time < 0 || *time * unit > 4e18L) return std::nullopt;
  return std::llround(*time * unit);
}

/// "1550125637.223826.pcd", or the same in milliseconds, microseconds or nanoseconds without the point.
std::optional<Nanoseconds> time_in_name(const fs::path& file) {
  const std::string stem = formats::unpacked_name(file).stem();
  if (stem.starts_with('0') || stem.find_first_not_of(".0123456789") != std::string::npos) return std::nullopt;
  constexpr std::size_t digits_of_seconds = 10;
  const std::size_t length = std::min(stem.find('.'), stem.size());
  if (length < digits_of_seconds || length > digits_of_seconds + 9 || (length - digits_of_seconds) % 3 != 0)
    return std::nullopt;
  // Apart, since a double cannot hold all of their digits.
  const Number unit = std::pow(10.0L, digits_of_seconds + 9 - length);
  const auto whole = in_nanoseconds(parse_number(stem.substr(0, length)), unit);
  const auto rest = in_nanoseconds(parse_number("0" + stem.substr(length)), unit);
  return whole && rest ? std::optional(*whole + *rest) : std::nullopt;
}

/// Seconds, or "2011-09-26 13:02:25.964389445", which is taken as UTC.
std::optional<Nanoseconds> time_in_line(std::string_view line) {
  if (line.find(':') == line.npos) return in_nanoseconds(parse_number(line), one_second);
  std::tm minute{};
  std::istringstream words{std::string(line)};
  std::string seconds;
  if (!(words >> std::get_time(&minute, "%Y-%m-%d %H:%M:") >> seconds)) return std::nullopt;
  const auto whole = in_nanoseconds(timegm(&minute), one_second);
  const auto rest = in_nanoseconds(parse_number(seconds), one_second);
  return whole && rest ? std::optional(*whole + *rest) : std::nullopt;
}

std::vector<Nanoseconds> times_of(std::span<const std::string> files) {
  std::vector<Nanoseconds> times;
  const auto are_complete = [&] { return times.size() == files.size() && std::ranges::is_sorted(times); };
  for (const std::string& file : files) {
    const auto time = time_in_name(file);
    if (!time) break;
    times.push_back(*time);
  }
  for (const char* name : {"times.txt", "timestamps.txt"}) {
    const fs::path list = fs::absolute(files[0]).parent_path().parent_path() / name;
    if (std::error_code absent; are_complete() || !is_regular_file(list, absent)) continue;
    times.clear();
    try {
      const std::string text = formats::InputFile(list).read_up_to(0, formats::max_metadata_bytes);
      for (const std::string_view line : split(text, '\n')) {
        if (const auto time = time_in_line(trimmed(line))) times.push_back(*time);
      }
    } catch (const Error&) {
      return {};
    }
  }
  return are_complete() ? times : std::vector<Nanoseconds>{};
}

struct NumberPlace {
  std::size_t start;
  std::size_t length;
  std::size_t width;
};

std::optional<NumberPlace> number_place_in(std::string_view name) {
  for (std::size_t start = name.find('%'); start != name.npos; start = name.find('%', start + 1)) {
    const std::size_t end = name.find_first_not_of(digits, start + 1);
    if (end == name.npos || name[end] != 'd' || end - start > 3) continue;
    std::size_t width = 0;
    std::from_chars(&name[start + 1], &name[end], width);
    return NumberPlace{start, end + 1 - start, width};
  }
  return std::nullopt;
}

}  // namespace

Sequence::Sequence(std::vector<std::string> files, ReadOptions options, std::size_t trail,
                   std::shared_ptr<const Recording> opened)
    : files_(std::move(files)), options_(std::move(options)), trail_(trail), recording_(std::move(opened)) {
  if (files_.empty()) throw UsageError("no file to read");
  const Progress progress = std::exchange(options_.progress, nullptr);
  const std::vector<fs::path> paths(files_.begin(), files_.end());
  try {
    if (!recording_ && are_recordings(paths)) recording_ = Recording::open(paths, progress);
    if (recording_) {
      topic_ = &recording_->topic(options_.choice.topic, options_.takes_any_topic);
      options_.choice.topic = topic_->name;
    } else {
      times_ = times_of(files_);
    }
    chosen_ = std::exchange(options_.choice.frames, std::nullopt).value_or(FrameRange{}).within(size());
  } catch (const Cancelled&) {
    throw;
  } catch (const Error& error) {
    throw Error("{}: {}", files_[0], error.what());
  }
}

Sequence::Frame Sequence::at(FrameRange together) const {
  const FrameRange range = together.within(size()).with_trail(trail_);
  if (!recording_) {
    const auto own = std::span(files_).subspan(range.first, range.size());
    return {{own.begin(), own.end()}, options_};
  }
  Frame frame{files_, options_};
  frame.read.choice.frames = range;
  return frame;
}

fs::path Sequence::name_of(std::size_t number) const {
  if (!recording_) {
    // An address may end in a query, which is often a secret.
    const std::string& name = files_.at(number);
    return formats::unpacked_name(
        fs::path(is_address(name) ? name.substr(0, name.find_first_of("?#")) : name).filename());
  }
  return fmt::format("{}-{:06}.pcd", stem_of_recording(files_[0]), number);
}

std::size_t frame_at(std::span<const Nanoseconds> times, Nanoseconds time) {
  const std::size_t next = std::ranges::lower_bound(times, time) - times.begin();
  return next > 0 && (next == times.size() || time - times[next - 1] < times[next] - time) ? next - 1 : next;
}

std::string stem_of_recording(const fs::path& path) {
  const fs::path whole = absolute(path).lexically_normal();
  std::string name = formats::unpacked_name((whole.has_filename() ? whole : whole.parent_path()).filename());
  if (const formats::Format* format = formats::format_by_ending(name)) {
    for (const formats::Ending& ending : format->endings) {
      if (lower_case(name).ends_with(ending.text)) return name.substr(0, name.size() - ending.text.size());
    }
  }
  return name;
}

fs::path numbered(const fs::path& path, std::size_t number) {
  std::string name = path.filename();
  if (const auto place = number_place_in(name)) {
    name.replace(place->start, place->length, fmt::format("{:0{}}", number, place->width));
  } else {
    name = fmt::format("{}-{:06}{}", path.stem().native(), number, path.extension().native());
  }
  return path.parent_path() / name;
}

bool has_place_for_number(const fs::path& path) { return number_place_in(path.filename().native()).has_value(); }

}  // namespace cloudsieve
