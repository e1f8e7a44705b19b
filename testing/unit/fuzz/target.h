/* A fuzz target checks the properties of one parser on any string. libFuzzer supplies the strings
 * under `make fuzz`, and replay.c under `make check`. */
#ifndef LUGE_TESTING_UNIT_FUZZ_TARGET_H
#define LUGE_TESTING_UNIT_FUZZ_TARGET_H
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Each target defines these. The pieces, up to a null, are what replay.c makes its strings from.
 * The result says whether the parser accepted the input. */
extern const char *const fuzz_pieces[];
bool fuzz_check(const char *input);

/* Shows the input and aborts, unless the property holds. */
void require(bool holds, const char *property);

bool fuzz_run(const char *input);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
#endif
