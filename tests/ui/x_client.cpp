#include "ui/x_client.hpp"

#include <poll.h>

#include <array>
#include <memory>

#include "core/error.hpp"
// Last, since its macros have common names.
#include <X11/Xatom.h>
#include <X11/Xlib.h>

namespace cloudsieve {
namespace {

constexpr long xdnd_version = 5;
constexpr int patience_milliseconds = 90'000;

std::shared_ptr<Display> connect(const std::string& name) {
  Display* display = XOpenDisplay(name.c_str());
  if (display == nullptr) throw Error("cannot open the display {}", name);
  return {display, XCloseDisplay};
}

void set_text(Display* display, Window window, Atom property, Atom type, const std::string& text) {
  XChangeProperty(display, window, property, type, 8, PropModeReplace,
                  reinterpret_cast<const unsigned char*>(text.data()), static_cast<int>(text.size()));
}

std::string uri_list(const std::vector<std::filesystem::path>& files) {
  std::string list;
  for (const auto& file : files) {
    list += "file://";
    for (const unsigned char byte : file.native())
      list += byte == '/' || std::isalnum(byte) != 0 ? std::string(1, static_cast<char>(byte))
                                                     : fmt::format("%{:02X}", byte);
    list += "\r\n";
  }
  return list;
}

}  // namespace

void drop_files(const std::string& display_name, unsigned long window,
                const std::vector<std::filesystem::path>& files) {
  const auto connection = connect(display_name);
  Display* display = connection.get();
  const auto atom = [&](const char* name) { return XInternAtom(display, name, False); };
  const Window source = XCreateSimpleWindow(display, DefaultRootWindow(display), 0, 0, 1, 1, 0, 0, 0);
  const auto tell = [&](const char* message, std::array<long, 4> words) {
    XEvent event{.xclient = {.type = ClientMessage, .window = window, .message_type = atom(message), .format = 32}};
    event.xclient.data.l[0] = static_cast<long>(source);
    std::copy(words.begin(), words.end(), event.xclient.data.l + 1);
    XSendEvent(display, window, False, NoEventMask, &event);
  };
  XSetSelectionOwner(display, atom("XdndSelection"), source, CurrentTime);
  tell("XdndEnter", {xdnd_version << 24, static_cast<long>(atom("text/uri-list"))});
  tell("XdndDrop", {0, CurrentTime});

  for (XEvent event{}; event.type != ClientMessage || event.xclient.message_type != atom("XdndFinished");) {
    pollfd socket{ConnectionNumber(display), POLLIN, 0};
    if (XPending(display) == 0 && poll(&socket, 1, patience_milliseconds) == 0)
      throw Error("the window did not take the drop");
    XNextEvent(display, &event);
    if (event.type != SelectionRequest) continue;
    const XSelectionRequestEvent& request = event.xselectionrequest;
    set_text(display, request.requestor, request.property, request.target, uri_list(files));
    XEvent answer{.xselection = {.type = SelectionNotify,
                                 .requestor = request.requestor,
                                 .selection = request.selection,
                                 .target = request.target,
                                 .property = request.property,
                                 .time = request.time}};
    XSendEvent(display, request.requestor, False, NoEventMask, &answer);
  }
}

void set_dots_per_inch(const std::string& display, int dots) {
  const auto connection = connect(display);
  set_text(connection.get(), XDefaultRootWindow(connection.get()), XA_RESOURCE_MANAGER, XA_STRING,
           fmt::format("Xft.dpi:\t{}\n", dots));
}

}  // namespace cloudsieve
