#include "tuning/text.h"

#include "cpu/lapack/getrf_panel.h"
#include "device/shapes.h"

#include <math.h>
#include <stddef.h>

enum value_kind { NAME, COUNT, POWER_OF_TWO, BLOCK_WIDTH, FIGURE, CHOICE, FRACTION, DESIGN };

enum { MOST_AXES = 3, MOST_LABELS = 5, BLOCK_GRAIN = 32, PLACES = 6 };
enum { DESIGN_NUMBERS = 9, MOST_IN_DESIGN = 1024 };

static_assert(sizeof(struct gemm_design) == DESIGN_NUMBERS * sizeof(int), "it is read as a list");
static_assert(sizeof(enum look_ahead) == sizeof(int) && sizeof(enum panel_place) == sizeof(int),
              "a choice is kept in an int");

/* One dimension of an array. */
struct axis {
    size_t stride;
    int count;
    const char *label[MOST_LABELS];
};

struct tuning_key {
    const char *name;
    size_t offset, precision_stride;
    enum value_kind kind;
    double least, most; /* in the file's unit */
    double unit;        /* of a figure */
    const char *choice[2];
    const struct axis *axis[MOST_AXES];
};

static const struct axis kinds = {
    sizeof(struct sweep_tuning[2][ORDER_CLASSES]), SWEEP_KINDS, {"factor", "solve", "invert"}};
static const struct axis places = {
    sizeof(struct sweep_tuning[ORDER_CLASSES]), 2, {"host", "device"}};
static const struct axis orders = {
    sizeof(struct sweep_tuning), ORDER_CLASSES, {"2048", "4096", "8192", "16384", "32768"}};
static const struct axis batch_orders = {sizeof(int), BATCH_ORDERS, {"8", "16", "24", "32"}};
static const struct axis depths = {
    sizeof(struct gemm_design[GEMM_SIZES]), GEMM_DEPTHS, {"128", "256", "512", "deep"}};
static const struct axis sizes = {
    sizeof(struct gemm_design), GEMM_SIZES, {"small", "medium", "large"}};

#define AT(member) offsetof(struct tuning_values, member)
#define OF_GPU(member) AT(tuning.gpu[0].member), sizeof(struct gpu_tuning)
#define OF_NODE(member) AT(tuning.node[0].member), sizeof(struct node_tuning)
#define OF_SWEEP(member) OF_NODE(sweep[0][0][0].member), .axis = {&kinds, &places, &orders}
#define FROM(low, high) .least = (low), .most = (high)

/* Files that users keep hold these. A key or a range may never shrink, and a new key needs a new
 * TUNING_FORMAT. */
static const struct tuning_key keys[] = {
    {"card", AT(hardware.gpu), .kind = NAME},
    {"other_card", AT(hardware.other_gpu), .kind = NAME},
    {"cublas", AT(hardware.cublas), .kind = COUNT, FROM(1, 999)},
    {"cards", AT(hardware.gpus), .kind = COUNT, FROM(1, MAX_DEVICES)},
    {"devices", AT(hardware.devices), .kind = COUNT, FROM(1, MAX_DEVICES)},
    {"cpu", AT(hardware.cpu), .kind = NAME},
    {"threads", AT(hardware.threads), .kind = COUNT, FROM(1, MAX_THREADS)},
    {"link_gb_per_s", AT(tuning.link_bytes), .kind = FIGURE, FROM(0.01, 1e4), .unit = 1e9},
    {"staging_threads", AT(tuning.staging_threads), .kind = COUNT, FROM(1, MAX_THREADS)},

    {"gpu_gflops", OF_GPU(gemm_flops), FIGURE, FROM(0.01, 1e7), .unit = 1e9},
    {"gpu_column_us", OF_GPU(leaf_column_seconds), FIGURE, FROM(0.001, 1e6), .unit = 1e-6},
    {"gpu_leaf", OF_GPU(leaf), POWER_OF_TWO, FROM(8, LEAF_MAX_COLS)},
    {"copy_tile", OF_GPU(shapes.copy_tile), POWER_OF_TWO, FROM(LEAST_COPY_TILE, MOST_COPY_TILE)},
    {"copy_warps", OF_GPU(shapes.copy_warps), POWER_OF_TWO,
     FROM(LEAST_COPY_WARPS, MOST_COPY_WARPS)},
    {"swap_threads", OF_GPU(shapes.swap_threads), POWER_OF_TWO,
     FROM(LEAST_SWAP_THREADS, MOST_SWAP_THREADS)},
    {"swap_cols", OF_GPU(shapes.swap_cols), POWER_OF_TWO, FROM(LEAST_SWAP_COLS, MOST_SWAP_COLS)},
    {"batch_warps", OF_GPU(shapes.batch_warps), POWER_OF_TWO,
     FROM(LEAST_BATCH_WARPS, MOST_BATCH_WARPS), .axis = {&batch_orders}},
    {"gemm", OF_GPU(shapes.gemm), DESIGN, .axis = {&depths, &sizes}},
    {"emulation_size", OF_GPU(shapes.emulation_size), COUNT, FROM(1, MAX_BLOCK)},

    {"cpu_gflops", OF_NODE(cpu_gemm_flops), FIGURE, FROM(0.01, 1e6), .unit = 1e9},
    {"cpu_column_us", OF_NODE(cpu_column_seconds), FIGURE, FROM(0.001, 1e6), .unit = 1e-6},
    {"cpu_row_ns", OF_NODE(cpu_row_seconds), FIGURE, FROM(0.001, 1e6), .unit = 1e-9},
    {"cpu_leaf", OF_NODE(cpu_leaf), POWER_OF_TWO, FROM(8, CPU_PANEL_MAX_COLS)},
    {"offload_factor", OF_NODE(offload_factor), COUNT, FROM(128, 1 << 20)},
    {"offload_invert", OF_NODE(offload_invert), COUNT, FROM(128, 1 << 20)},
    {"block", OF_SWEEP(block), .kind = BLOCK_WIDTH, FROM(BLOCK_GRAIN, MAX_BLOCK)},
    {"look_ahead", OF_SWEEP(look_ahead), .kind = CHOICE, .choice = {"on", "off"}},
    {"panel", OF_SWEEP(panel), .kind = CHOICE, .choice = {"cpu", "gpu"}},
    {"steal", OF_SWEEP(steal), .kind = FRACTION, FROM(0, 1)},
};
static const struct tuning_key *const end_of_keys = keys + sizeof keys / sizeof *keys;

void model_name_set(char name[MODEL_NAME_SIZE], struct word from)
{
    size_t length = 0;
    for (const char *c = from.begin; c != from.end && length < MODEL_NAME_SIZE - 1; c++)
        if (*c > ' ' && *c < '\x7f' && *c != '#')
            name[length++] = *c;
        else if (length > 0 && name[length - 1] != ' ')
            name[length++] = ' ';
    length -= length > 0 && name[length - 1] == ' ';
    memset(name + length, 0, MODEL_NAME_SIZE - length);
}

/* How many slots share each label of the axis before this one. */
static int slots_from_axis(const struct tuning_key *key, int first)
{
    int slots = 1;
    for (int a = first; a < MOST_AXES && key->axis[a]; a++)
        slots *= key->axis[a]->count;
    return slots;
}

static int place_on_axis(const struct tuning_slot *slot, int a)
{
    return slot->index / slots_from_axis(slot->key, a + 1) % slot->key->axis[a]->count;
}

static void locate(struct tuning_slot *slot)
{
    static const size_t size_of[] = {
        [NAME] = MODEL_NAME_SIZE,          [COUNT] = sizeof(int),
        [POWER_OF_TWO] = sizeof(int),      [BLOCK_WIDTH] = sizeof(int),
        [FIGURE] = sizeof(double),         [CHOICE] = sizeof(int),
        [FRACTION] = sizeof(struct steal), [DESIGN] = sizeof(struct gemm_design)};
    const struct tuning_key *key = slot->key;
    slot->size = size_of[key->kind];
    slot->offset = key->offset + (size_t)max64(0, slot->precision) * key->precision_stride;
    for (int a = 0; a < MOST_AXES && key->axis[a]; a++)
        slot->offset += (size_t)place_on_axis(slot, a) * key->axis[a]->stride;
}

static bool suits_precision(const struct tuning_slot *slot)
{
    return (slot->key->precision_stride > 0) == (slot->precision >= 0);
}

bool tuning_slot_next(struct tuning_slot *slot)
{
    if (!slot->key) {
        *slot = (struct tuning_slot){keys, .precision = -1};
    } else if (++slot->index == slots_from_axis(slot->key, 0)) {
        slot->index = 0;
        do {
            if (++slot->key == end_of_keys) {
                slot->key = keys;
                slot->precision++;
            }
        } while (!suits_precision(slot));
    }
    locate(slot);
    return slot->precision < PRECISION_COUNT;
}

/* Takes a whole part of a dotted name, with the dot before it. */
static bool take_part(struct word *name, const char *dot, const char *part)
{
    struct word rest = *name;
    if (!word_take(&rest, dot) || !word_take(&rest, part) ||
        !(word_is_empty(rest) || *rest.begin == '.'))
        return false;
    *name = rest;
    return true;
}

static bool names_slot_of_key(struct word name, struct tuning_slot *slot)
{
    const struct tuning_key *key = slot->key;
    if (!suits_precision(slot) || !take_part(&name, slot->precision < 0 ? "" : ".", key->name))
        return false;
    slot->index = 0;
    for (int a = 0; a < MOST_AXES && key->axis[a]; a++) {
        int place = 0;
        while (!take_part(&name, ".", key->axis[a]->label[place]))
            if (++place == key->axis[a]->count)
                return false;
        slot->index = slot->index * key->axis[a]->count + place;
    }
    locate(slot);
    return word_is_empty(name);
}

bool tuning_slot_named(struct word name, struct tuning_slot *slot)
{
    slot->precision = PRECISION_COUNT - 1;
    while (slot->precision >= 0 &&
           !take_part(&name, "", (const char[]){scalars[slot->precision].letter, '\0'}))
        slot->precision--;
    for (slot->key = keys; slot->key != end_of_keys; slot->key++)
        if (names_slot_of_key(name, slot))
            return true;
    return false;
}

void tuning_slot_append_name(const struct tuning_slot *slot, struct text *text)
{
    if (slot->precision >= 0)
        text_append(text, "%c.", scalars[slot->precision].letter);
    text_append(text, "%s", slot->key->name);
    for (int a = 0; a < MOST_AXES && slot->key->axis[a]; a++)
        text_append(text, ".%s", slot->key->axis[a]->label[place_on_axis(slot, a)]);
}

union value {
    char name[MODEL_NAME_SIZE];
    int whole, list[DESIGN_NUMBERS];
    double figure;
    struct steal steal;
    struct gemm_design design;
};

/* Whether a GPU can run the design is the back end's to say, which otherwise uses cuBLAS. */
static bool parse_design(struct word text, union value *value)
{
    if (word_is(text, "cublas"))
        return true;
    for (int i = 0; i < DESIGN_NUMBERS; i++) {
        int64_t number = 0;
        if (!word_take_integer(&text, MOST_IN_DESIGN, &number))
            return false;
        value->list[i] = (int)number;
        if (number == 0 && i * sizeof(int) != offsetof(struct gemm_design, tensor_depth))
            return false;
        word_skip_blanks(&text);
        word_take(&text, ",");
        word_skip_blanks(&text);
    }
    return word_is_empty(text);
}

static bool parse_number(const struct tuning_key *key, struct word text, union value *value)
{
    double number = 0;
    word_take(&text, "+");
    if (!word_take_decimal(&text, &number) || !word_is_empty(text) || number < key->least ||
        number > key->most)
        return false;
    if (key->kind == FIGURE) {
        value->figure = number * key->unit;
        return true;
    }
    if (key->kind == FRACTION) {
        value->steal.is_fixed = true;
        value->steal.fraction = number;
        return true;
    }
    const int whole = value->whole = (int)number;
    return whole == number && (key->kind != POWER_OF_TWO || (whole & (whole - 1)) == 0) &&
           (key->kind != BLOCK_WIDTH || whole % BLOCK_GRAIN == 0);
}

static bool parse_value(const struct tuning_key *key, struct word text, union value *value)
{
    switch (key->kind) {
    case NAME:
        model_name_set(value->name, text);
        return value->name[0] != '\0' && !word_is(word_trimmed(value->name), "auto");
    case CHOICE:
        value->whole = word_is(text, key->choice[0]) ? 1 : 2;
        return word_is(text, key->choice[value->whole - 1]);
    case DESIGN:
        return parse_design(text, value);
    default:
        return parse_number(key, text, value);
    }
}

bool tuning_slot_parse(const struct tuning_slot *slot, struct word text,
                       struct tuning_values *values)
{
    union value value = {{0}};
    if (!parse_value(slot->key, text, &value))
        return false;
    memcpy((char *)values + slot->offset, &value, slot->size);
    return true;
}

void tuning_slot_append_range(const struct tuning_slot *slot, struct text *text)
{
    static const char *const numbers[] = {[COUNT] = "a whole number",
                                          [POWER_OF_TWO] = "a power of two",
                                          [BLOCK_WIDTH] = "a multiple of 32",
                                          [FIGURE] = "a number like 1.5",
                                          [FRACTION] = "a number like 0.5"};
    const struct tuning_key *key = slot->key;
    if (key->kind == NAME) {
        text_append(text, "a model's name");
    } else if (key->kind == CHOICE) {
        text_append(text, "%s or %s", key->choice[0], key->choice[1]);
    } else if (key->kind == DESIGN) {
        text_append(text, "cublas, or %d numbers from 1 to %d (the seventh may be 0)",
                    DESIGN_NUMBERS, MOST_IN_DESIGN);
    } else {
        text_append(text, "%s from ", numbers[key->kind]);
        text_append_decimal(text, key->least, PLACES);
        text_append(text, " to ");
        text_append_decimal(text, key->most, PLACES);
    }
}

static union value value_in(const struct tuning_slot *slot, const struct tuning_values *values)
{
    union value value = {{0}};
    memcpy(&value, (const char *)values + slot->offset, slot->size);
    return value;
}

bool tuning_slot_is_auto(const struct tuning_slot *slot, const struct tuning_values *values)
{
    const union value value = value_in(slot, values);
    switch (slot->key->kind) {
    case NAME:
        return value.name[0] == '\0';
    case FIGURE:
        return !(value.figure > 0 && isfinite(value.figure));
    case FRACTION:
        return !value.steal.is_fixed;
    case DESIGN:
        return false;
    default:
        return value.whole == 0;
    }
}

static void append_within_range(const struct tuning_key *key, double number, struct text *text)
{
    text_append_decimal(text, fmin(fmax(number, key->least), key->most),
                        key->kind == FIGURE ? 3 : PLACES);
}

void tuning_slot_append_value(const struct tuning_slot *slot, const struct tuning_values *values,
                              struct text *text)
{
    const struct tuning_key *key = slot->key;
    const union value value = value_in(slot, values);
    if (key->kind == NAME)
        text_append(text, "%s", value.name);
    else if (key->kind == FIGURE)
        append_within_range(key, value.figure / key->unit, text);
    else if (key->kind == FRACTION)
        append_within_range(key, value.steal.fraction, text);
    else if (key->kind == CHOICE)
        text_append(text, "%s", key->choice[value.whole != 1]);
    else if (key->kind != DESIGN)
        text_append(text, "%d", value.whole);
    else if (!gemm_is_generated(value.design))
        text_append(text, "cublas");
    else
        for (int i = 0; i < DESIGN_NUMBERS; i++)
            text_append(text, i > 0 ? " %d" : "%d", value.list[i]);
}
