#include "routine/signature.h"

#include <string.h>

/* The letters of each option's values, in order. */
static const char *const letters[OPTION_COUNT] = {"LR", "?UL", "NTC", "NTC", "NU", "M1IF"};

int option_number(enum option_name option, int value)
{
    static const int first[OPTION_COUNT] = {CBLAS_LEFT, 120, 111, 111, 131};
    return first[option] + value;
}

char option_letter(enum option_name option, int value)
{
    return (char)(value < 0 ? '?' : letters[option][value]);
}

int option_from_letter(enum option_name option, int letter)
{
    letter = letter >= 'a' && letter <= 'z' ? letter - 'a' + 'A' : letter;
    if (option == OPTION_NORM)
        letter = letter == 'O' ? '1' : letter == 'E' ? 'F' : letter;
    const char *found = letter && letter != '?' ? strchr(letters[option], letter) : NULL;
    return found ? (int)(found - letters[option]) : -1;
}

static int option_from(struct arguments given, enum option_name option)
{
    const union value word = given.word[given.signature->position[option] - 1];
    if (given.signature->interface == INTERFACE_CBLAS) {
        const int64_t value = word.integer - option_number(option, 0);
        const bool is_known = value >= 0 && value < (int64_t)strlen(letters[option]);
        return is_known && letters[option][value] != '?' ? (int)value : -1;
    }
    const bool by_address = given.signature->interface <= INTERFACE_MKL;
    return option_from_letter(option, by_address ? *(char *)word.pointer : (char)word.integer);
}

static void take_operand(struct call *call, int name, struct arguments given)
{
    const struct signature *signature = given.signature;
    struct operand *operand = &call->operand[name];
    if (!operand->access)
        call_add_operand(call, name);
    struct view *view = &operand->view;
    view->data = argument_pointer(given, ARGUMENT_ARRAY + name);
    if (operand_is_integer(name) && signature->interface != INTERFACE_NATIVE)
        view->type = integer_type(given.width);
    if (signature->position[ARGUMENT_LD + name]) {
        view->ld = argument_integer(given, ARGUMENT_LD + name);
        view->by_rows = argument_integer(given, ARGUMENT_LAYOUT) == LAYOUT_BY_ROWS;
    }
    operand->is_table = signature->is_table[name];
    operand->stride = signature->position[ARGUMENT_STRIDE + name]
                          ? argument_integer(given, ARGUMENT_STRIDE + name)
                          : view->rows;
}

static const struct scalar *type_of_scalars(const struct call *call)
{
    return call_row(call)->has_real_scalars ? scalar_real(call->type) : call->type;
}

static double _Complex scalar_from(const struct call *call, struct arguments given, int argument,
                                   double absent)
{
    const void *address = argument_pointer(given, argument);
    return address ? scalar_load(type_of_scalars(call), address) : absent;
}

struct call call_from_arguments(enum routine routine, const struct scalar *type,
                                struct arguments given)
{
    const uint8_t *position = given.signature->position;
    struct call call = {routine,
                        type,
                        argument_integer(given, ARGUMENT_M),
                        argument_integer(given, ARGUMENT_N),
                        argument_integer(given, ARGUMENT_NRHS),
                        .k = argument_integer(given, ARGUMENT_K)};
    call.alpha = scalar_from(&call, given, ARGUMENT_ALPHA, 1);
    call.beta = scalar_from(&call, given, ARGUMENT_BETA, 0);
    call.anorm = (double)scalar_from(&call, given, ARGUMENT_ANORM, 0);
    call.norm = call_row(&call)->estimates_condition ? NORM_ONE : NORM_MAX;
    for (int option = 0; option < OPTION_COUNT; option++)
        if (position[option])
            call.option[option] = option_from(given, option);
    call_shape_operands(&call);
    call.is_batch = position[ARGUMENT_COUNT] > 0;
    call.count = call.is_batch ? argument_integer(given, ARGUMENT_COUNT) : 1;
    for (int name = 0; name < OPERAND_COUNT; name++)
        if (position[ARGUMENT_ARRAY + name] && (name != OPERAND_INFO || call.is_batch))
            take_operand(&call, name, given);
    call.has_workspace = position[ARGUMENT_WORK] > 0;
    call.work = argument_pointer(given, ARGUMENT_WORK);
    call.lwork = argument_integer(given, ARGUMENT_LWORK);
    return call;
}

static int64_t size_of(const struct call *call, int argument)
{
    if (argument >= ARGUMENT_LD)
        return call->operand[argument - ARGUMENT_LD].view.ld;
    const int64_t sizes[] = {[ARGUMENT_M] = call->m,
                             [ARGUMENT_N] = call->n,
                             [ARGUMENT_K] = call->k,
                             [ARGUMENT_NRHS] = call->nrhs,
                             [ARGUMENT_LWORK] = call->lwork};
    return sizes[argument];
}

bool call_to_fortran(const struct call *call, enum integer_width width, void *info,
                     struct fortran_arguments *x)
{
    const struct signature *signature = &signatures[call->routine][VARIANT_PLAIN];
    const int64_t most = width == WIDTH_64 ? INT64_MAX : INT32_MAX;
    for (int i = 0; i < signature->count; i++) {
        const int argument = signature->order[i];
        void **pointer = &x->word[i].pointer;
        *pointer = &x->scalar[i];
        if (argument < OPTION_COUNT) {
            *(char *)*pointer = option_letter(argument, call->option[argument]);
        } else if (argument_is_scalar(argument)) {
            const double _Complex values[] = {call->alpha, call->beta, call->anorm};
            scalar_store(type_of_scalars(call), *pointer, values[argument - ARGUMENT_ALPHA]);
        } else if (argument == ARGUMENT_WORK) {
            *pointer = call->work;
        } else if (argument == ARGUMENT_IWORK) {
            *pointer = (char *)call->work + CONDITION_WORK_COLUMNS / 2 * call->n * call->type->size;
        } else if (argument == ARGUMENT_ARRAY + OPERAND_INFO) {
            *pointer = info;
        } else if (argument >= ARGUMENT_ARRAY && argument < ARGUMENT_LD) {
            *pointer = call->operand[argument - ARGUMENT_ARRAY].view.data;
        } else {
            const int64_t size = size_of(call, argument);
            if (size > most && argument != ARGUMENT_LWORK) /* part of a workspace will do */
                return false;
            x->scalar[i].integer = min64(most, max64(size, -most)); /* the lower half comes first */
        }
    }
    return true;
}
