check_PROGRAMS += %D%/client
%C%_client_LDADD = src/libbase.la -lm
%C%_client_LDFLAGS = -export-dynamic

TESTS += %D%/layouts.sh %D%/testers.sh
EXTRA_DIST += %D%/common.sh %D%/layouts.sh %D%/testers.sh
