/* AddressSanitizer refuses to start behind a preloaded library, for fear that it replaces malloc.
 * luge does not. A program's own function of this name comes first, as does ASAN_OPTIONS. */
__attribute__((visibility("default"))) const char *__asan_default_options(void);

const char *__asan_default_options(void)
{
    return "verify_asan_link_order=0";
}
