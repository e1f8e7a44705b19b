install_scripts = %D%/folders.sh %D%/moved.sh %D%/resident.sh %D%/staged.sh
TESTS += $(install_scripts)
EXTRA_DIST += $(install_scripts) %D%/clone.sh %D%/hpc_sdk.sh %D%/installed.sh %D%/python.sh

## Modulefiles name the final folders, so those under a DESTDIR cannot be loaded.
installcheck-local:
	CC='$(CC)' FC='$(or $(FC),no)' OPENBLAS_LIBS='$(OPENBLAS_LIBS)' \
	  $(srcdir)/testing/install/installed.sh "$(DESTDIR)$(libdir)" "$(DESTDIR)$(docdir)" \
	  $(if $(DESTDIR),,"$(modulefilesdir)")
