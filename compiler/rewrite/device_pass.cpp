// ROCm compiles a source twice, and defines __HIP_DEVICE_COMPILE__ only for the device. A function may therefore add
// atomically in a kernel and plainly on the host. Here one function must serve both:
//
//   __device__ void f() { HOST }           becomes   __device__ void f() { DEVICE }
//   __host__ __device__ void g() { HOST }  becomes   ... g() { if (is_in_kernel()) { DEVICE } else { HOST } }
#include <utility>

#include "rewrite/rewrite.hpp"
#include "rewrite/syntax.hpp"

namespace sheaf::rewrite {
namespace {

struct Body {
  Range tokens;
  long long line;
  bool serves_host;
};

/// By their file and signature, in the order of the source.
using Bodies = std::map<std::pair<std::string_view, std::string>, std::vector<Body>>;

/// Those of the outermost functions that a kernel may call. As in Clang, that is any lambda too.
Bodies find_bodies(const Source& source) {
  Bodies found;
  for (Position at = 0; at < source.size(); ++at) {
    Range head{at, at};
    Position open = 0;
    if (const std::optional<Position> body = body_of_lambda(source, at)) {
      head.end = open = *body;
    } else if (is_any_of(source[at], {"__device__", "__global__"})) {
      const std::optional<Function> function = function_defined_at(source, at);
      if (!function) continue;
      head = {start_of_declaration(source, at), source.after(function->parameters)};
      open = function->body;
    } else {
      continue;
    }
    std::string signature;
    for (Position word = head.first; word < head.end; ++word) signature.append(source[word]).append(" ");
    const auto has = [&](std::string_view word) { return signature.find(word) != std::string::npos; };
    const bool serves_host = has("__host__ ") || !(has("__device__ ") || has("__global__ "));
    const Location place = source.location(open);
    found[{place.file, signature}].push_back({{open, source.after(open)}, place.line, serves_host});
    at = source.partner(open);
  }
  return found;
}

/// By the first token of the host's body.
using Pairs = std::map<Position, std::pair<Body, Body>>;

/// Where a file has a signature more often in one pass than in the other, only the line can tell them apart.
Pairs pair_bodies(const Bodies& of_host, const Bodies& of_device) {
  Pairs pairs;
  for (const auto& [key, bodies] : of_host) {
    const auto found = of_device.find(key);
    if (found == of_device.end()) continue;
    const std::vector<Body>& twins = found->second;
    for (std::size_t index = 0; index < bodies.size(); ++index) {
      const Body& body = bodies[index];
      const auto twin = twins.size() == bodies.size() ? twins.begin() + static_cast<std::ptrdiff_t>(index)
                                                      : std::ranges::find(twins, body.line, &Body::line);
      if (twin != twins.end()) pairs.emplace(body.tokens.first, std::pair(body, *twin));
    }
  }
  return pairs;
}

bool are_alike(const Source& a, Range in_a, const Source& b, Range in_b) {
  for (; in_a.first < in_a.end && in_b.first < in_b.end; ++in_a.first, ++in_b.first) {
    if (a[in_a.first] != b[in_b.first]) return false;
  }
  return in_a.first == in_a.end && in_b.first == in_b.end;
}

/// Makes the next text stand on the token's line.
std::string line_marker(const Source& source, Position at) {
  const auto [file, line, is_system_header] = source.location(at);
  return "\n# " + std::to_string(line) + " \"" + std::string(file) + (is_system_header ? "\" 3\n" : "\"\n");
}

std::string with_its_lines(const Source& source, Range range) {
  return line_marker(source, range.first) + std::string(source[range.first].begin(), source[range.end - 1].end());
}

}  // namespace

std::string merge_passes(std::string_view host_pass, std::string_view device_pass) {
  if (host_pass == device_pass) return std::string(host_pass);
  const Source host(host_pass);
  const Source device(device_pass);
  std::string result;
  const char* copied = host_pass.begin();
  for (const auto& [open, pair] : pair_bodies(find_bodies(host), find_bodies(device))) {
    const auto& [body, twin] = pair;
    if (are_alike(host, body.tokens, device, twin.tokens)) continue;
    const Position close = body.tokens.end - 1;
    result.append(copied, host[open].begin());
    if (body.serves_host) {
      result += "{ if (::sheaf::kernel::is_in_kernel())" + with_its_lines(device, twin.tokens) + " else" +
                with_its_lines(host, body.tokens) + " }";
    } else {
      result += with_its_lines(device, twin.tokens) + line_marker(host, close);
    }
    copied = host[close].end();
  }
  return result.append(copied, host_pass.end());
}

}  // namespace sheaf::rewrite
