#include "tuning/text.h"

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

enum { MOST_SHOWN = 60 }; /* bytes of the user's text, in a message */

bool tuning_fail(struct tuning_fault *fault, int line, const char *format, ...)
{
    fault->line = line;
    va_list arguments;
    va_start(arguments, format);
    /* NOLINTNEXTLINE(clang-analyzer-valist.Uninitialized): started above */
    vsnprintf(fault->cause, sizeof fault->cause, format, arguments);
    va_end(arguments);
    return false;
}

/* Takes the text up to any of the stops, and leaves that. */
static struct word take_until(struct word *text, const char *stops)
{
    const char *begin = text->begin;
    while (!word_is_empty(*text) && !strchr(stops, *text->begin))
        text->begin++;
    return word_without_blanks((struct word){begin, text->begin});
}

/* Without its comment and its end, which is LF, CRLF or CR. */
static struct word take_line(struct word *text)
{
    const struct word line = take_until(text, "#\r\n");
    take_until(text, "\r\n");
    word_take(text, "\r");
    word_take(text, "\n");
    return line;
}

/* Starts the cause with the line itself. */
static struct text blame(struct tuning_fault *fault, int number, struct word line)
{
    char shown[MOST_SHOWN + 1];
    snprintf(shown, sizeof shown, "%.*s", (int)(line.end - line.begin), line.begin);
    struct text cause = text_in(fault->cause, sizeof fault->cause);
    text_append_quoted(&cause, shown);
    text_append(&cause, ": ");
    fault->line = number;
    return cause;
}

static bool parse_format(struct word line, int number, struct tuning_record *record,
                         struct tuning_fault *fault)
{
    int64_t format = 0;
    const bool is_named = word_is(take_until(&line, "="), "format") && word_take(&line, "=");
    word_skip_blanks(&line);
    if (!is_named || !word_take_integer(&line, INT_MAX, &format) || !word_is_empty(line) ||
        format == 0)
        return tuning_fail(fault, number, "a tuning file begins with \"format = %d\"",
                           TUNING_FORMAT);
    record->format = (int)format;
    return format <= TUNING_FORMAT ||
           tuning_fail(fault, number, "format %d needs a newer luge", record->format);
}

static bool parse_assignment(struct word line, int number, struct tuning_record *record,
                             struct tuning_fault *fault)
{
    struct word value = line;
    struct tuning_slot slot;
    const bool is_known = tuning_slot_named(take_until(&value, "="), &slot);
    const bool has_sign = word_take(&value, "=");
    if (!has_sign || !is_known) {
        struct text cause = blame(fault, number, line);
        text_append(&cause, has_sign ? "there is no such key" : "expected key = value");
        return false;
    }
    const size_t place = slot.offset / sizeof(int);
    if (record->at[place].line > 0) {
        struct text cause = blame(fault, number, line);
        text_append(&cause, "line %d has this key too", record->at[place].line);
        return false;
    }
    word_skip_blanks(&value);
    record->at[place].line = number;
    record->at[place].is_given = !word_is(value, "auto");
    if (!record->at[place].is_given || tuning_slot_parse(&slot, value, &record->values))
        return true;
    struct text cause = blame(fault, number, line);
    text_append(&cause, "expected auto, or ");
    tuning_slot_append_range(&slot, &cause);
    return false;
}

bool tuning_parse(struct word text, struct tuning_record *record, struct tuning_fault *fault)
{
    memset(record, 0, sizeof *record);
    if (memchr(text.begin, '\0', (size_t)(text.end - text.begin)))
        return tuning_fail(fault, 0, "it has NUL bytes, so it is damaged or not in UTF-8");
    word_take(&text, "\xef\xbb\xbf");

    int number = 0;
    bool has_ended = false;
    while (!word_is_empty(text)) {
        const struct word line = take_line(&text);
        number++;
        if (word_is_empty(line))
            continue;
        if (has_ended) {
            struct text cause = blame(fault, number, line);
            text_append(&cause, "only comments may follow \"end\"");
            return false;
        }
        has_ended = record->format > 0 && word_is(line, "end");
        if (!has_ended &&
            !(record->format > 0 ? parse_assignment : parse_format)(line, number, record, fault))
            return false;
    }
    return has_ended || tuning_fail(fault, number, "it is cut short: the last line is not \"end\"");
}

static bool is_given(const struct tuning_record *record, const struct tuning_slot *slot)
{
    return record->at[slot->offset / sizeof(int)].is_given;
}

void tuning_format(const struct tuning_record *record, struct text *text)
{
    text_append(text,
                "# Results of luge tune. Delete a line to leave its value to luge.\n"
                "format = %d\n\n",
                TUNING_FORMAT);
    int precision = -1;
    for (struct tuning_slot slot = {0}; tuning_slot_next(&slot);) {
        if (!is_given(record, &slot))
            continue;
        if (slot.precision != precision)
            text_append(text, "\n");
        precision = slot.precision;
        tuning_slot_append_name(&slot, text);
        text_append(text, " = ");
        tuning_slot_append_value(&slot, &record->values, text);
        text_append(text, "\n");
    }
    text_append(text, "\nend\n");
}

void tuning_record_apply(const struct tuning_record *record, bool with_node, struct tuning *tuning)
{
    const size_t begin = offsetof(struct tuning_values, tuning);
    const size_t end = begin + (with_node ? sizeof *tuning : sizeof tuning->gpu);
    static_assert(offsetof(struct tuning, gpu) == 0, "the GPU's part comes first");
    for (struct tuning_slot slot = {0}; tuning_slot_next(&slot);)
        if (is_given(record, &slot) && begin <= slot.offset && slot.offset < end)
            memcpy((char *)tuning + (slot.offset - begin),
                   (const char *)&record->values + slot.offset, slot.size);
}

void tuning_record_update(struct tuning_record *record, const struct tuning_values *values,
                          const bool is_chosen[PRECISION_COUNT])
{
    for (struct tuning_slot slot = {0}; tuning_slot_next(&slot);) {
        if (slot.precision >= 0 && !is_chosen[slot.precision])
            continue;
        memcpy((char *)&record->values + slot.offset, (const char *)values + slot.offset,
               slot.size);
        record->at[slot.offset / sizeof(int)].is_given = !tuning_slot_is_auto(&slot, values);
    }
}
