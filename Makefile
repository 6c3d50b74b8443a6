# A thin front to the CMake presets.
#
#   make demo                 build, and run the spectral transform
#   make test                 build, and run the tests
#   make bench [ARGS=...]     build, and run the benchmark
#   make install PREFIX=DIR   build, and install
#   make package              build, and pack the installed tree as build/sheaf-VERSION-SYSTEM.tar.gz
#   make sanitize             run the C++ tests under ASan and UBSan
#   make races                run the threading tests under TSan
#   make arm                  cross-build for AArch64, and run the C++ tests under qemu
#   make fuzz [ARGS=SECONDS]  fuzz each parser, by default for a minute
#   make lint                 check the formatting, and run the linters
#   make format, make coverage, make clean
#
# CUDA=1 or CUDA=0 overrides the search for a GPU. WERROR=1 makes warnings errors.
# GPUS=all, or a list such as GPUS="80 90", compiles for other GPUs than this machine's. A package is for all.

PREFIX ?= /usr/local
WERROR ?= 0
GPUS ?= $(if $(filter package,$(MAKECMDGOALS)),all,native)
ifndef CUDA
  CUDA := $(shell scripts/find-gpu)
endif
PRESET := $(if $(filter 1,$(CUDA)),cuda,cpu)
BUILD := build/$(PRESET)
CPP_TESTS := sheaf-probe sheaf-tests $(addprefix sheaf-,$(addsuffix -tests,fft kernel lapack small-solver))

# $(call build,PURPOSE,TARGETS) installs what the purpose needs, configures and builds.
define build
@scripts/install-packages $(1)
@cmake --preset $(PRESET) --log-level=WARNING --no-warn-unused-cli -DSHEAF_WERROR=$(WERROR) \
  -DSHEAF_CUDA_ARCHITECTURES="$(subst $() ,;,$(GPUS))"
cmake --build --preset $(PRESET) --target $(2)
endef

.PHONY: all demo test bench install package sanitize races arm fuzz lint format coverage clean
.NOTPARALLEL:

all:
	$(call build,build,sheaf-product)

demo:
	$(call build,build,sheaf-demo)
	$(BUILD)/bin/sheaf-legendre $(ARGS)

test:
	$(call build,build,all)
	ctest --preset $(PRESET) --parallel $$(nproc) $(ARGS)

bench:
	$(call build,bench,sheaf-benchmarks)
	$(BUILD)/bin/sheaf-benchmark $(ARGS)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: all
	cpack --config $(BUILD)/CPackConfig.cmake -B build

sanitize: PRESET := asan
sanitize:
	$(call build,build,$(CPP_TESTS))
	ctest --preset $(PRESET) --parallel $$(nproc) $(ARGS)

races: PRESET := tsan
races:
	$(call build,build,sheaf-tests)
	ctest --preset $(PRESET) $(ARGS)

arm: PRESET := arm
arm:
	$(call build,arm,$(CPP_TESTS))
	ctest --preset $(PRESET) --parallel $$(nproc) $(ARGS)

fuzz:
	$(call build,fuzz,sheaf-harness)
	scripts/fuzz $(BUILD) $(or $(ARGS),60)

lint:
	@scripts/install-packages lint
	@cmake --preset lint --log-level=WARNING -DSHEAF_CUDA=$(CUDA)
	scripts/lint build/lint

format:
	@scripts/install-packages lint
	scripts/lint --fix

coverage: all
	cp $(BUILD)/generated/docs/coverage.md docs/

clean:
	rm -rf build
