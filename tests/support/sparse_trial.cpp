#include "support/sparse_trial.hpp"

#include <omp.h>

#include <algorithm>
#include <cstring>

#include "support/allocation_failure.hpp"
#include "support/checked.hpp"
#include "support/emulation.hpp"
#include "support/large_offsets.hpp"
#include "support/sparse_blocks.hpp"

namespace sheaf::test::sparse {
namespace {

constexpr int poison = -77;

std::size_t size_of(Element element) { return std::array{4, 8, 8, 16, 4, 8}[static_cast<int>(element)]; }

/// Calls `work` with a value of the element's C++ type.
void with_type(Element element, auto work) {
  switch (element) {
    case Element::s:
      return work(float{});
    case Element::d:
      return work(double{});
    case Element::c:
      return work(std::complex<float>{});
    case Element::z:
      return work(Number{});
    case Element::int32:
      return work(int{});
    case Element::int64:
      return work(Index{});
  }
}

std::shared_ptr<void> owned(void* descriptor, hipsparseStatus_t (*destroy)(const void*)) {
  return {descriptor, destroy};
}

hipsparseIndexType_t index_type(Element width) {
  return width == Element::int32 ? HIPSPARSE_INDEX_32I : HIPSPARSE_INDEX_64I;
}

/// Captures a call, and runs its graph. Returns false if the call has failed.
bool replay(hipsparseHandle_t handle, const std::function<int()>& call) {
  const Stream stream;
  int status = 0;
  std::optional<Replay> graph;
  ok(hipsparseSetStream(handle, stream));
  without_blocks([&] { graph.emplace(stream, [&] { status = call(); }); });
  ok(hipsparseSetStream(handle, nullptr));
  if (status == 0) (*graph)();
  return status == 0;
}

/// Whether the last call is among those that the manual says cannot be captured.
bool waits_or_keeps_memory(const Trial& t, const Routine& routine, const Arguments& arguments) {
  const auto is_among = [message = last_error()](std::initializer_list<std::string> endings) {
    return std::ranges::any_of(endings,
                               [&](const std::string& end) { return message.find(end + ':') != std::string::npos; });
  };
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (routine.kinds[i] == Routine::Kind::pointer && arguments[i].is_checked && arguments[i].pointer == nullptr)
      return true;
  }
  return is_among({"_analysis", "_zeroPivot", "csru2csr", "DenseToSparse_convert", "SpGEMM_workEstimation",
                   "SpGEMMreuse_nnz", "_pivot", "csrcolor", "csr2hyb", "csr2bsr", "csr2gebsr", "csr2bsrNnz",
                   "csr2gebsrNnz", "csr2bsr_nnz", "csr2gebsr_nnz", "csritilu0_preprocess", "csritilu0_compute",
                   "sparse_to_sparse", "dense_to_sparse"}) ||
         (is_among({"_spsv", "_spsm", "_spgemm"}) &&
          arguments[arguments.size() - 3].integer == 2) ||  // The second stage.
         (!t.on_device && is_among({"Nnz", "nnz", "nnzb", "nnz_compress", "doti", "dotci", "SpVV", "spvv", "_width",
                                    "NnzByPercentage", "nnz_by_percentage"})) ||
         (!t.probes && is_among({"SpSV_solve"}));  // Only such trials leave its analysis out.
}

}  // namespace

Dense Dense::after(Op op) const {
  if (op == plain) return *this;
  Dense result{columns, rows};
  for (int i = 0; i < rows; ++i) {
    for (int j = 0; j < columns; ++j) result(j, i) = op == conjugated ? std::conj((*this)(i, j)) : (*this)(i, j);
  }
  return result;
}

Dense operator*(const Dense& a, const Dense& b) {
  Dense c{a.rows, b.columns};
  for (int j = 0; j < b.columns; ++j) {
    for (int l = 0; l < a.columns; ++l) {
      for (int i = 0; i < a.rows; ++i) c(i, j) += a(i, l) * b(l, j);
    }
  }
  return c;
}

Dense operator*(const Entries& a, const Dense& b) {
  Dense c{a.rows, b.columns};
  for (int j = 0; j < b.columns; ++j) {
    for (const auto& [row, column, value] : a.list) c(row, j) += value * b(column, j);
  }
  return c;
}

Dense combined(Number alpha, const Dense& x, Number beta, const Dense& y) {
  Dense result = x;
  for (std::size_t i = 0; i < x.values.size(); ++i) {
    result.values[i] = alpha * x.values[i] + (beta == 0.0 ? 0 : beta * y.values.at(i));
  }
  return result;
}

testing::AssertionResult same(const Dense& found, const Dense& expected, double tolerance) {
  if (found.rows != expected.rows || found.columns != expected.columns) return testing::AssertionFailure() << "shape";
  double largest = 0;
  for (const Number value : expected.values) largest = std::max(largest, std::abs(value));
  for (int j = 0; j < found.columns; ++j) {
    for (int i = 0; i < found.rows; ++i) {
      if (std::abs(found(i, j) - expected(i, j)) <= tolerance * largest) continue;
      return testing::AssertionFailure() << "element (" << i << ", " << j << ") of " << found.rows << " by "
                                         << found.columns << " is " << found(i, j) << ", not " << expected(i, j);
    }
  }
  return testing::AssertionSuccess();
}

Dense Entries::dense() const {
  Dense result{rows, columns};
  for (const auto& [row, column, value] : list) result(row, column) += value;
  return result;
}

Entries Entries::after(Op op) const {
  if (op == plain) return *this;
  Entries result{columns, rows};
  for (const auto& [row, column, value] : list) {
    result.list.push_back({column, row, op == conjugated ? std::conj(value) : value});
  }
  return result;
}

Entries Entries::by_rows() const {
  Entries result = *this;
  std::ranges::stable_sort(result.list, {}, &Entry::row);
  return result;
}

Entries Entries::sorted() const { return after(transposed).by_rows().after(transposed).by_rows(); }

Entries Entries::merged() const {
  Entries result{rows, columns};
  for (const Entry& entry : sorted().list) {
    if (result.list.empty() || result.list.back().row != entry.row || result.list.back().column != entry.column) {
      result.list.push_back(entry);
    } else {
      result.list.back().value += entry.value;
    }
  }
  return result;
}

Entries Entries::where(const std::function<bool(const Entry&)>& keep) const {
  Entries result{rows, columns};
  std::ranges::copy_if(list, std::back_inserter(result.list), keep);
  return result;
}

Entries dominant(Entries matrix) {
  std::vector<double> weights(matrix.rows, 2);
  for (const auto& [row, column, value] : matrix.list) {
    for (const Index line : {row, column}) weights[line] += 2 * (std::abs(value.real()) + std::abs(value.imag()));
  }
  for (int i = 0; i < matrix.rows; ++i) matrix.list.push_back({i, i, weights[i]});
  return matrix;
}

Array::Array(Element element, const Numbers& values, bool on_device)
    : element_(element), size_(std::ssize(values)), memory_(guarded(size_ * size_of(element), on_device)) {
  assign(values);
}

Array::Array(Element element, const Integers& values, bool on_device)
    : Array(element, Numbers(values.begin(), values.end()), on_device) {}

Array Array::buffer(std::size_t bytes) {
  EXPECT_GT(bytes, 0U);
  Array array;
  array.size_ = 1;
  array.memory_ = guarded(bytes, true);
  return array;
}

Array Array::spread(Element element, const Numbers& values, Index line, Index pitch) {
  Array array;
  array.element_ = element;
  array.size_ = std::ssize(values);
  array.line_ = line;
  array.pitch_ = pitch;
  array.memory_ = large_offset_block(size_of(element));
  array.assign(values);
  return array;
}

void Array::transfer(void* host, Index count, bool to_device) const {
  const std::size_t bytes = size_of(element_);
  for (Index line = 0; line * line_ < count; ++line) {
    void* const here = static_cast<char*>(host) + line * line_ * bytes;
    void* const there = static_cast<char*>(memory_.get()) + line * pitch_ * bytes;
    const Index length = std::min(line_, count - line * line_);
    ok(hipMemcpy(to_device ? there : here, to_device ? here : there, length * bytes, hipMemcpyDefault));
  }
}

void Array::assign(const Numbers& values) const {
  with_type(element_, [&]<class T>(T) {
    std::vector<T> stored;
    for (const Number value : values) {
      if constexpr (std::is_arithmetic_v<T>) {
        stored.push_back(static_cast<T>(value.real()));
      } else {
        stored.emplace_back(value);
      }
    }
    transfer(stored.data(), std::ssize(stored), true);
  });
}

Numbers Array::numbers() const {
  Numbers values;
  with_type(element_, [&]<class T>(T) {
    std::vector<T> stored(size_);
    transfer(stored.data(), size_, false);
    values = Numbers(stored.begin(), stored.end());
  });
  return values;
}

Integers Array::integers(Index base) const {
  Integers values;
  for (const Number value : numbers()) values.push_back(static_cast<Index>(value.real()) - base);
  return values;
}

Dense DenseOperand::read() const {
  const Numbers stored = values.numbers();
  Dense result{by_rows ? columns : rows, by_rows ? rows : columns};
  for (Index i = 0; i < std::ssize(stored); ++i) {
    const Index line = std::ssize(stored) / result.columns;
    if (i % line < result.rows) {
      result(i % line, i / line) = stored[i];
    } else if (!std::isnan(stored[i].real())) {
      throw std::runtime_error("the padding of a matrix was written");
    }
  }
  return by_rows ? result.after(transposed) : result;
}

Entries SparseOperand::read() const {
  const Integers first = major.integers(base);
  const Integers second = minor.integers(base);
  const Numbers numbers = values.numbers();
  const bool is_csc = format == HIPSPARSE_FORMAT_CSC;
  Entries result{is_csc ? columns : rows, is_csc ? rows : columns};
  if (is_csc || format == HIPSPARSE_FORMAT_CSR) {
    if (first.front() != 0 || first.back() != entries || !std::ranges::is_sorted(first)) {
      throw std::runtime_error("the starts are " + testing::PrintToString(first));
    }
    for (int line = 0; line < result.rows; ++line) {
      for (Index i = first[line]; i < first[line + 1]; ++i) result.list.push_back({line, second[i], numbers[i]});
    }
    return is_csc ? result.after(transposed) : result;
  }
  for (int i = 0; i < entries; ++i) {
    const bool is_interleaved = format == HIPSPARSE_FORMAT_COO_AOS;
    result.list.push_back(
        {first[is_interleaved ? 2 * i : i], is_interleaved ? first[2 * i + 1] : second[i], numbers[i]});
  }
  return result;
}

int Routine::operator()(std::span<const Argument> arguments) const {
  if (arguments.size() != kinds.size()) throw std::logic_error("the routine takes another number of arguments");
  return call_(function_, arguments.data());
}

void Routine::probe(std::vector<Argument> arguments) const {
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Kind kind = kinds.at(i);
    if (!arguments[i].is_checked || kind == Kind::other) continue;
    const Argument good = std::exchange(arguments[i], kind == Kind::size ? -1 : 99);
    EXPECT_EQ(hipsparseCreate(nullptr), HIPSPARSE_STATUS_INVALID_VALUE);
    const std::string earlier = last_error();
    const std::array by_kind{i == 0 ? refusals.handle : refusals.pointer, refusals.size, refusals.option,
                             refusals.type};
    EXPECT_EQ((*this)(arguments), by_kind.at(static_cast<std::size_t>(kind)))
        << "for a bad argument " << i << " of " << arguments.size();
    EXPECT_NE(last_error(), earlier);
    arguments[i] = good;
  }
}

Arguments operator+(Arguments first, const Arguments& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Trial::Trial(int number, Stress stress)
    : precision(static_cast<Element>(number % 4)),
      base(number / 4 % 2),
      on_device(number / 8 % 2 == 1),
      probes(number < 4),
      type(std::array{HIP_R_32F, HIP_R_64F, HIP_C_32F, HIP_C_64F}[number % 4]),
      random(number),
      stress_(stress) {
  if (on_device) ok(hipsparseSetPointerMode(handle, HIPSPARSE_POINTER_MODE_DEVICE));
}

int Trial::size() { return probes || random.integer(0, 4) > 0 ? random.integer(2, 45) : random.integer(0, 1); }

Number Trial::number() {
  const double real = random.among({-3, -2, -1, 1, 2, 3});
  return {real, is_complex() ? random.integer(-2, 2) : 0.0};
}

Number Trial::factor() {
  const int choice = random.integer(0, 4);
  return choice < 2 ? choice : number();
}

Dense Trial::dense(int rows, int columns) {
  Dense result{rows, columns};
  for (Number& value : result.values) value = number();
  return result;
}

Dense Trial::before(Number beta, int rows, int columns) {
  Dense result = dense(rows, columns);
  if (beta == 0.0) std::ranges::fill(result.values, not_a_number);
  return result;
}

Entries Trial::entries(int rows, int columns, int count) {
  Entries result{rows, columns};
  if (count < 0) count = probes ? 3 * (rows + columns) : random.among({0, 1, rows / 2, 3 * rows, 3 * rows, 12 * rows});
  for (int i = 0; i < count && rows > 0 && columns > 0; ++i) {
    result.list.push_back({random.integer(0, rows - 1), random.integer(0, columns - 1), number()});
  }
  return result;
}

Array Trial::ints(Integers values, int shift) const {
  for (Index& value : values) value += shift;
  return {Element::int32, values};
}

DenseOperand Trial::operand(const Dense& matrix, bool by_rows) {
  const Dense stored = by_rows ? matrix.after(transposed) : matrix;
  const int line = std::max(stored.rows, 1) + random.integer(0, 3);
  Numbers padded(static_cast<std::size_t>(line) * stored.columns, not_a_number);
  for (Index j = 0; j < stored.columns; ++j) {
    std::copy_n(stored.values.begin() + j * stored.rows, stored.rows, padded.begin() + j * line);
  }
  const bool is_far = stress_ == Stress::large_offsets && stored.columns > 1;
  const int ld = is_far ? far_step(stored.columns) : line;
  const Array values = is_far ? Array::spread(precision, padded, line, ld) : array(padded);
  void* whole = nullptr;
  void* column = nullptr;
  ok(hipsparseCreateDnMat(&whole, matrix.rows, matrix.columns, ld, values.data(), type,
                          by_rows ? HIPSPARSE_ORDER_ROW : HIPSPARSE_ORDER_COL));
  if (matrix.columns == 1 && !by_rows) ok(hipsparseCreateDnVec(&column, matrix.rows, values.data(), type));
  return {matrix.rows,
          matrix.columns,
          ld,
          by_rows,
          values,
          owned(whole, hipsparseDestroyDnMat),
          owned(column, hipsparseDestroyDnVec)};
}

SparseOperand Trial::csr(const Entries& matrix, int own_base) const {
  return operand(matrix, HIPSPARSE_FORMAT_CSR, own_base < 0 ? base : own_base, {Element::int32, Element::int32});
}

SparseOperand Trial::operand(const Entries& matrix, hipsparseFormat_t format) {
  const auto width = [&] { return random.among({Element::int32, Element::int32, Element::int64}); };
  const Element first = width();
  return operand(matrix, format, base, {first, format >= HIPSPARSE_FORMAT_COO || random.coin() ? first : width()});
}

SparseOperand Trial::operand(const Entries& matrix, hipsparseFormat_t format, int own_base,
                             std::array<Element, 2> widths) const {
  const bool is_compressed = format < HIPSPARSE_FORMAT_COO;
  const Entries lines =
      is_compressed ? matrix.after(format == HIPSPARSE_FORMAT_CSC ? transposed : plain).by_rows() : matrix;
  Integers major;
  Integers minor;
  Numbers values;
  for (const auto& [row, column, value] : lines.list) {
    if (is_compressed) major.resize(row + 1, std::ssize(values) + own_base);
    if (!is_compressed) major.push_back(row + own_base);
    (format == HIPSPARSE_FORMAT_COO_AOS ? major : minor).push_back(column + own_base);
    values.push_back(value);
  }
  if (is_compressed) major.resize(lines.rows + 1U, matrix.size() + own_base);
  SparseOperand made{format,
                     matrix.rows,
                     matrix.columns,
                     matrix.size(),
                     own_base,
                     widths,
                     Array(widths[0], major),
                     Array(widths[1], minor),
                     array(values),
                     make(hipsparseCreateMatDescr, hipsparseDestroyMatDescr),
                     nullptr};
  ok(hipsparseSetMatIndexBase(made.descr.get(), static_cast<hipsparseIndexBase_t>(own_base)));

  const Routines create{Routine(hipsparseCreateCsr), Routine(hipsparseCreateCsc), Routine(hipsparseCreateCoo),
                        Routine(hipsparseCreateCooAoS)};
  void* descriptor = nullptr;
  Arguments arguments{&descriptor, made.rows, made.columns, made.entries, made.major};
  if (format != HIPSPARSE_FORMAT_COO_AOS) arguments.emplace_back(made.minor);
  arguments = arguments + Arguments{made.values, index_type(widths[0])};
  if (is_compressed) arguments.emplace_back(index_type(widths[1]));
  ok(create[format - 1](arguments + Arguments{own_base, type}));
  made.matrix = owned(descriptor, hipsparseDestroySpMat);
  return made;
}

void Trial::make_room(SparseOperand& operand, Index entries) const {
  operand.entries = static_cast<int>(entries);
  if (operand.format == HIPSPARSE_FORMAT_COO) operand.major = Array(operand.widths[0], Integers(entries, poison));
  operand.minor = Array(operand.widths[1], Integers(entries, poison));
  operand.values = array(Numbers(entries, not_a_number));
  const auto set =
      std::array{hipsparseCsrSetPointers, hipsparseCscSetPointers, hipsparseCooSetPointers}.at(operand.format - 1);
  ok(set(operand.matrix.get(), operand.major.data(), operand.minor.data(), operand.values.data()));
}

const Routine& Trial::choose(const Routines& routines) const {
  return routines[static_cast<std::size_t>(precision) % routines.size()];
}

int Trial::status(const Routines& routines, const Arguments& arguments) const {
  return choose(routines)(Arguments{hipsparseHandle_t{handle}} + arguments);
}

void Trial::call(const Routines& routines, const Arguments& arguments) const {
  const Routine& routine = choose(routines);
  const Arguments all = Arguments{hipsparseHandle_t{handle}} + arguments;
  if (probes && stress_ == Stress::none) routine.probe(all);
  if (stress_ == Stress::lost_arrays) {
    without_each_block([&] {
      const int found = routine(all);
      EXPECT_TRUE(found == 0 || found == routine.refusals.pointer) << last_error();
    });
  }
  if (stress_ == Stress::captured) {
    if (replay(handle, [&] { return routine(all); })) return;
    if (!last_error().ends_with("captured cannot do") || !waits_or_keeps_memory(*this, routine, all)) {
      throw std::runtime_error("under capture, " + last_error());
    }
  }
  if (stress_ != Stress::allocation_failure) return ok(routine(all));
  bool was_refused = false;  // Some tests expect that of a call.
  const auto attempt = [&] {
    const int found = routine(all);
    was_refused |= found == routine.refusals.pointer;
    return found == routine.refusals.pointer ? 0 : found;
  };
  fail_each_allocation(routine.refusals.memory, attempt,
                       [restore = remember_blocks()](bool /*succeeded*/) { restore(); });
  ok(routine(all));
  EXPECT_FALSE(was_refused) << "a lack of memory was taken for a bad argument";
}

void for_trials(int count, const std::function<void(Trial&)>& test) {
  const auto run = [&](int number, Stress stress) {
    if (testing::Test::HasFailure()) return;
    SCOPED_TRACE("trial " + std::to_string(number) + ", stress " + std::to_string(static_cast<int>(stress)));
    Trial trial(number, stress);
    try {
      test(trial);
    } catch (const std::exception& error) {
      ADD_FAILURE() << error.what();
    }
  };
  for (int number = 0; number < count; ++number) run(number, Stress::none);
  const auto undergo = [&](Stress stress) {
    for (int number = 0; number < 16; ++number) run(number, stress);
  };
  if (!on_cpu() || is_checked()) undergo(Stress::captured);  // Checked mode would refuse the withdrawn arrays below.
  if (!on_cpu()) return;
  // qemu 7.2 keeps a record of every page and thread there has been, which these two stresses have too many of.
  if (!is_emulated()) undergo(Stress::large_offsets);
  const int failing_trials = is_checked() || is_emulated() ? 0 : 16;
  with_fences([&] {
    for (int number = count; number < 2 * count; ++number) run(number, Stress::none);
    undergo(is_checked() ? Stress::lost_arrays : Stress::captured);
    for (int number = 0; number < failing_trials; ++number)
      expect_no_leak([&] { run(number, Stress::allocation_failure); });
  });
}

void with_threads(int threads, const std::function<void()>& test) {
  const int usual = omp_get_max_threads();
  omp_set_num_threads(threads);
  test();
  omp_set_num_threads(usual);
}

}  // namespace sheaf::test::sparse
