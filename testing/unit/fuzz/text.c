/* The input is read as a number, with libc as the reference, and written as a word of the log. */
#include "base/text.h"
#include "testing/unit/fuzz/target.h"

#include <errno.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { ALWAYS_WHOLE = 70, LONGEST_WORD = 320, PLACES = 6 };

/* clang-format off */
const char *const fuzz_pieces[] = {
    "0", "1", "95", "000000000", "999999999", "9223372036854775807", "9223372036854775808", ".",
    "...", "word", " ", "=", "\"", "\\", "\n", "\r", "\x1b", "\x7f", "%s", "%n", "\xc3\xa9",
    "\xf0\x9f\x98\x80", "\x80", NULL};
/* clang-format on */

static const char digits[] = "0123456789";

static void check_integer(const char *input)
{
    struct word word = {input, input + strlen(input)};
    const size_t length = strspn(input, digits);
    errno = 0;
    const int64_t right = strtoll(input, NULL, 10);
    const bool is_valid = length > 0 && errno == 0;
    int64_t value = -1;
    if (is_valid && right > 0)
        require(!word_take_integer(&word, right - 1, &value), "the limit is kept");
    require(word_take_integer(&word, is_valid ? right : INT64_MAX, &value) == is_valid,
            "digits are an integer unless they overflow");
    require(value == (is_valid ? right : -1) && word.begin == input + (is_valid ? length : 0),
            "an integer is strtoll's, and a refusal takes nothing");
}

static void check_written_decimal(double value)
{
    char buffer[64], *end = NULL;
    struct text text = text_in(buffer, sizeof buffer);
    text_append_decimal(&text, value, PLACES);
    const double written = strtod(buffer, &end);
    require(*end == '\0' && fabs(written - value) <= 0.5e-6 + 4 * DBL_EPSILON * value,
            "a decimal is written to its places");
}

static bool check_decimal(const char *input)
{
    struct word word = {input, input + strlen(input)};
    double value = -1;
    if (!word_take_decimal(&word, &value)) {
        require(word.begin == input && value == -1, "a refusal takes nothing");
        return false;
    }
    char *taken = strndup(input, (size_t)(word.begin - input)), *end = NULL;
    if (!taken)
        abort();
    const double right = strtod(taken, &end);
    require(*end == '\0' && strspn(word.begin, digits) == 0, "a decimal is taken whole");
    require(fabs(value - right) <= 1e-17 + 4 * DBL_EPSILON * right, "a decimal is strtod's");
    free(taken);
    check_written_decimal(value);
    return true;
}

/* As a reader of the log would. */
static void unquote(const char *quoted, char *plain)
{
    for (quoted++; *quoted != '"'; quoted++, plain++) {
        require(*quoted, "a quotation ends");
        *plain = *quoted;
        if (*quoted != '\\')
            continue;
        *plain = *++quoted;
        require(*quoted && strchr("nx\"\\", *quoted), "an escape is one of C's");
        if (*quoted == 'n')
            *plain = '\n';
        if (*quoted == 'x') {
            require(strspn(quoted + 1, "0123456789abcdef") >= 2, "\\x has two digits");
            *plain = (char)strtol((char[]){quoted[1], quoted[2], '\0'}, NULL, 16);
            quoted += 2;
        }
    }
    *plain = '\0';
    require(quoted[1] == '\0', "nothing follows the quotation");
}

static void check_log_word(const char *input)
{
    char word[LINE_SIZE], plain[LINE_SIZE];
    struct text text = text_in(word, sizeof word);
    text_append_word(&text, input);
    require(0 < text.length && text.length <= LONGEST_WORD, "a word is short, but not empty");
    for (const char *c = word; *c; c++)
        require((unsigned char)*c >= ' ' && *c != '\x7f', "a word has no control character");
    if (word[0] != '"') {
        require(strcmp(word, input) == 0 && !strpbrk(word, " =\""), "a bare word is plain");
        return;
    }
    unquote(word, plain);
    const size_t length = strlen(plain);
    require(strcmp(plain, input) == 0 ||
                (length > ALWAYS_WHOLE && strcmp(plain + length - 3, "...") == 0 &&
                 strncmp(plain, input, length - 3) == 0),
            "a quoted word reads back as the input, or as its start and dots");
}

static void check_small_buffer(const char *input)
{
    char roomy[LINE_SIZE], small[9];
    struct text whole = text_in(roomy, sizeof roomy), cut = text_in(small, sizeof small);
    text_append_word(&whole, input);
    text_append_word(&cut, input);
    require(cut.length == strlen(small) && strncmp(small, roomy, sizeof small - 1) == 0,
            "a full buffer drops only the end");
}

bool fuzz_check(const char *input)
{
    check_integer(input);
    check_log_word(input);
    check_small_buffer(input);
    return check_decimal(input);
}
