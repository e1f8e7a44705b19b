#include "settings/spelling.h"

#include "base/view.h"

enum { LONGEST_NAME = 32 };

/* How many letters must be added, dropped, changed or swapped with the next. */
static int64_t distance(const char *a, int a_length, const char *b, int b_length)
{
    int64_t edits[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            edits[i][j] = i == 0 || j == 0 ? i + j
                                           : min64(min64(edits[i - 1][j], edits[i][j - 1]) + 1,
                                                   edits[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                edits[i][j] = min64(edits[i][j], edits[i - 2][j - 2] + 1);
        }
    }
    return edits[a_length][b_length];
}

const struct setting *setting_near(struct word name)
{
    char given[LONGEST_NAME + 1] = {0};
    int length = 0;
    for (const char *c = name.begin; c < name.end && length < LONGEST_NAME; c++)
        given[length++] = (char)(*c >= 'a' && *c <= 'z' ? *c - 'a' + 'A' : *c);
    const struct setting *nearest = NULL;
    int64_t fewest = LONGEST_NAME + 1;
    for (const struct setting *each = setting_table; each < setting_table + SETTING_COUNT; each++) {
        const char *own = each->name + strlen("LUGE_");
        const int own_length = (int)strlen(own);
        const int64_t edits = distance(given, length, own, own_length);
        const bool overlaps = strstr(given, own) || (length > 2 && strstr(own, given) == own);
        if (edits < fewest && (3 * edits <= own_length || overlaps)) {
            nearest = each;
            fewest = edits;
        }
    }
    return nearest;
}
