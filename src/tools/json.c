#include "tools/json.h"

#include "tools/message.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static FILE *stream;
static struct text document;
static bool needs_comma;

static void write_string(const char *string)
{
    fputc('"', stream);
    for (int length = 0; *string; string += length > 0 ? length : 1) {
        uint32_t code = 0;
        length = utf8_decode(string, &code);
        if (length == 0 || code_is_control(code))
            fprintf(stream, "\\u%04" PRIx32, length == 0 ? 0xfffd : code);
        else
            fprintf(stream, strchr("\"\\", *string) ? "\\%.*s" : "%.*s", length, string);
    }
    fputc('"', stream);
}

static FILE *begin_value(const char *key)
{
    fputs(needs_comma ? ", " : "", stream);
    needs_comma = true;
    if (key) {
        write_string(key);
        fputs(": ", stream);
    }
    return stream;
}

void json_begin(void)
{
    stream = allocated(open_memstream(&document.data, &document.length));
    needs_comma = false;
    json_open(NULL, '{');
}

struct text json_end(void)
{
    json_close('}');
    allocated(fclose(stream) == 0 ? document.data : NULL);
    document.size = document.length + 1;
    return document;
}

void json_print(void)
{
    char *line = json_end().data;
    puts(line);
    free(line);
}

void json_open(const char *key, char bracket)
{
    fputc(bracket, begin_value(key));
    needs_comma = false;
}

void json_close(char bracket)
{
    fputc(bracket, stream);
    needs_comma = true;
}

void json_null(const char *key)
{
    fputs("null", begin_value(key));
}

void json_string(const char *key, const char *string)
{
    if (!string) {
        json_null(key);
        return;
    }
    begin_value(key);
    write_string(string);
}

void json_integer(const char *key, int64_t value)
{
    fprintf(begin_value(key), "%" PRId64, value);
}

void json_count(const char *key, int64_t value)
{
    if (value < 0)
        json_null(key);
    else
        json_integer(key, value);
}

void json_number(const char *key, double value)
{
    fprintf(begin_value(key), isfinite(value) ? "%.6f" : "null", value);
}

void json_bool(const char *key, bool value)
{
    fputs(value ? "true" : "false", begin_value(key));
}

void json_split(const char *key, const char *string, const char *separator)
{
    char *copy = allocated(strdup(string));
    json_open(key, '[');
    for (char *part = copy, *end = copy; end; part = end ? end + strlen(separator) : NULL) {
        end = strstr(part, separator);
        if (end)
            *end = '\0';
        if (*part)
            json_string(NULL, part);
    }
    json_close(']');
    free(copy);
}
