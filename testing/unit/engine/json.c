/* Each function returns where the text goes on after its part, or null if that is malformed. */
#include "testing/unit/engine/json.h"

#include <string.h>

static const char *past_space(const char *text)
{
    return text + strspn(text, " \t\r\n");
}

static const char *past_digits(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return digits ? text + digits : NULL;
}

static const char *past_number(const char *text)
{
    text += *text == '-';
    text = *text == '0' ? text + 1 : past_digits(text);
    return text && *text == '.' ? past_digits(text + 1) : text;
}

static const char *past_string(const char *text)
{
    if (*text++ != '"')
        return NULL;
    while (*text >= ' ' && *text != '"' && *text != '\\')
        text++;
    return *text == '"' ? text + 1 : NULL;
}

static const char *past_key(const char *text)
{
    text = past_string(past_space(text));
    return text && *past_space(text) == ':' ? past_space(text) + 1 : NULL;
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the text nests */
static const char *past_value(const char *text)
{
    text = past_space(text);
    if (*text != '[' && *text != '{')
        return *text == '"' ? past_string(text) : past_number(text);
    const char closing = *text == '[' ? ']' : '}';
    if (*past_space(text + 1) == closing)
        return past_space(text + 1) + 1;
    do {
        text = closing == '}' ? past_key(text + 1) : text + 1;
        text = text ? past_value(text) : NULL;
        if (!text)
            return NULL;
        text = past_space(text);
    } while (*text == ',');
    return *text == closing ? text + 1 : NULL;
}

bool is_plain_json(const char *text)
{
    text = past_value(text);
    return text && *past_space(text) == '\0';
}
