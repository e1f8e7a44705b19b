/* Feeds a fuzz target with seeded strings made of its pieces. Given a directory, it also leaves the
 * first of them there, for libFuzzer to start from. */
#include "base/text.h"
#include "testing/support/random.h"
#include "testing/support/tap.h"
#include "testing/support/variables.h"
#include "testing/unit/fuzz/target.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    INPUTS = 20000,
    SAVED_INPUTS = 2000,
    MOST_PIECES = 6,
    MOST_REPEATS = 600,
    INPUT_SIZE = 6000
};

static void draw_input(struct text *text, int64_t pieces, uint64_t *state)
{
    for (int64_t left = random_integer(state, 1, MOST_PIECES); left > 0; left--) {
        const char *piece = fuzz_pieces[random_integer(state, 0, pieces - 1)];
        const int64_t choice = random_integer(state, 0, 49);
        int64_t repeats = choice == 0 ? random_integer(state, 2, MOST_REPEATS) : 1;
        if (choice == 1)
            text_append(text, "%c", (int)random_integer(state, 1, UCHAR_MAX));
        for (; repeats > 0; repeats--)
            text_append(text, "%s", piece);
    }
}

static void save_input(const char *directory, int number, const char *input)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/seeded-%d", directory, number);
    FILE *file = fopen(path, "we");
    if (!file || fputs(input, file) == EOF || fclose(file) != 0) {
        perror(path);
        abort();
    }
}

int main(int argc, char **argv)
{
    uint64_t state = (uint64_t)test_number("TEST_SEED", 0);
    int pieces = 1, accepted = 0;
    while (fuzz_pieces[pieces])
        pieces++;
    for (int number = 0; number < INPUTS; number++) {
        char input[INPUT_SIZE];
        struct text text = text_in(input, sizeof input);
        draw_input(&text, pieces, &state);
        if (argc > 1 && number < SAVED_INPUTS)
            save_input(argv[1], number, input);
        accepted += fuzz_run(input);
    }
    tap_check(0 < accepted && accepted < INPUTS, "%d inputs keep the properties: %d are accepted",
              INPUTS, accepted);
    return tap_finish();
}
