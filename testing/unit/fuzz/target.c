#include "testing/unit/fuzz/target.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *current;

void require(bool holds, const char *property)
{
    if (holds)
        return;
    fprintf(stderr, "not true: %s\ninput: $'", property);
    for (const unsigned char *c = (const unsigned char *)current; *c; c++)
        fprintf(stderr, *c < ' ' || *c > '~' || *c == '\'' || *c == '\\' ? "\\x%02x" : "%c", *c);
    fputs("'\n", stderr);
    abort();
}

bool fuzz_run(const char *input)
{
    current = input;
    return fuzz_check(input);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *input = strndup((const char *)data, size);
    if (!input)
        abort();
    fuzz_run(input);
    free(input);
    return 0;
}
