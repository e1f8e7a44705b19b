/* Gathers many expectations into one TAP test, and explains those that fail. */
#ifndef LUGE_TESTING_SUPPORT_EXPECT_H
#define LUGE_TESTING_SUPPORT_EXPECT_H
#include <stdbool.h>

/* Returns `holds`. If it is false, prints the complaint and fails the next verdict. */
__attribute__((format(printf, 2, 3))) bool expect(bool holds, const char *complaint_format, ...);

/* Says what this thread's next expectations are about. It is printed with their complaints. */
__attribute__((format(printf, 1, 2))) void expect_about(const char *format, ...);
const char *expect_subject(void);

/* For tests of the checks themselves: returns how many expectations have failed, and clears that.
 */
int expect_forget(void);

/* Limits the complaints that are printed for one verdict. */
void expect_at_most(int complaints);

/* Reports a test, which passes if there were expectations since the last one and all held. */
__attribute__((format(printf, 1, 2))) void verdict(const char *name_format, ...);
#endif
