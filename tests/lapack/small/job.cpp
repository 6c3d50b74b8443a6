#include "job.hpp"

#include <dlfcn.h>

#include <cstring>

#include "inputs.hpp"

namespace sheaf::test::small {
namespace {

Index first_row(char part, Index column) { return part == 'L' ? column : 0; }
Index end_row(char part, Index column, Index rows) { return part == 'N' ? 0 : part == 'U' ? column + 1 : rows; }

template <class Part>
void narrow(const Number* from, Index size, bool is_complex, char* bytes) {
  auto* to = reinterpret_cast<Part*>(bytes);
  for (const Number* x = from; x != from + size; ++x) {
    *to++ = static_cast<Part>(x->real());
    if (is_complex) *to++ = static_cast<Part>(x->imag());
  }
}

template <class Part>
void widen(const char* bytes, Index size, bool is_complex, Number* to) {
  const auto* from = reinterpret_cast<const Part*>(bytes);
  for (Index i = 0; i < size; ++i) to[i] = is_complex ? Number(from[2 * i], from[2 * i + 1]) : Number(from[i]);
}

/// x86-64 and AArch64 give each integer and pointer a whole word, and pass real numbers apart from them. So this one
/// signature serves every function, and a tolerance of 0 has the same bits in either precision.
constexpr std::size_t most_words = 24;

template <std::size_t... At>
int pass(void* function, const std::vector<Index>& words, std::index_sequence<At...> /*positions*/) {
  return reinterpret_cast<int (*)(double, decltype(Index{At})...)>(function)(0, words[At]...);
}

}  // namespace

Job::Job(const Routine& called, const Settings& chosen, const std::vector<Matrix>& matrices)
    : routine(called), settings(chosen), m(matrices[0].rows), n(matrices[0].columns), count(std::ssize(matrices)) {
  using enum Element;
  using enum Passing;
  const Task task = routine.task;
  const Index k = std::min(m, n);
  char written = triangle();
  if (task == Task::eigen && option(0) == 'V') written = 'A';
  if (routine.name == "syevj" && option(0) == 'N') written = 'N';
  a = place(number, listed_matrix, m, n, written);
  if (task == Task::solve || task == Task::least_squares)
    b = place(number, listed_matrix, std::max(m, n), settings.nrhs);
  if (routine.name == "getri_outofplace") b = place(number, listed_matrix, n, n);
  if (task == Task::svd) {
    const auto vectors = [&](char job, Index all) { return job == 'A' ? all : job == 'S' ? k : 0; };
    u = place(number, matrix, m, vectors(option(0), m));
    v = place(number, matrix, vectors(option(1), n), n);
  }
  if (task == Task::qr) tau = place(number, vector, k, 1);
  if (routine.input == Input::general && (task == Task::lu || task == Task::solve || task == Task::invert)) {
    pivots = place(integer, vector, k, 1);
  }
  if (routine.is_spectral()) {
    values = place(real, vector, k, 1);
    scratch = place(real, vector, task == Task::eigen ? n : k - 1, 1);
    residual = place(real, packed, 1, 1);
    sweeps = place(integer, packed, 1, 1);
  }
  if (task != Task::qr) info = place(integer, packed, 1, 1);
  device_.emplace(size_);
  upload(matrices);
}

Job::Array Job::place(Element element, Passing passing, Index rows, Index columns, char written) {
  constexpr Index alignment = 256;
  const Index padding = passing == Passing::packed ? 0 : settings.padding;
  const Index ld = std::max<Index>(rows + padding, 1);
  Array array{element, passing, rows, columns, written, ld, ld * columns + padding, 0, size_};
  const auto reserve = [&](Index bytes) { size_ += (bytes / alignment + 1) * alignment; };
  if (passing == Passing::listed_matrix) reserve(count * Index{sizeof(void*)});
  array.start = size_ + settings.padding * width(array);
  reserve((count * array.stride + settings.padding) * width(array));
  return array;
}

std::array<const Job::Array*, 11> Job::arrays() const {
  return {&a, &b, &u, &v, &tau, &values, &pivots, &info, &scratch, &residual, &sweeps};
}

Index Job::width(const Array& array) const {
  if (array.element == Element::integer) return sizeof(int);
  const bool is_complex = array.element == Element::number && settings.precision.is_complex();
  return (settings.precision.is_single() ? 4 : 8) * (is_complex ? 2 : 1);
}

/// Members that are behind pointers lie in reverse.
Index Job::offset(const Array& array, Index member, Index column) const {
  const bool is_listed = settings.form == Form::pointers && array.passing == Passing::listed_matrix;
  return array.start + ((is_listed ? count - 1 - member : member) * array.stride + column * array.ld) * width(array);
}

void Job::store(const Array& array, Index member, const Matrix& matrix, char part) {
  for (Index j = 0; j < matrix.columns; ++j) {
    const Index first = first_row(part, j);
    (settings.precision.is_single() ? narrow<float>
                                    : narrow<double>)(&matrix(first, j), end_row(part, j, matrix.rows) - first,
                                                      settings.precision.is_complex(),
                                                      &given_[offset(array, member, j) + first * width(array)]);
  }
}

Matrix Job::load(const Image& image, const Array& array, Index member) const {
  auto* convert = settings.precision.is_single() ? widen<float> : widen<double>;
  if (array.element == Element::integer) convert = widen<int>;
  Matrix matrix(array.rows, array.columns);
  for (Index j = 0; array.rows > 0 && j < array.columns; ++j) {
    convert(&image[offset(array, member, j)], array.rows,
            array.element == Element::number && settings.precision.is_complex(), &matrix(0, j));
  }
  return matrix;
}

void Job::upload(const std::vector<Matrix>& matrices, const Matrix& right_side) {
  constexpr char ordinary = 0x40;  // Such bytes are 3 in float, and 32 in double.
  given_.assign(size_, ordinary);
  for (const Array* array : arrays()) {
    for (Index member = 0; array->stride > 0 && member < count; ++member) {
      const Index at = offset(*array, member);
      if (member % 2 == 1) std::memset(&given_[at], 0xff, array->stride * width(*array));
      const char* const pointer = device_->get() + at;
      if (array->passing != Passing::listed_matrix) continue;
      std::memcpy(&given_[array->pointers + member * sizeof pointer], &pointer, sizeof pointer);
    }
  }
  const bool solves = routine.task == Task::solve || routine.task == Task::least_squares;
  Random random(2);
  const Matrix unit =
      random_matrix(settings.precision, solves && option(0) == 'N' ? m : n, solves ? settings.nrhs : 0, random);
  for (Index member = 0; member < count; ++member) {
    const Matrix& matrix = matrices[member];
    store(a, member, matrix, triangle());
    if (solves) store(b, member, right_side.rows > 0 ? right_side : lowered(unit, -exponent_of(matrix)), 'A');
  }
  device_->assign(given_);
  ok(hipDeviceSynchronize());
}

void Job::for_written(const Array& array, Index member, const std::function<void(Index, Index)>& visit) const {
  for (Index j = 0; j < array.columns; ++j) {
    const Index first = first_row(array.written, j);
    visit(offset(array, member, j) + first * width(array),
          (end_row(array.written, j, array.rows) - first) * width(array));
  }
}

void Job::download() {
  ok(hipDeviceSynchronize());
  found_ = device_->host();
  Image allowed = given_;
  const std::function take = [&](Index at, Index bytes) { std::memcpy(&allowed[at], &found_[at], bytes); };
  for (const Array* array : arrays()) {
    for (Index member = 0; member < count; ++member) for_written(*array, member, take);
  }
  if (allowed == found_) return;
  ADD_FAILURE() << describe() << " has written outside its outputs, at byte "
                << std::ranges::mismatch(allowed, found_).in1 - allowed.begin() - a.start << " from A";
}

Job& Job::run() {
  routine.enqueue(*this);
  download();
  return *this;
}

Member Job::before(Index member) const {
  Member given;
  given.a = load(given_, a, member);
  if (routine.takes_triangle()) given.a = mirrored(given.a, triangle());
  given.b = load(given_, b, member);
  return given;
}

Member Job::after(Index member) const {
  const auto found = [&](const Array& array) { return load(found_, array, member); };
  return {found(a),   found(b),      found(u),      found(v),
          found(tau), found(values), found(pivots), info.rows > 0 ? static_cast<int>(found(info)(0).real()) : 0};
}

std::string Job::bits(Index member) const {
  std::string all;
  const std::function append = [&](Index at, Index bytes) { all.append(&found_[at], bytes); };
  for (const Array* array : {&a, &u, &v, &tau, &values, &pivots, &info}) for_written(*array, member, append);
  // The rows of B that a least-squares problem neither reads nor writes are left out.
  Array solution = b;
  if (routine.task == Task::least_squares) solution.rows = option(0) == 'N' ? n : m;
  for_written(solution, member, append);
  return all;
}

void Job::call(const std::string& stem, std::initializer_list<Argument> arguments) const {
  const std::array suffixes{"_strided_batched", "_batched", ""};
  const std::string name =
      "rocsolver_" + (settings.precision.letter + stem) + suffixes[static_cast<int>(settings.form)];
  void* const function = dlsym(RTLD_DEFAULT, name.c_str());
  if (function == nullptr) throw std::runtime_error("there is no " + name);

  const bool is_plain = settings.form == Form::plain;
  const auto address = [&](Index at) { return reinterpret_cast<Index>(device_->get() + at); };
  for (Index member = 0; member < (is_plain ? count : 1); ++member) {
    std::vector<Index> words{reinterpret_cast<Index>(handle())};
    for (const auto& [number, array] : arguments) {
      if (array == nullptr) {
        words.push_back(number);
        continue;
      }
      const bool is_listed = settings.form == Form::pointers && array->passing == Passing::listed_matrix;
      words.push_back(address(is_listed ? array->pointers : offset(*array, member)));
      if (array->passing == Passing::listed_matrix || array->passing == Passing::matrix) words.push_back(array->ld);
      if (!is_plain && !is_listed && array->passing != Passing::packed) words.push_back(array->stride);
    }
    if (!is_plain) words.push_back(count);
    words.resize(most_words);
    const int status = pass(function, words, std::make_index_sequence<most_words>());
    if (status != rocblas_status_size_unchanged && status != rocblas_status_size_increased) ok(status);
  }
}

std::string Job::describe() const {
  const std::array forms{"strided", "behind pointers", "one by one"};
  return (testing::Message() << settings.precision.letter << routine.name << " '" << settings.options << "' on "
                             << count << " of " << m << " by " << n << ", " << forms[static_cast<int>(settings.form)]
                             << ", with padding " << settings.padding << " and nrhs " << settings.nrhs)
      .GetString();
}

hipStream_t Job::stream() {
  static const Stream own;
  return own;
}

rocblas_handle Job::handle() {
  const hipStream_t its_stream = stream();
  static const Blas own;
  ok(rocblas_set_stream(own, its_stream));
  return own;
}

}  // namespace sheaf::test::small
