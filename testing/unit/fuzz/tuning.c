/* The input is a tuning file, and then also the lines between a file's first and last. */
#include "testing/unit/fuzz/target.h"
#include "tuning/text.h"

#include <stdio.h>
#include <stdlib.h>

/* clang-format off */
const char *const fuzz_pieces[] = {
    "format = 1\n", "end", "\n", "\r\n", "#", " ", "=", ".", ",", "\xef\xbb\xbf", "card = ", "cpu=A b",
    "d.cpu_leaf = ", "z.block.invert.device.32768=", "S.Steal.solve.host.2048 = ", "link_gb_per_s=",
    "c.gemm.deep.small = ", "d.panel.factor.host.4096 = ", "1 2 3 4 5 6 0 8 9", "cublas", "auto",
    "gpu", "0", "0.5", "32", "64", "9223372036854775808", NULL};
/* clang-format on */

enum { TEXT_SIZE = MOST_TUNING_BYTES / 8 };

static bool parse(const char *text, struct tuning_record *record)
{
    struct tuning_fault fault = {0};
    const bool is_parsed = tuning_parse((struct word){text, strchr(text, '\0')}, record, &fault);
    require(is_parsed || (fault.cause[0] && !strpbrk(fault.cause, "\r\n\x1b")),
            "a refusal has a cause, on one line");
    return is_parsed;
}

static void write_to(char buffer[TEXT_SIZE], const struct tuning_record *record)
{
    struct text text = text_in(buffer, TEXT_SIZE);
    tuning_format(record, &text);
}

static bool check_file(const char *text)
{
    static struct tuning_record record;
    static char first[TEXT_SIZE], second[TEXT_SIZE];
    if (!parse(text, &record))
        return false;
    write_to(first, &record);
    require(parse(first, &record), "what is written can be read");
    write_to(second, &record);
    require(strcmp(first, second) == 0, "and is written the same again");
    return true;
}

bool fuzz_check(const char *input)
{
    char *framed = NULL;
    if (asprintf(&framed, "format = 1\n%s\nend\n", input) < 0)
        abort();
    const bool is_accepted = check_file(input) || check_file(framed);
    free(framed);
    return is_accepted;
}
