## What is installed beside the libraries and the command. It is made here and not by configure,
## since `make install PREFIX=DIR` may choose the folders.
prefix = $(if $(filter command,$(origin PREFIX)),$(PREFIX),@prefix@)
folders = "$(bindir)" "$(libdir)" "$(libexecdir)" "$(includedir)" "$(datadir)" "$(sysconfdir)" \
	"$(modulefilesdir)"
way_between = realpath --canonicalize-missing --relative-to="$(1)" "$(2)"
installs = $(filter install%,$(MAKECMDGOALS))
refuse = { echo "luge: $(1)" >&2; exit 1; }

## This file changes when a folder does, and whatever holds a folder's name depends on it.
packaging/folders: FORCE
	@$(SHELL) $(srcdir)/build-aux/check_folders.sh \
	  $(if $(filter command,$(origin PREFIX)),"$(PREFIX)") $(folders)
	@test -z "$(and $(installs),$(word 2,$(DESTDIR)))" || \
	  $(call refuse,libtool cannot install under a DESTDIR with a blank in it)
	@test -z "$(and $(installs),$(filter-out $(prefix),$(PREFIX)))" || \
	  $(call refuse,the environment has PREFIX=$(PREFIX) and configure had $(prefix). \
	    Choose with: make install PREFIX=DIR)
	@test -z "$(and $(filter command,$(origin PREFIX)),$(filter-out $(prefix)/%,$(bindir) \
	  $(libdir) $(libexecdir) $(includedir) $(datadir)))" || \
	  $(call refuse,configure put folders outside PREFIX. Run it again with --prefix=$(PREFIX))
	@test "$$($(call way_between,$(bindir),$(libdir)))" = '$(BIN_TO_LIB)' && \
	  test "$$($(call way_between,$(pkglibexecdir),$(libdir)))" = '$(LIBEXEC_TO_LIB)' || \
	  $(call refuse,the programs would not find $(libdir). Give these folders to configure)
	@$(MKDIR_P) packaging
	@echo $(folders) "$(docdir)" "$(mandir)" >$@.$$$$; \
	  if cmp -s $@.$$$$ $@; then rm $@.$$$$; else mv $@.$$$$ $@; fi
FORCE:
.PHONY: FORCE
BUILT_SOURCES += packaging/folders
EXTRA_libluge_la_DEPENDENCIES = packaging/folders
src/settings/environment.lo src/tuning/file.lo src/tools/tune/options.lo: packaging/folders
DISTCLEANFILES = packaging/folders

## The Fortran module. Its compiled form suits one compiler, and has a folder of its own because
## pkg-config drops -I for those in CPATH, which Fortran compilers do not search.
nodist_include_HEADERS = packaging/luge.f90
packaging/luge.f90: build-aux/fortran_module.awk include/luge.h | packaging/folders
	$(AM_V_GEN)$(AWK) -f $^ >$@.new && mv $@.new $@
CLEANFILES += packaging/luge.f90
if WITH_FORTRAN
fortrandir = $(pkglibdir)
fortran_DATA = packaging/luge.mod
fortran_flags = -I$${libdir}/luge
packaging/luge.mod: packaging/luge.f90
	$(AM_V_GEN)cd packaging && $(FC) $(FCFLAGS) -c luge.f90 && touch luge.mod
CLEANFILES += packaging/luge.mod packaging/luge.o
endif

fill_in = sed -e 's|@VERSION[@]|$(VERSION)|' -e 's|@fortran_flags[@]|$(fortran_flags)|' \
	-e "s|@lib_to_include[@]|$$($(call way_between,$(libdir),$(includedir)))|" \
	-e 's|@prefix[@]|$(prefix)|' -e 's|@bindir[@]|$(bindir)|' -e 's|@libdir[@]|$(libdir)|' \
	-e 's|@includedir[@]|$(includedir)|' -e 's|@mandir[@]|$(mandir)|' \
	-e 's|@docdir[@]|$(docdir)|'

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = packaging/luge.pc
cmakedir = $(libdir)/cmake/luge
cmake_DATA = packaging/luge-config.cmake packaging/luge-config-version.cmake
$(pkgconfig_DATA) $(cmake_DATA): %: %.in packaging/folders Makefile
	$(AM_V_GEN)$(fill_in) $< >$@

## Both module systems read Tcl. A modulefile is named after its version.
plainmoduledir = $(modulefilesdir)/luge
plainmodule_DATA = packaging/luge/$(VERSION)
preloadmoduledir = $(modulefilesdir)/luge-preload
preloadmodule_DATA = packaging/luge-preload/$(VERSION)
$(plainmodule_DATA): packaging/modulefile.in packaging/folders
$(preloadmodule_DATA): packaging/modulefile.in packaging/modulefile-preload.in packaging/folders
$(plainmodule_DATA) $(preloadmodule_DATA):
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(fill_in) $(filter %.in,$^) >$@

## Each man page is a page of the manual.
nodist_man_MANS = packaging/luge.1 packaging/luge-bench.1 packaging/luge.3 \
	packaging/luge-settings.7
packaging/luge.1: docs/command.md
packaging/luge.1: summary = run LAPACK programs on GPUs, and inspect, time and tune that
packaging/luge-bench.1: docs/bench.md
packaging/luge-bench.1: summary = time luge beside OpenBLAS, cuSOLVER and cuBLAS
packaging/luge.3: docs/api.md
packaging/luge.3: summary = dense solves, inverses and products on GPUs
packaging/luge-settings.7: docs/settings.md
packaging/luge-settings.7: summary = the environment variables and the log of luge
$(nodist_man_MANS): build-aux/man_page.awk packaging/folders Makefile
	$(AM_V_GEN)$(AWK) -v page=$(@F) -v summary='$(summary)' -v version=$(VERSION) \
	  -v docdir='$(docdir)' -f $(filter %.awk,$^) $(filter %.md,$^) >$@.new && mv $@.new $@

## The Python package with the libraries inside. pip installs it without them from python/.
if WITH_CUDA
wheel_nvcc = $(NVCC)
endif
wheel: all
	$(srcdir)/build-aux/make_wheel.sh '$(srcdir)' '$(wheel_nvcc)'
.PHONY: wheel
clean-local:
	rm -rf wheel dist

doc_DATA = LICENSE NEWS.md README.md
manualdir = $(docdir)/docs
manual_DATA = $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.svg $(srcdir)/docs/*.csv)

CLEANFILES += $(pkgconfig_DATA) $(cmake_DATA) $(plainmodule_DATA) $(preloadmodule_DATA) \
	$(nodist_man_MANS)
EXTRA_DIST += build-aux/check_folders.sh build-aux/fortran_module.awk build-aux/man_page.awk \
	$(pkgconfig_DATA:=.in) $(cmake_DATA:=.in) packaging/modulefile.in \
	packaging/modulefile-preload.in packaging/spack build-aux/make_wheel.sh python
