#include "tools/message.h"

#include <err.h>
#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

void *allocated(void *memory)
{
    if (!memory)
        errx(EXIT_FAILURE, "out of memory");
    return memory;
}

struct shown shown(const char *string)
{
    struct shown result;
    struct text text = text_in(result.text, sizeof result.text);
    text_append_word(&text, string);
    return result;
}

int suggest_help(int status)
{
    fprintf(stderr, "See '%s --help'.\n", program_invocation_short_name);
    return status;
}

void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vwarnx(format, arguments);
    va_end(arguments);
    exit(suggest_help(EXIT_USAGE));
}

void flush_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        err(EXIT_FAILURE, "cannot write the output");
}
