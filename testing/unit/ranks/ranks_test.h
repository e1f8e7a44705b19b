#ifndef LUGE_TESTING_UNIT_RANKS_RANKS_TEST_H
#define LUGE_TESTING_UNIT_RANKS_RANKS_TEST_H

/* Puts "NAME=VALUE ..." in the environment, or takes those names out. */
void set_variables(const char *list);
void unset_variables(const char *list);

void test_launchers(void);
void test_assignment(void);
void test_machines(void);
#endif
