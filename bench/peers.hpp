// The problems that the benchmark poses, and how a peer library enters the contest for them.
// All arrays are in device memory, alpha is 1 and beta is 0.
#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

namespace sheaf::bench {

using Index = std::int64_t;

/// `run` solves the problem and returns when it is solved.
struct Contestant {
  std::string name;
  std::function<void()> run;
  std::function<void()> deliver = [] {};  ///< Copies a result that `run` allocated to where it is checked. Not timed.
  std::function<std::size_t()> workspace = [] { return 0; };  ///< The bytes of buffers that `run` has asked for.
  std::function<void()> restore = [] {};  ///< Puts back the inputs that `run` overwrites. Not timed.
  bool is_rival = true;                   ///< Otherwise its time is only shown beside the best peer's.
};

using Contestants = std::vector<Contestant>;

/// One product; its offsets count elements from the start of the arrays.
struct Product {
  int m;
  int n;
  int k;
  Index a;
  int lda;
  Index b;
  int ldb;
  Index c;
  int ldc;
};

template <class T>
struct Ragged {
  bool transposes_b;
  std::vector<Product> groups;
  const T* a;
  const T* b;
  T* c;
};

/// Members that lie back to back.
template <class T>
struct Uniform {
  int m;
  int n;
  int k;
  int count;
  const T* a;
  const T* b;
  T* c;
  int gap = 0;  ///< After each column. Peers get none.

  Product member(Index i) const {
    return {m, n, k, i * (m + gap) * k, m + gap, i * (k + gap) * n, k + gap, i * (m + gap) * n, m + gap};
  }
};

/// Vectors of one length, back to back.
struct Sums {
  int n;
  int count;
  const float* x;
  float* results;
};

struct CsrArrays {
  int entries;
  int* starts;
  int* columns;
  double* values;
};

/// C = A A, with sorted rows. On the GPU it goes into the arrays of `c`. On the CPU, where the libraries allocate their
/// results, each run frees the last result and allocates a new one.
struct Square {
  int rows;
  CsrArrays a;
  CsrArrays c;

  /// Copies a result in host memory to `c`, unless its size is wrong.
  void take(const CsrArrays& result) const {
    if (result.entries != c.entries) return;
    std::copy_n(result.starts, rows, c.starts);
    c.starts[rows] = result.entries;
    std::copy_n(result.columns, c.entries, c.columns);
    std::copy_n(result.values, c.entries, c.values);
  }
};

/// The values of that square again, into the pattern that an earlier stage has found.
struct RepeatedSquare : Square {};

/// y = A x. What a library can learn about A beforehand is not timed.
struct MatrixTimesVector {
  int rows;
  CsrArrays a;
  double* x;
  double* y;
};

/// The same for BSR. Its rows and entries count blocks.
struct BlocksTimesVector : MatrixTimesVector {
  int side;
  bool by_rows;
};

/// Solves L y = x for the lower triangle of A. The analysis is not timed.
struct LowerSolve : MatrixTimesVector {};

/// Its rows start `offset` reals into both arrays, and are `length` + 2 reals apart.
struct Latitude {
  int length;
  Index offset;
};

/// `fields` real transforms for each latitude, the longest first. Here and below, a peer may overwrite both arrays as
/// it plans, and the input of a transform to real data.
template <class T>
struct RaggedFourier {
  bool is_inverse;
  int fields;
  std::vector<Latitude> latitudes;
  T* in;
  T* out;
};

enum class Domain { complex, real_to_complex, complex_to_real };

/// Packed members, with the slowest dimension first. A complex transform goes forward.
template <class T>
struct UniformFourier {
  Domain domain;
  std::vector<int> sizes;
  int count;
  T* in;
  T* out;
};

enum class Engine { philox, xorwow, mrg32k3a, sobol };

/// Uniform between 0 and 1, or standard normal.
template <class T>
struct RandomNumbers {
  Engine engine;
  bool is_normal;
  Index count;
  T* out;
};

/// Whether the user wants Sheaf timed alone.
inline bool skips_peers = false;

/// A peer's source file defines one of these for each kind of problem that it can solve.
template <class Problem>
class Peer {
 public:
  using Enter = Contestants (*)(const Problem&);

  Peer(const char* backend, Enter enter) { all().push_back({backend, enter}); }

  static Contestants contestants(const std::string& backend, const Problem& problem) {
    Contestants entered;
    for (const Entry& entry : all()) {
      if (skips_peers || entry.backend != backend) continue;
      for (Contestant& contestant : entry.enter(problem)) entered.push_back(std::move(contestant));
    }
    return entered;
  }

 private:
  struct Entry {
    std::string backend;
    Enter enter;
  };

  static std::vector<Entry>& all() {
    static std::vector<Entry> entries;
    return entries;
  }
};

/// A peer's line in the report's heading, with its version.
class Description {
 public:
  Description(const char* backend, std::string (*describe)()) { all().emplace(backend, describe); }

  static std::multimap<std::string, std::string (*)()>& all() {
    static std::multimap<std::string, std::string (*)()> descriptions;
    return descriptions;
  }
};

/// The one of two routines that suits T.
template <class T, class ForFloat, class ForDouble>
auto pick(ForFloat for_float, ForDouble for_double) {
  if constexpr (std::is_same_v<T, float>) {
    return for_float;
  } else {
    return for_double;
  }
}

}  // namespace sheaf::bench
