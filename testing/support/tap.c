#include "tap.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static struct tally {
    int tests, failures;
} private_tally, *tally = &private_tally;

static void end_line(const char *format, va_list arguments)
{
    vprintf(format, arguments); /* NOLINT(clang-analyzer-valist.Uninitialized): started above */
    putchar('\n');
    fflush(stdout);
}

bool tap_check(bool passed, const char *name_format, ...)
{
    tally->failures += !passed;
    printf("%s %d - ", passed ? "ok" : "not ok", ++tally->tests);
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

static void share_tally(void)
{
    if (tally != &private_tally)
        return;
    tally = mmap(NULL, sizeof *tally, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (tally == MAP_FAILED) {
        perror("mmap");
        abort();
    }
    *tally = private_tally;
}

void tap_in_child(const char *name, void (*tests)(const void *), const void *argument)
{
    share_tally();
    const pid_t child = fork();
    if (child == 0) {
        tests(argument);
        exit(0); /* NOLINT(concurrency-mt-unsafe): leaks are checked at exit */
    }
    int status = -1;
    if (child < 0 || waitpid(child, &status, 0) != child || status != 0)
        tap_check(false, "%s ended with wait status %#x", name, (unsigned)status);
}

int tap_finish(void)
{
    if (tally->tests == 0)
        tap_check(false, "no test ran");
    printf("1..%d\n", tally->tests);
    return tally->failures > 0;
}
