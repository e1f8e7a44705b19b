#include "testing/support/expect.h"

#include "testing/support/tap.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>

enum { TEXT_SIZE = 1280 };

static int most_complaints = 12;
static atomic_int met, unmet;
static _Thread_local char subject[TEXT_SIZE];

static void format_text(char text[TEXT_SIZE], const char *format, va_list arguments)
{
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): the caller started it */
    vsnprintf(text, TEXT_SIZE, format, arguments);
}

bool expect(bool holds, const char *complaint_format, ...)
{
    if (holds) {
        met++;
    } else if (unmet++ < most_complaints) {
        char complaint[TEXT_SIZE];
        va_list arguments;
        va_start(arguments, complaint_format);
        format_text(complaint, complaint_format, arguments);
        va_end(arguments);
        tap_note("%s: %s", subject, complaint);
    }
    return holds;
}

void expect_about(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    format_text(subject, format, arguments);
    va_end(arguments);
}

const char *expect_subject(void)
{
    return subject;
}

int expect_forget(void)
{
    return atomic_exchange(&unmet, 0);
}

void expect_at_most(int complaints)
{
    most_complaints = complaints;
}

void verdict(const char *name_format, ...)
{
    char name[TEXT_SIZE];
    va_list arguments;
    va_start(arguments, name_format);
    format_text(name, name_format, arguments);
    va_end(arguments);
    if (unmet > most_complaints)
        tap_note("and %d more", unmet - most_complaints);
    tap_check(met > 0 && unmet == 0, "%s", name);
    met = unmet = 0;
}
