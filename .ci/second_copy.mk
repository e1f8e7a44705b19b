# For MAKEFILES. Has distcheck's build also install a copy that outlives it, as users would.
installcheck: install-second-copy
install-second-copy: installcheck-am
	$(MAKE) install PREFIX=$(second_copy) DESTDIR=$(CURDIR)/staged
	mv staged$(second_copy) $(second_copy)
	rm -r staged
