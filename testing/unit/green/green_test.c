#include "testing/support/tap.h"
#include "testing/unit/green/green.h"

int main(void)
{
    tree_open();
    test_controller();
    test_frequency();
    test_joules();
    test_waits();
    test_pace();
    run_on_fixtures("calls that save energy", test_calls);
    run_on_host_fixture("an exit at a low frequency", test_exit);
    tree_close();
    return tap_finish();
}
