/* All of libluge-timer.so. */
#include "front/timer/entry.h"

#include <dlfcn.h>

static void *next(const char *text)
{
    void *function = dlsym(RTLD_NEXT, text);
    dlerror(); /* NOLINT(concurrency-mt-unsafe): the program must not see a failed look-up */
    return function;
}

#define FOUR(X, prefix) X(prefix##0), X(prefix##1), X(prefix##2), X(prefix##3)
#define WORDS_8(X) FOUR(X, a), FOUR(X, b)
#define WORDS_12(X) WORDS_8(X), FOUR(X, c)
#define WORDS_16(X) WORDS_12(X), FOUR(X, d)
#define WORDS_20(X) WORDS_16(X), FOUR(X, e)
#define WORDS_24(X) WORDS_20(X), FOUR(X, f)
#define WORDS_28(X) WORDS_24(X), FOUR(X, g)
#define PARAMETER(word) void *word /* NOLINT(bugprone-macro-parentheses) */
#define VALUE(word) word

#define NAME(symbol, routine, words)                                                               \
    __attribute__((visibility("default"))) int symbol(words(PARAMETER));                           \
    int symbol(words(PARAMETER))                                                                   \
    {                                                                                              \
        static const struct timed_name name = {routine, #symbol, next};                            \
        return luge_private_timed(&name, __builtin_return_address(0),                              \
                                  (void *[TIMED_WORDS]){words(VALUE)});                            \
    }
#define SPELLINGS(name, count)                                                                     \
    NAME(name##_, TIMED_##name, WORDS_##count)                                                     \
    NAME(name##_64_, TIMED_##name, WORDS_##count)                                                  \
    NAME(scipy_##name##_, TIMED_##name, WORDS_##count)                                             \
    NAME(scipy_##name##_64_, TIMED_##name, WORDS_##count)

EACH_TIMED(SPELLINGS)
