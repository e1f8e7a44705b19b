#include "routine/signature.h"

#include <string.h>

/* The letters of each option's values, in order. */
static const char *const letters[OPTION_COUNT] = {"NTC", "?UL", "M1IF"};

char option_letter(enum option_name option, int value)
{
    return (char)(value < 0 ? '?' : letters[option][value]);
}

static int option_from_letter(enum option_name option, int letter)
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
    operand->uplo = call_row(call)->operand[name].is_triangle ? call->uplo : UPLO_GENERAL;
    operand->is_table = signature->is_table[name];
    operand->stride = signature->position[ARGUMENT_STRIDE + name]
                          ? argument_integer(given, ARGUMENT_STRIDE + name)
                          : view->rows;
}

struct call call_from_arguments(enum routine routine, const struct scalar *type,
                                struct arguments given)
{
    const uint8_t *position = given.signature->position;
    struct call call =
        call_shaped(routine, type, argument_integer(given, ARGUMENT_M),
                    argument_integer(given, ARGUMENT_N), argument_integer(given, ARGUMENT_NRHS));
    for (int option = 0; option < OPTION_COUNT; option++)
        if (position[option])
            call.option[option] = option_from(given, option);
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
        } else if (argument == ARGUMENT_WORK) {
            *pointer = call->work;
        } else if (argument == ARGUMENT_ARRAY + OPERAND_INFO) {
            *pointer = info;
        } else if (argument >= ARGUMENT_ARRAY && argument < ARGUMENT_LD) {
            *pointer = call->operand[argument - ARGUMENT_ARRAY].view.data;
        } else {
            const int64_t size = size_of(call, argument);
            if (size > most && argument != ARGUMENT_LWORK) /* part of a workspace will do */
                return false;
            x->scalar[i].wide = min64(most, max64(size, -most)); /* the lower half comes first */
        }
    }
    return true;
}
