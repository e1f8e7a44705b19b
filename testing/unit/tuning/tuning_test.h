/* The tests of tuning files run in a scratch folder, which is their working directory. */
#ifndef LUGE_TESTING_UNIT_TUNING_TUNING_TEST_H
#define LUGE_TESTING_UNIT_TUNING_TUNING_TEST_H
#include "testing/support/tap.h"
#include "testing/unit/engine/fixture.h"
#include "tuning/file.h"

void test_reading(const char *frozen_sample);
void test_sharing(void);
void test_obeying(struct fixture *);

void write_file(const char *path, const char *text);

/* The text is good until the next call. Empty if there is no such file. */
const char *read_file(const char *path);

/* With LUGE_TUNING at that value. Good until the next call. */
const struct settings *tuned_by(const char *value);

/* What tuning_load makes of a tuning that is all zero. */
struct loaded {
    struct tuning tuning;
    struct tuning_source source;
    char warnings[LINE_SIZE];
};

struct loaded load(const char *value, const struct hardware *);

/* Bit for bit. */
bool tunings_agree(const struct tuning *, const struct tuning *);
#endif
