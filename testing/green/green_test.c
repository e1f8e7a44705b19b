#include "testing/green/green.h"
#include "testing/tap.h"

int main(void)
{
    tree_open();
    test_controller();
    test_frequency();
    test_joules();
    test_waits();
    test_pace();
    run_on_rigs("calls that save energy", test_calls);
    tree_close();
    return tap_finish();
}
