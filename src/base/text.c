#include "base/text.h"

#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_QUOTED = 300 };

static bool is_blank(char c)
{
    return c == ' ' || (c >= '\t' && c <= '\r');
}

static bool starts_with_digit(struct word word)
{
    return !word_is_empty(word) && *word.begin >= '0' && *word.begin <= '9';
}

/* Not tolower(), which in a Turkish locale does not take I to i. */
static int lower_case(char c)
{
    return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c;
}

struct word word_trimmed(const char *string)
{
    return word_without_blanks((struct word){string, string + strlen(string)});
}

struct word word_without_blanks(struct word word)
{
    word_skip_blanks(&word);
    while (!word_is_empty(word) && is_blank(word.end[-1]))
        word.end--;
    return word;
}

bool word_is_empty(struct word word)
{
    return word.begin == word.end;
}

bool word_is(struct word word, const char *keyword)
{
    return word_take(&word, keyword) && word_is_empty(word);
}

bool word_take(struct word *word, const char *prefix)
{
    const char *next = word->begin;
    for (; *prefix; prefix++, next++)
        if (next == word->end || lower_case(*next) != lower_case(*prefix))
            return false;
    word->begin = next;
    return true;
}

void word_skip_blanks(struct word *word)
{
    while (!word_is_empty(*word) && is_blank(*word->begin))
        word->begin++;
}

bool word_take_integer(struct word *word, int64_t most, int64_t *value)
{
    if (!starts_with_digit(*word))
        return false;
    struct word rest = *word;
    int64_t sum = 0;
    for (; starts_with_digit(rest); rest.begin++)
        if (__builtin_mul_overflow(sum, 10, &sum) ||
            __builtin_add_overflow(sum, *rest.begin - '0', &sum) || sum > most)
            return false;
    *word = rest;
    *value = sum;
    return true;
}

bool word_take_decimal(struct word *word, double *value)
{
    struct word rest = *word;
    int64_t whole = 0;
    const bool has_whole = word_take_integer(&rest, INT64_MAX, &whole);
    const bool has_fraction = word_take(&rest, ".") && starts_with_digit(rest);
    if (!has_whole && !has_fraction)
        return false;
    const char *fraction = rest.begin;
    while (starts_with_digit(rest))
        rest.begin++;
    /* In place, strtod would read past the word, and take an exponent too. */
    char digits[64];
    struct text copy = text_in(digits, sizeof digits);
    text_append(&copy, "%" PRId64 ".%.*s", whole, (int)(rest.begin - fraction), fraction);
    *value = strtod_l(digits, NULL, newlocale(LC_ALL_MASK, "C", NULL)); /* glibc's is static */
    *word = rest;
    return true;
}

struct text text_in(char *buffer, size_t size)
{
    buffer[0] = '\0';
    return (struct text){buffer, size, 0};
}

void text_append(struct text *text, const char *format, ...)
{
    char *end = text->data + text->length;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(end, text->size - text->length, format, arguments);
    va_end(arguments);
    text->length += strlen(end);
}

/* Not %f, whose point is the program's locale's. */
void text_append_decimal(struct text *text, double value, int places)
{
    int64_t scale = 1;
    int fitting = 0; /* a huge number gives up places to stay within 64 bits */
    for (; fitting < places && value * (double)scale < 0x1p59; fitting++)
        scale *= 10;
    places = fitting;
    const double rounded = value * (double)scale + 0.5;
    int64_t scaled = rounded < 0x1p63 ? (int64_t)rounded : INT64_MAX;
    for (; places > 0 && scaled % 10 == 0; places--) {
        scaled /= 10;
        scale /= 10;
    }
    text_append(text, "%" PRId64, scaled / scale);
    if (places > 0)
        text_append(text, ".%0*" PRId64, places, scaled % scale);
}

int utf8_decode(const char *string, uint32_t *code)
{
    static const uint32_t least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    const unsigned char *bytes = (const unsigned char *)string;
    *code = bytes[0];
    if (bytes[0] < 0xc0 || bytes[0] >= 0xf8)
        return bytes[0] < 0x80;
    const int length = 2 + (bytes[0] >= 0xe0) + (bytes[0] >= 0xf0);
    *code &= 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (bytes[i] & 0x3fU);
    }
    const bool is_surrogate = *code >= 0xd800 && *code < 0xe000;
    return *code >= least[length] && *code <= 0x10ffff && !is_surrogate ? length : 0;
}

bool code_is_control(uint32_t code)
{
    return code < ' ' || (code >= 0x7f && code < 0xa0) || code == 0x2028 || code == 0x2029;
}

/* 0 for the terminator, and for a malformed or control character. */
static int printable_length(const char *string)
{
    uint32_t code = 0;
    const int length = utf8_decode(string, &code);
    return code_is_control(code) ? 0 : length;
}

void text_append_quoted(struct text *text, const char *string)
{
    const size_t limit = text->length + MOST_QUOTED;
    text_append(text, "\"");
    while (*string && text->length < limit) {
        const int length = printable_length(string);
        if (*string == '\n')
            text_append(text, "\\n");
        else if (length == 0)
            text_append(text, "\\x%02x", (unsigned char)*string);
        else
            text_append(text, strchr("\"\\", *string) ? "\\%.*s" : "%.*s", length, string);
        string += length > 0 ? length : 1;
    }
    text_append(text, *string ? "...\"" : "\"");
}

void text_append_word(struct text *text, const char *string)
{
    const char *rest = string;
    while (printable_length(rest) > 0 && !strchr(" \"\\=", *rest))
        rest += printable_length(rest);
    if (rest > string && rest - string <= MOST_QUOTED && !*rest)
        text_append(text, "%s", string);
    else
        text_append_quoted(text, string);
}

static void discard_if_new(int signal_number, const sigset_t *pending_before)
{
    const int error = errno;
    sigset_t only;
    sigemptyset(&only);
    sigaddset(&only, signal_number);
    if (!sigismember(pending_before, signal_number))
        sigtimedwait(&only, NULL, &(struct timespec){0});
    errno = error;
}

/* A pipe with no reader, or a file at its size limit, would otherwise end the program. */
static ssize_t write_without_signals(int descriptor, const char *data, size_t size)
{
    sigset_t deadly, mask, pending;
    sigemptyset(&deadly);
    sigaddset(&deadly, SIGPIPE);
    sigaddset(&deadly, SIGXFSZ);
    pthread_sigmask(SIG_BLOCK, &deadly, &mask);
    sigpending(&pending);
    ssize_t written = 0;
    do
        written = write(descriptor, data, size);
    while (written < 0 && errno == EINTR);
    if (written < 0 && (errno == EPIPE || errno == EFBIG))
        discard_if_new(errno == EPIPE ? SIGPIPE : SIGXFSZ, &pending);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return written;
}

bool text_write_line(struct text *text, int descriptor)
{
    text->data[text->length] = '\n'; /* in place of the terminator, for which there is room */
    int cancellation = 0;            /* a LAPACK routine is no cancellation point */
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancellation);
    const ssize_t written = write_without_signals(descriptor, text->data, text->length + 1);
    pthread_setcancelstate(cancellation, &cancellation);
    text->data[text->length] = '\0';
    if (written >= 0)
        errno = ENOSPC; /* for a short write, which sets none */
    return written == (ssize_t)text->length + 1;
}
