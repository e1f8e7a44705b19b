#include "tools/inspect/binary.h"

#include <string.h>

/* Linux reads no more of the line than this. */
enum { MOST_READ = 256 };

/* As for Linux, a carriage return is part of a word. */
static struct word take_word(struct word *line)
{
    while (!word_is_empty(*line) && (*line->begin == ' ' || *line->begin == '\t'))
        line->begin++;
    const char *begin = line->begin;
    while (!word_is_empty(*line) && !strchr(" \t\n", *line->begin))
        line->begin++;
    return (struct word){begin, line->begin};
}

static bool is_env(struct word path)
{
    const char *slash = memrchr(path.begin, '/', (size_t)(path.end - path.begin));
    return word_is((struct word){slash ? slash + 1 : path.begin, path.end}, "env");
}

struct word script_interpreter(struct word file)
{
    if (file.end - file.begin > MOST_READ)
        file.end = file.begin + MOST_READ;
    if (!word_take(&file, "#!"))
        return (struct word){file.begin, file.begin};
    const struct word first = take_word(&file);
    if (!is_env(first))
        return first;
    for (struct word word; !word_is_empty(word = take_word(&file));) {
        if (word_is(word, "-u") || word_is(word, "-C"))
            take_word(&file);
        else if (*word.begin != '-' && !memchr(word.begin, '=', (size_t)(word.end - word.begin)))
            return word;
    }
    return first;
}
