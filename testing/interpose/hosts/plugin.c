/* Has the program call luge while the dynamic loader is at work. */
void plugin_is_changing(void);

__attribute__((constructor, destructor)) static void change(void)
{
    plugin_is_changing();
}
