/* All of libluge-scalapack.so. */
#include "front/scalapack/entry.h"

#define WORDS_7(X) X(a), X(b), X(c), X(d), X(e), X(f), X(g)
#define WORDS_8(X) WORDS_7(X), X(h)
#define WORDS_11(X) WORDS_8(X), X(i), X(j), X(k)
#define WORDS_12(X) WORDS_11(X), X(l)
#define WORDS_13(X) WORDS_12(X), X(m)
#define PARAMETER(word) void *word /* NOLINT(bugprone-macro-parentheses) */
#define VALUE(word) word

#define NAME(name, words)                                                                          \
    __attribute__((visibility("default"))) void name(words(PARAMETER));                            \
    void name(words(PARAMETER))                                                                    \
    {                                                                                              \
        luge_private_scalapack(#name, __builtin_return_address(0),                                 \
                               (void *[SCALAPACK_WORDS]){words(VALUE)});                           \
    }
#define NAMES(routine, words)                                                                      \
    NAME(ps##routine##_, words)                                                                    \
    NAME(pd##routine##_, words) NAME(pc##routine##_, words) NAME(pz##routine##_, words)

NAMES(getrf, WORDS_8)
NAMES(getrs, WORDS_13)
NAMES(gesv, WORDS_12)
NAMES(getri, WORDS_11)
NAMES(potrf, WORDS_7)
NAMES(potrs, WORDS_12)
NAMES(posv, WORDS_12)
NAMES(potri, WORDS_7)
