#include "os/objects.h"

#include "os/loader.h"
#include "os/loading.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/auxv.h>

/* ThreadSanitizer's, if the program has it. It does not see the lock that guards the objects. */
void AnnotateIgnoreReadsBegin(const char *file, int line) __attribute__((weak));
void AnnotateIgnoreReadsEnd(const char *file, int line) __attribute__((weak));

struct visit {
    void (*visit)(void *);
    void *context;
};

static int visit_once(struct dl_phdr_info *object, size_t size, void *argument)
{
    (void)object;
    (void)size;
    const struct visit *visit = argument;
    if (AnnotateIgnoreReadsBegin)
        AnnotateIgnoreReadsBegin("", 0);
    visit->visit(visit->context);
    if (AnnotateIgnoreReadsEnd)
        AnnotateIgnoreReadsEnd("", 0);
    return 1;
}

void objects_visit(void (*visit)(void *), void *context)
{
    struct visit call = {visit, context};
    loader_enter();
    if (loader_await(LOADER_LIST_LOCK, LOADER_PATIENCE_SECONDS))
        dl_iterate_phdr(visit_once, &call);
    else
        visit_once(NULL, 0, &call); /* whoever is stuck in a callback keeps the list as it is */
    loader_leave();
}

static void *at_address(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr) */
}

/* The latest objects to be kept, which spares later searches the loader's lock. */
enum { KEPT_REMEMBERED = 64 };
static const struct link_map *_Atomic kept[KEPT_REMEMBERED];
static atomic_uint kept_count;

struct inquiry {
    const void *address;
    bool stays;
};

static void ask_if_staying(void *context)
{
    struct inquiry *inquiry = context;
    const struct link_map *object = object_at(inquiry->address);
    inquiry->stays = object_is_initial(object);
    for (int i = 0; object && i < KEPT_REMEMBERED; i++)
        inquiry->stays |= kept[i] == object;
}

bool objects_keep(const void *address, bool *is_kept)
{
    struct inquiry inquiry = {address, false};
    objects_visit(ask_if_staying, &inquiry);
    *is_kept = inquiry.stays;
    if (*is_kept || !loading_await(URGENCY_LOW))
        return true;
    Dl_info unused;
    const struct link_map *object = NULL;
    loader_enter();
    *is_kept = dladdr1(address, &unused, (void **)&object, RTLD_DL_LINKMAP) &&
               dlopen(object->l_name, RTLD_LAZY | RTLD_NOLOAD);
    loader_leave();
    if (*is_kept)
        kept[kept_count++ % KEPT_REMEMBERED] = object;
    return *is_kept;
}

static const ElfW(Dyn) * entry_of(const struct link_map *object, ElfW(Sxword) tag)
{
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == tag)
            return entry;
    return NULL;
}

/* The loader relocates these entries on most processors, not all. */
static const void *table_of(const struct link_map *object, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = entry_of(object, tag);
    if (!entry)
        return NULL;
    const uintptr_t address = entry->d_un.d_ptr;
    return at_address(address < object->l_addr ? address + object->l_addr : address);
}

static const char *string_of(const struct link_map *object, size_t offset)
{
    return (const char *)table_of(object, DT_STRTAB) + offset;
}

const struct link_map *object_first(void)
{
    const struct link_map *object = loader_own_object();
    while (object->l_prev)
        object = object->l_prev;
    return object;
}

/* Linkers put the dynamic section after the code. */
const struct link_map *object_at(const void *address)
{
    const struct link_map *found = NULL;
    for (const struct link_map *object = object_first(); address && object; object = object->l_next)
        if (object->l_addr <= (uintptr_t)address && address <= (const void *)object->l_ld &&
            (!found || object->l_addr > found->l_addr))
            found = object;
    return found;
}

bool object_calls_directly(const struct link_map *object, const void *return_address)
{
    const unsigned char *end = return_address;
    int32_t word = 0;
    memcpy(&word, end - sizeof word, sizeof word);
#ifdef __x86_64__
    const bool is_by_got = end[-6] == 0xff && end[-5] == 0x15; /* as -fno-plt has it */
    return is_by_got || (end[-5] == 0xe8 && object_at(end + word) == object);
#else
    (void)object;
    return (uint32_t)word >> 26 == 0x25; /* AArch64's BL */
#endif
}

const struct link_map *object_named(const char *name)
{
    for (const struct link_map *object = object_first(); object; object = object->l_next) {
        const ElfW(Dyn) *soname = entry_of(object, DT_SONAME);
        if (soname && strcmp(string_of(object, soname->d_un.d_val), name) == 0)
            return object;
    }
    for (const struct link_map *object = object_first(); object; object = object->l_next) {
        const char *slash = strchr(name, '/') ? NULL : strrchr(object->l_name, '/');
        if (strcmp(slash ? slash + 1 : object->l_name, name) == 0)
            return object;
    }
    return NULL;
}

static int add_dependencies(const struct link_map *object, const struct link_map **scope, int count)
{
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag != DT_NEEDED || count == SCOPE_SIZE)
            continue;
        scope[count] = object_named(string_of(object, entry->d_un.d_val));
        int same = 0;
        while (scope[same] != scope[count])
            same++;
        count += scope[count] && same == count;
    }
    return count;
}

/* Preloaded libraries come between the program and its dependencies, and theirs come last. */
static int count_initial(void)
{
    static atomic_int known;
    if (known)
        return known;
    int count = 1;
    const struct link_map *object = object_first(), *needed[SCOPE_SIZE];
    for (int index = 0; index < count; index++, object = object->l_next) {
        for (int i = add_dependencies(object, needed, 0); i-- > 0;) {
            int position = 0;
            for (const struct link_map *before = needed[i]; before; before = before->l_prev)
                position++;
            count = position > count ? position : count;
        }
    }
    known = count;
    return count;
}

bool object_is_initial(const struct link_map *object)
{
    int position = 0;
    for (; object; object = object->l_prev)
        position++;
    return position > 0 && position <= count_initial();
}

int object_scope(const struct link_map *object, const struct link_map *scope[SCOPE_SIZE])
{
    int count = 1;
    scope[0] = object ? object : object_first();
    for (int i = 0; object && i < count; i++)
        count = add_dependencies(scope[i], scope, count);
    for (; !object && count < count_initial() && count < SCOPE_SIZE; count++)
        scope[count] = scope[count - 1]->l_next;
    return count;
}

/* A name, and an object's tables to look for it in. */
struct lookup {
    const char *name, *strings;
    const ElfW(Sym) * symbols;
    const ElfW(Versym) * versions;
};

static struct lookup lookup_in(const struct link_map *object, const char *name)
{
    return (struct lookup){name, table_of(object, DT_STRTAB), table_of(object, DT_SYMTAB),
                           table_of(object, DT_VERSYM)};
}

static bool matches(const struct lookup *lookup, uint32_t index)
{
    enum { OLD_VERSION = 0x8000 };
    return strcmp(lookup->strings + lookup->symbols[index].st_name, lookup->name) == 0 &&
           !(lookup->versions && lookup->versions[index] & OLD_VERSION);
}

/* The table: buckets, the first hashed symbol, words of the filter, a shift; then the filter, the
 * buckets and the chains. */
static uint32_t find_by_gnu_hash(const struct lookup *lookup, const uint32_t *table)
{
    uint32_t hash = 5381;
    for (const char *letter = lookup->name; *letter; letter++)
        hash = 33 * hash + (unsigned char)*letter;
    const uint32_t *buckets = (const uint32_t *)((const ElfW(Addr) *)(table + 4) + table[2]);
    for (uint32_t index = buckets[hash % table[0]]; index != 0; index++) {
        if (matches(lookup, index))
            return index;
        if (buckets[table[0] + index - table[1]] & 1)
            break;
    }
    return 0;
}

/* The table: the numbers of buckets and of symbols; then the buckets and the chains. */
static uint32_t find_by_elf_hash(const struct lookup *lookup, const uint32_t *table)
{
    uint32_t hash = 0;
    for (const char *letter = lookup->name; *letter; letter++) {
        hash = (hash << 4) + (unsigned char)*letter;
        hash = (hash ^ (hash >> 24 & 0xf0)) & 0x0fffffff;
    }
    uint32_t index = table[2 + hash % table[0]];
    while (index != 0 && !matches(lookup, index))
        index = table[2 + table[0] + index];
    return index;
}

static const ElfW(Sym) * hashed_symbol(const struct link_map *object, const char *name)
{
    const struct lookup lookup = lookup_in(object, name);
    const uint32_t *gnu = table_of(object, DT_GNU_HASH), *elf = table_of(object, DT_HASH);
    const uint32_t index = gnu   ? find_by_gnu_hash(&lookup, gnu)
                           : elf ? find_by_elf_hash(&lookup, elf)
                                 : 0;
    return index != 0 ? &lookup.symbols[index] : NULL;
}

void *object_function(const struct link_map *object, const char *name)
{
    const ElfW(Sym) *symbol = hashed_symbol(object, name);
    if (!symbol || symbol->st_shndx == SHN_UNDEF || ELF64_ST_TYPE(symbol->st_info) == STT_OBJECT)
        return NULL;
    void *address = at_address(object->l_addr + symbol->st_value);
    if (ELF64_ST_TYPE(symbol->st_info) == STT_GNU_IFUNC)
        return ((void *(*)(unsigned long))address)(getauxval(AT_HWCAP));
    return address;
}

static size_t value_of(const struct link_map *object, ElfW(Sxword) tag)
{
    const ElfW(Dyn) *entry = entry_of(object, tag);
    return entry ? entry->d_un.d_val : 0;
}

static bool any_imports(const struct lookup *lookup, const ElfW(Rela) * relocations, size_t first,
                        size_t bytes)
{
    for (size_t i = first; lookup->symbols && relocations && i < bytes / sizeof *relocations; i++) {
        const ElfW(Sym) *symbol = &lookup->symbols[ELF64_R_SYM(relocations[i].r_info)];
        if (symbol->st_shndx == SHN_UNDEF &&
            strcmp(lookup->strings + symbol->st_name, lookup->name) == 0)
            return true;
    }
    return false;
}

/* By its relocations, as GNU's hash leaves imports out. Those that DT_RELACOUNT counts name none.
 */
bool object_imports(const struct link_map *object, const char *name)
{
    const struct lookup lookup = lookup_in(object, name);
    return any_imports(&lookup, table_of(object, DT_JMPREL), 0, value_of(object, DT_PLTRELSZ)) ||
           any_imports(&lookup, table_of(object, DT_RELA), value_of(object, DT_RELACOUNT),
                       value_of(object, DT_RELASZ));
}
