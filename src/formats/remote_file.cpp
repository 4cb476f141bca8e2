// libcurl is loaded on first use. It is the machine's own, which knows the machine's certificates.
#include "formats/remote_file.hpp"

#include <curl/curl.h>
#include <dlfcn.h>

#include <algorithm>
#include <array>
#include <cinttypes>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "core/error.hpp"
#include "core/text.hpp"

#define LIBCURL(name) reinterpret_cast<decltype(&(curl_##name))>(symbol("curl_" #name))

namespace cloudsieve::formats {
namespace {

constexpr std::size_t first_request_bytes = 4096;
constexpr std::size_t most_kept_bytes = 8 << 20;
constexpr int attempts = 4;
constexpr std::chrono::milliseconds first_pause(250);

void* symbol(const char* name) {
  static void* const library = [] {
    void* const handle = dlopen("libcurl.so.4", RTLD_NOW | RTLD_LOCAL);
    if (handle == nullptr) throw Error("an address needs libcurl, which cannot be loaded: {}", dlerror());
    reinterpret_cast<decltype(&curl_global_init)>(dlsym(handle, "curl_global_init"))(CURL_GLOBAL_DEFAULT);
    return handle;
  }();
  return dlsym(library, name);
}

/// For a connection, and for each next byte.
long seconds_to_wait() {
  const char* text = std::getenv("CLOUDSIEVE_HTTP_TIMEOUT");
  const long seconds = text != nullptr ? std::strtol(text, nullptr, 10) : 0;
  return seconds > 0 ? seconds : 10;
}

}  // namespace

struct RemoteFile::Answer {
  std::size_t wanted = 0;
  CURLcode code = CURLE_OK;
  std::string cause;
  long status = 0;
  std::map<std::string, std::string> headers;  ///< By their names in lower case.
  std::string bytes;
  std::uint64_t first = 0;
  Version version;

  static std::size_t take_header(const char* text, std::size_t /*one*/, std::size_t size, Answer* answer) {
    std::string_view line(text, size);
    line = line.substr(0, line.find_first_of("\r\n"));
    if (const std::size_t colon = line.find(':'); colon != line.npos)
      answer->headers[lower_case(line.substr(0, colon))] = trimmed(line.substr(colon + 1));
    return size;
  }
  /// It breaks off a body that is longer than was asked for.
  static std::size_t take_bytes(const char* more, std::size_t /*one*/, std::size_t size, Answer* answer) {
    if (answer->bytes.size() + size > answer->wanted) return 0;
    answer->bytes.append(more, size);
    return size;
  }

  [[nodiscard]] bool may_pass() const {
    constexpr std::array passing{CURLE_COULDNT_CONNECT, CURLE_PARTIAL_FILE, CURLE_OPERATION_TIMEDOUT, CURLE_GOT_NOTHING,
                                 CURLE_SEND_ERROR,      CURLE_RECV_ERROR,   CURLE_HTTP2_STREAM};
    return status == 408 || status == 429 || status >= 500 || std::ranges::count(passing, code) != 0;
  }

  void require_range() {
    if (status == 200 && headers["content-type"].starts_with("text/html"))
      throw Error("it is a web page; give a file's address");
    if (status == 200) throw Error("the server ignores requests for a range of bytes; download the file first");
    if (status / 100 == 3 && headers.contains("location"))
      throw Error("the server sends it on to {}; open that address if you trust it", printable(headers["location"]));
    if (status == 416) throw Error("the file on the server is empty, or has shrunk while it was read");
    const std::string tries = may_pass() ? fmt::format(", {} times", attempts) : "";
    if (status != 206 && status != 0) throw Error("the server answered with status {}{}", status, tries);
    if (code != CURLE_OK) throw Error("the request failed{}: {}", tries, cause);
    std::uint64_t last = 0;
    // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the numbers are checked against the body.
    if (std::sscanf(headers["content-range"].c_str(), "bytes %" SCNu64 "-%" SCNu64 "/%" SCNu64, &first, &last,
                    &version.size) != 3 ||
        last - first + 1 != bytes.size() || last >= version.size)
      throw Error("the server does not say which bytes it has sent, or how long the file is");
    version.tag = headers["etag"];
    version.date = headers["last-modified"];
  }
};

std::shared_ptr<RemoteFile> RemoteFile::open(const std::string& address) {
  static std::mutex mutex;
  static std::map<std::string, std::weak_ptr<RemoteFile>> known;
  std::unique_lock lock(mutex);
  std::erase_if(known, [](const auto& entry) { return entry.second.expired(); });
  if (auto file = known[address].lock()) return file;
  lock.unlock();
  auto file = std::make_shared<RemoteFile>(address);
  lock.lock();
  known[address] = file;
  return file;
}

RemoteFile::RemoteFile(std::string address) : address_(std::move(address)) {
  Answer answer = ask_patiently(0, first_request_bytes);
  version_ = answer.version;
  kept_[answer.first] = std::move(answer.bytes);
}

RemoteFile::Connection RemoteFile::take_connection() {
  const std::scoped_lock lock(mutex_);
  if (idle_.empty()) return {LIBCURL(easy_init)(), LIBCURL(easy_cleanup)};
  Connection connection = std::move(idle_.back());
  idle_.pop_back();
  return connection;
}

RemoteFile::Answer RemoteFile::ask(std::uint64_t offset, std::size_t count) {
  Connection connection = take_connection();
  Answer answer{count};
  const std::string range = fmt::format("{}-{}", offset, offset + count - 1);
  const auto set = [&](CURLoption option, auto value) { LIBCURL(easy_setopt)(connection.get(), option, value); };
  set(CURLOPT_URL, address_.c_str());
  set(CURLOPT_RANGE, range.c_str());
  set(CURLOPT_USERAGENT, "cloudsieve");
  set(CURLOPT_NOSIGNAL, 1L);
  set(CURLOPT_CONNECTTIMEOUT, seconds_to_wait());
  set(CURLOPT_LOW_SPEED_TIME, seconds_to_wait());
  set(CURLOPT_LOW_SPEED_LIMIT, 100L);
  set(CURLOPT_HEADERFUNCTION, &Answer::take_header);
  set(CURLOPT_HEADERDATA, &answer);
  set(CURLOPT_WRITEFUNCTION, &Answer::take_bytes);
  set(CURLOPT_WRITEDATA, &answer);
  answer.code = LIBCURL(easy_perform)(connection.get());
  answer.cause = LIBCURL(easy_strerror)(answer.code);
  LIBCURL(easy_getinfo)(connection.get(), CURLINFO_RESPONSE_CODE, &answer.status);
  const std::scoped_lock lock(mutex_);
  idle_.push_back(std::move(connection));
  return answer;
}

RemoteFile::Answer RemoteFile::ask_patiently(std::uint64_t offset, std::size_t count) {
  Answer answer = ask(offset, count);
  for (int failed = 1; failed < attempts && answer.may_pass(); ++failed) {
    std::this_thread::sleep_for(first_pause * (1 << (failed - 1)));
    answer = ask(offset, count);
  }
  answer.require_range();
  return answer;
}

void RemoteFile::read_into(char* bytes, std::uint64_t offset, std::size_t count) {
  if (count == 0) return;
  std::unique_lock lock(mutex_);
  if (auto kept = kept_.upper_bound(offset); kept != kept_.begin()) {
    const auto& [first, held] = *--kept;
    if (offset + count <= first + held.size()) return void(held.copy(bytes, count, offset - first));
  }
  lock.unlock();
  Answer answer = ask_patiently(offset, count);
  if (answer.version != version_) throw Error("the file changed on the server while it was read; open it again");
  if (answer.first != offset || answer.bytes.size() != count)
    throw Error("the server sent other bytes than were asked for");
  answer.bytes.copy(bytes, count);
  lock.lock();
  if (kept_bytes_ + count > most_kept_bytes) return;
  kept_bytes_ += count;
  kept_[offset] = std::move(answer.bytes);
}

}  // namespace cloudsieve::formats
