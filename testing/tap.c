#include "tap.h"

#include <stdarg.h>
#include <stdio.h>

static int tests, failures;

static void end_line(const char *format, va_list arguments)
{
    vprintf(format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized): started above */
    putchar('\n');
    fflush(stdout);
}

bool tap_check(bool passed, const char *name_format, ...)
{
    failures += !passed;
    printf("%s %d - ", passed ? "ok" : "not ok", ++tests);
    va_list arguments;
    va_start(arguments, name_format);
    end_line(name_format, arguments);
    va_end(arguments);
    return passed;
}

void tap_skip(const char *name, const char *why)
{
    tap_check(true, "%s # SKIP %s", name, why);
}

void tap_note(const char *format, ...)
{
    fputs("# ", stdout);
    va_list arguments;
    va_start(arguments, format);
    end_line(format, arguments);
    va_end(arguments);
}

int tap_finish(void)
{
    printf("1..%d\n", tests);
    return failures > 0;
}
