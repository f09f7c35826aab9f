VERSION := $(shell cat VERSION)

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
PYTHON ?= python3
# The folder under PREFIX that this Python searches, or else the usual one for a prefix.
PYTHONDIR ?= $(or $(shell $(PYTHON) python/site_folder.py '$(PREFIX)' 2>/dev/null),$(LIBDIR)/python3/site-packages)
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)
OBJDUMP ?= $(shell $(CC) -print-prog-name=objdump)
PKG_CONFIG ?= pkg-config
CFLAGS ?= -O2 -g
BUILD ?= build

PACKAGES = libtiff-4 libpng zlib libisal json-c expat
library_file = $(or $(wildcard $(shell $(PKG_CONFIG) --variable=libdir $(1))/lib$(1).so),$(shell $(CC) -print-file-name=lib$(1).so))
soname = $(or $(shell $(OBJDUMP) -p $(call library_file,$(1)) | sed -n 's/^ *SONAME *//p'),lib$(1).so)
# GDAL is not linked, but loaded by this name when a file needs it. GDAL=no builds without it.
GDAL ?= $(if $(shell $(PKG_CONFIG) --exists gdal && echo found),yes,no)
ifneq ($(GDAL),no)
GDAL_LIBRARY := $(call soname,gdal)
GDAL_FLAGS := -DTRN_GDAL_LIBRARY='"$(GDAL_LIBRARY)"' $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags gdal))
endif
# Assimp, which reads users' own models, is loaded in the same way. ASSIMP=no builds without it.
ASSIMP ?= $(if $(shell $(PKG_CONFIG) --exists assimp && echo found),yes,no)
ifneq ($(ASSIMP),no)
ASSIMP_LIBRARY := $(call soname,assimp)
ASSIMP_FLAGS := -DTRN_ASSIMP_LIBRARY='"$(ASSIMP_LIBRARY)"' $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags-only-I assimp))
endif
# So is Embree 3 or 4, for quality=traced. EMBREE=no builds without it. It has no file for pkg-config.
has_header = $(shell $(CC) $(CPPFLAGS) -E -include $(1) -x c /dev/null >/dev/null 2>&1 && echo found)
EMBREE ?= $(if $(call has_header,embree4/rtcore.h),4,$(if $(call has_header,embree3/rtcore.h),3,no))
EMBREE := $(EMBREE)
ifneq ($(EMBREE),no)
EMBREE_LIBRARY := libembree$(EMBREE).so.$(EMBREE)
EMBREE_FLAGS := -DTRN_EMBREE_VERSION=$(EMBREE) -DTRN_EMBREE_LIBRARY='"$(EMBREE_LIBRARY)"'
endif
LEFT_OUT := $(if $(EMBREE_LIBRARY),lib/render/traced/absent.c,$(filter-out %/absent.c,$(wildcard lib/render/traced/*.c)))
WARNINGS = -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wformat=2 -Wno-missing-field-initializers -Wno-psabi
# These come after the user's flags, because identical results on every machine rest on them.
EXACT = -std=c17 -fno-fast-math -ffp-contract=off -fno-math-errno -fno-trapping-math
INCLUDES := -Ilib -Itools -D_GNU_SOURCE -D_FILE_OFFSET_BITS=64 -DTRN_VERSION='"$(VERSION)"' $(GDAL_FLAGS) $(ASSIMP_FLAGS) $(EMBREE_FLAGS) \
	$(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(PACKAGES)) $(shell $(PKG_CONFIG) --cflags-only-I OpenEXR))
# Of OpenEXR only the C core is linked, under whatever suffix this version gives its libraries.
LIBS := $(shell $(PKG_CONFIG) --libs $(PACKAGES)) $(shell $(PKG_CONFIG) --libs-only-L OpenEXR) \
	$(filter -lOpenEXRCore%,$(shell $(PKG_CONFIG) --libs OpenEXR)) -lcsv -lmeshoptimizer -lminizip -ldl -lm
COMPILE = $(CC) $(INCLUDES) $(CPPFLAGS) $(WARNINGS) $(CFLAGS) $(EXACT) -fopenmp -pthread -MMD -MP
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -fopenmp -pthread
# It goes up only if a program that was built against an earlier library would break.
SONAME = libterrane.so.1

# Every *.simd.c is compiled once for each instruction set. ONLY_ISA=base, avx2 or avx512 builds in half the time,
# for machines that have that one.
ISAS := $(or $(ONLY_ISA),base $(if $(findstring x86_64,$(shell $(CC) -dumpmachine)),avx2 avx512))
ifdef ONLY_ISA
INCLUDES += -DTRN_ONLY_$(ONLY_ISA) -DTRN_ONLY_ISA='"$(ONLY_ISA)"'
endif
# gcc otherwise clears a struct of vectors with an instruction that is slow to start.
quick_clears = $(shell $(CC) -mstore-max=$(1) -Werror -E -x c /dev/null >/dev/null 2>&1 && echo -mstore-max=$(1) -mstringop-strategy=libcall)
ISA_FLAGS_avx2 := -mavx2 $(call quick_clears,256)
ISA_FLAGS_avx512 := -mavx512f -mavx512vl -mavx512dq -mavx512bw $(call quick_clears,512)

TOOLS := $(sort $(basename $(notdir $(wildcard tools/t*.c))))
SOURCES := $(filter-out $(LEFT_OUT),$(sort $(wildcard lib/*/*.c lib/*/*/*.c)))
KERNELS := $(filter %.simd.c,$(SOURCES))
LIB_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(filter-out $(KERNELS),$(SOURCES))) \
	$(foreach isa,$(ISAS),$(KERNELS:%.simd.c=$(BUILD)/%.$(isa).o))
TOOL_OBJECTS := $(patsubst %.c,$(BUILD)/%.o,$(sort $(wildcard tools/common/*.c)))
UNIT_TESTS := $(patsubst tests/unit/%.c,$(BUILD)/tests/%,$(sort $(wildcard tests/unit/test_*.c)))
API_TESTS := $(patsubst tests/api/%.c,$(BUILD)/tests/%,$(sort $(wildcard tests/api/test_*.c)))
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/%)
LIBRARIES := $(BUILD)/libterrane.a $(BUILD)/libterrane.so
PYTHON_FILES := $(wildcard python/terrane/*.py) python/terrane/py.typed
MAN_SECTIONS = 1 3 5 7

all: $(PROGRAMS) $(LIBRARIES)

# Only what terrane.h declares is visible outside the library.
$(BUILD)/lib/%.o: EXACT += -fPIC -fvisibility=hidden

$(BUILD)/%.o: %.c Makefile VERSION
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# What asks whether there is GDAL, Assimp or Embree, or which instruction sets, is compiled again when the answer changes.
GDAL_STAMP = $(BUILD)/gdal-$(or $(GDAL_LIBRARY),none).stamp
ASSIMP_STAMP = $(BUILD)/assimp-$(or $(ASSIMP_LIBRARY),none).stamp
$(patsubst %.c,$(BUILD)/%.o,$(shell grep -rl --include='*.c' TRN_GDAL_LIBRARY lib)): $(GDAL_STAMP)
$(patsubst %.c,$(BUILD)/%.o,$(shell grep -rl --include='*.c' TRN_ASSIMP_LIBRARY lib)): $(ASSIMP_STAMP)
EMBREE_STAMP = $(BUILD)/embree-$(EMBREE).stamp
$(filter $(BUILD)/lib/render/traced/%,$(LIB_OBJECTS)): $(EMBREE_STAMP)
ISA_STAMP = $(BUILD)/isa-$(or $(ONLY_ISA),all).stamp
$(LIB_OBJECTS): $(ISA_STAMP)
$(GDAL_STAMP) $(ASSIMP_STAMP) $(EMBREE_STAMP) $(ISA_STAMP):
	@mkdir -p $(@D)
	@rm -f $(BUILD)/$(firstword $(subst -, ,$(@F)))-*.stamp
	@touch $@

define isa_rule
$(BUILD)/%.$(1).o: %.simd.c Makefile
	@mkdir -p $$(@D)
	$$(COMPILE) $$(ISA_FLAGS_$(1)) -DTRN_ISA_$(1) -c -o $$@ $$<
endef
$(foreach isa,$(ISAS),$(eval $(call isa_rule,$(isa))))

# The engines' scripts are part of their objects.
$(patsubst %.c,$(BUILD)/%.o,$(shell grep -rl --include='*.c' TRN_SCRIPT lib)): $(wildcard lib/export/scripts/*)

# cmocka hands every test a state, which ours do not need.
$(BUILD)/tests/%.o: WARNINGS += -Wno-unused-parameter

# scripts/setup puts Open Image Denoise in the build folder, where these two then find it.
$(BUILD)/bin/trender: private LINK += -Wl,-rpath,'$$ORIGIN/../denoiser/lib'
$(BUILD)/$(SONAME): private LINK += -Wl,-rpath,'$$ORIGIN/denoiser/lib'

# The static library is one object, so that its inner symbols can be made local too.
$(BUILD)/libterrane.a: $(LIB_OBJECTS)
	$(CC) -r -nostdlib -o $(BUILD)/terrane.o $^
	$(OBJCOPY) --localize-hidden $(BUILD)/terrane.o
	rm -f $@
	$(AR) rcs $@ $(BUILD)/terrane.o

$(BUILD)/$(SONAME): $(LIB_OBJECTS) lib/api/exports.map
	$(LINK) -shared -Wl,-soname,$(SONAME) -Wl,--version-script=lib/api/exports.map -o $@ $(LIB_OBJECTS) $(LIBS) $(LDLIBS)

$(BUILD)/libterrane.so: $(BUILD)/$(SONAME)
	ln -sf $(SONAME) $@

# The same objects with every symbol, for the tests of the library's parts.
$(BUILD)/internal.a: $(LIB_OBJECTS)
	rm -f $@
	$(AR) rcs $@ $^

$(PROGRAMS): $(BUILD)/bin/%: $(BUILD)/tools/%.o $(TOOL_OBJECTS) $(BUILD)/libterrane.a
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(LIBS) $(LDLIBS)

$(API_TESTS): $(BUILD)/tests/%: $(BUILD)/tests/api/%.o $(BUILD)/tests/api/support.o $(BUILD)/libterrane.a
	$(LINK) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs cmocka) $(LDLIBS)

$(UNIT_TESTS): $(BUILD)/tests/%: $(BUILD)/tests/unit/%.o $(BUILD)/tests/unit/support.o $(BUILD)/internal.a
	$(LINK) -o $@ $^ $(LIBS) $(shell $(PKG_CONFIG) --libs cmocka) $(LDLIBS)

$(BUILD)/tests/measure: $(BUILD)/tests/unit/measure.o $(BUILD)/internal.a
	$(LINK) -o $@ $^ $(LIBS) $(LDLIBS)

# What no fuzzer runs is slow to compile with sanitizers, and so comes from the plain build.
UNFUZZED = %.avx2.o %.avx512.o $(foreach folder,api erode export render scatter water,$(BUILD)/lib/$(folder)/%)
$(BUILD)/readers: $(BUILD)/tests/fuzz/readers.o $(filter-out $(UNFUZZED),$(LIB_OBJECTS)) build/internal.a
	$(LINK) -fsanitize=fuzzer -o $@ $^ $(LIBS) $(LDLIBS)

objects: $(LIB_OBJECTS) $(TOOL_OBJECTS) $(TOOLS:%=$(BUILD)/tools/%.o)

test-programs: all $(UNIT_TESTS) $(API_TESTS) $(BUILD)/tests/measure

check: test-programs
	BUILD='$(BUILD)' tests/run

install: all
	install -d '$(DESTDIR)$(BINDIR)' '$(DESTDIR)$(DATADIR)/bash-completion/completions' \
		'$(DESTDIR)$(DATADIR)/zsh/site-functions' $(foreach n,$(MAN_SECTIONS),'$(DESTDIR)$(MANDIR)/man$(n)') \
		'$(DESTDIR)$(LIBDIR)/pkgconfig' '$(DESTDIR)$(INCLUDEDIR)' '$(DESTDIR)$(PYTHONDIR)/terrane'
	install -m 755 $(PROGRAMS) '$(DESTDIR)$(BINDIR)'
	install -m 644 lib/terrane.h '$(DESTDIR)$(INCLUDEDIR)'
	install -m 644 $(BUILD)/libterrane.a $(BUILD)/$(SONAME) '$(DESTDIR)$(LIBDIR)'
	ln -sf $(SONAME) '$(DESTDIR)$(LIBDIR)/libterrane.so'
	printf '%s\n' 'libdir=$(LIBDIR)' 'includedir=$(INCLUDEDIR)' '' 'Name: terrane' \
		'Description: Makes, erodes, populates, burns and draws terrain' 'Version: $(VERSION)' \
		'Cflags: -I"$${includedir}"' 'Libs: -L"$${libdir}" -lterrane' 'Libs.private: $(LIBS) -fopenmp -pthread' \
		>'$(DESTDIR)$(LIBDIR)/pkgconfig/terrane.pc'
	install -m 644 $(PYTHON_FILES) '$(DESTDIR)$(PYTHONDIR)/terrane'
	ln -sfr '$(DESTDIR)$(LIBDIR)/$(SONAME)' '$(DESTDIR)$(PYTHONDIR)/terrane/libterrane.so'
	for n in $(MAN_SECTIONS); do install -m 644 man/*.$$n '$(DESTDIR)$(MANDIR)'/man$$n || exit; done
	for tool in $(TOOLS); do \
		install -m 644 scripts/completions/terrane.bash '$(DESTDIR)$(DATADIR)'/bash-completion/completions/$$tool || exit; \
	done
	install -m 644 scripts/completions/_terrane '$(DESTDIR)$(DATADIR)/zsh/site-functions'
	if [ -z '$(DESTDIR)' ] && [ "$$(id -u)" = 0 ] && command -v ldconfig >/dev/null; then ldconfig; fi

uninstall:
	for tool in $(TOOLS); do \
		rm -f '$(DESTDIR)$(BINDIR)'/$$tool '$(DESTDIR)$(DATADIR)'/bash-completion/completions/$$tool; \
	done
	for page in $(notdir $(wildcard man/*)); do rm -f '$(DESTDIR)$(MANDIR)'/man$${page##*.}/$$page; done
	rm -f '$(DESTDIR)$(DATADIR)/zsh/site-functions/_terrane' '$(DESTDIR)$(INCLUDEDIR)/terrane.h' \
		$(foreach file,libterrane.a libterrane.so $(SONAME) pkgconfig/terrane.pc,'$(DESTDIR)$(LIBDIR)/$(file)')
	rm -rf '$(DESTDIR)$(PYTHONDIR)/terrane'

dist:
	git archive --prefix=terrane-$(VERSION)/ -o terrane-$(VERSION).tar.gz HEAD

clean:
	rm -rf '$(BUILD)'

# For scripts that compile or lint a file the way this Makefile does.
print-%:
	@: $(info $($*))

.PHONY: all objects test-programs check install uninstall dist clean
-include $(wildcard $(foreach folder,lib tests tools,$(BUILD)/$(folder)/*.d $(BUILD)/$(folder)/*/*.d $(BUILD)/$(folder)/*/*/*.d))
