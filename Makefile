# A thin front to the CMake presets.
#
#   make demo                 build, and run the Legendre transform
#   make test                 build, and run the tests
#   make bench [ARGS=...]     build, and run the benchmark
#   make install PREFIX=DIR   build, and install
#   make package              build, and pack the installed tree as build/sheaf-VERSION-SYSTEM.tar.gz
#   make lint                 check the formatting, and run the linters
#   make format, make coverage, make clean
#
# CUDA=1 or CUDA=0 overrides the search for a GPU. WERROR=1 makes warnings errors.

PREFIX ?= /usr/local
WERROR ?= 0
ifndef CUDA
  CUDA := $(shell scripts/find-gpu)
endif
PRESET := $(if $(filter 1,$(CUDA)),cuda,cpu)
BUILD := build/$(PRESET)

# $(call build,PURPOSE,TARGETS) installs what the purpose needs, configures and builds.
define build
@scripts/install-packages $(1)
@cmake --preset $(PRESET) --log-level=WARNING -DSHEAF_WERROR=$(WERROR)
cmake --build --preset $(PRESET) --target $(2)
endef

.PHONY: all demo test bench install package lint format coverage clean
.NOTPARALLEL:

all:
	$(call build,build,sheaf-product)

demo: all
	$(BUILD)/bin/sheaf-legendre $(ARGS)

test:
	$(call build,build,all)
	ctest --preset $(PRESET) $(ARGS)

bench:
	$(call build,bench,sheaf-benchmark)
	$(BUILD)/bin/sheaf-benchmark $(ARGS)

install: all
	cmake --install $(BUILD) --prefix "$(PREFIX)"

package: all
	cpack --config $(BUILD)/CPackConfig.cmake -B build

lint:
	$(call build,lint,sheaf)
	scripts/lint $(BUILD)

format:
	@scripts/install-packages lint
	scripts/lint --fix

coverage: all
	cp $(BUILD)/generated/docs/coverage.md docs/

clean:
	rm -rf build
