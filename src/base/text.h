/* Reading and writing short texts, the same in every locale. */
#ifndef LUGE_BASE_TEXT_H
#define LUGE_BASE_TEXT_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Part of someone else's string. The word_take functions consume its front, and only on success. */
struct word {
    const char *begin, *end;
};

/* Without the blanks around it. */
struct word word_trimmed(const char *string);
struct word word_without_blanks(struct word);
bool word_is_empty(struct word);

/* These two ignore case. */
bool word_is(struct word, const char *keyword);
bool word_take(struct word *, const char *prefix);

void word_skip_blanks(struct word *);

/* Digits, whose value must not exceed `most`. */
bool word_take_integer(struct word *, int64_t most, int64_t *value);

/* Digits with an optional point. */
bool word_take_decimal(struct word *, double *value);

/* The bytes of the character at the start, or 0 if it is malformed. */
int utf8_decode(const char *string, uint32_t *code);
bool code_is_control(uint32_t code); /* or separates lines or paragraphs */

/* A string that grows in someone else's buffer. What does not fit is dropped. */
struct text {
    char *data;
    size_t size, length;
};

struct text text_in(char *buffer, size_t size);
__attribute__((format(printf, 2, 3))) void text_append(struct text *, const char *format, ...);

/* A number that is not negative, with at most `places` digits after the point. */
void text_append_decimal(struct text *, double value, int places);

/* Someone else's string in double quotes, escaped to one line of UTF-8, and shortened if long. */
void text_append_quoted(struct text *, const char *string);

/* The same, but bare if it is one plain word. */
void text_append_word(struct text *, const char *string);

/* Writes the text and a newline with one write(), so that lines from elsewhere cannot split it.
 * False, with errno set, unless all was written. */
bool text_write_line(struct text *, int descriptor);

enum { LINE_SIZE = 1536 };
#endif
