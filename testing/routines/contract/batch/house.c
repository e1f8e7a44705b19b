#include "testing/routines/contract/batch/house.h"

#include "testing/support/expect.h"
#include "testing/support/matrix.h"

#include <inttypes.h>
#include <string.h>

enum { MARGIN = 256, NAN_BYTE = 0xff, GUARD_BYTE = 0xa5 };

const char *arrangement_name(enum arrangement arrangement)
{
    static const char *const names[ARRANGEMENT_COUNT] = {"packed", "padded", "stacked", "pointers"};
    return names[arrangement];
}

static int filler(enum part part)
{
    return part <= PART_B ? NAN_BYTE : GUARD_BYTE;
}

/* Member k in the copy at `base`. `like` gives its type and size. */
static struct view lodger(const struct house *house, enum part part, char *base, struct view like,
                          int64_t k)
{
    const struct batch_arguments *arguments = &house->arguments;
    const int64_t slot =
        arguments->has_tables && part <= PART_B ? arguments->shape.count - 1 - k : k;
    const int64_t offset = house->margins[part] + slot * arguments->stride[part];
    return view_of(like.type, base + offset * (int64_t)like.type->size, like.rows, like.cols,
                   arguments->ld[part]);
}

/* Returns how many elements the part spans. */
static int64_t arrange(struct house *house, enum part part, struct view like,
                       enum arrangement arrangement)
{
    struct batch_arguments *arguments = &house->arguments;
    const int64_t count = arguments->shape.count;
    int64_t ld = max64(like.rows, 1), stride = like.rows * like.cols;
    if (part <= PART_B && arrangement == ARRANGED_STACKED) {
        ld = max64(count, 1) * like.rows + 1 + house->extra_ld;
        stride = like.rows;
    } else if (part <= PART_B && arrangement != ARRANGED_PACKED) {
        ld = like.rows + 1 + part + like.rows % 3 + house->extra_ld;
        stride = ld * like.cols + 3;
    }
    arguments->ld[part] = ld;
    arguments->stride[part] = stride;
    return max64(count - 1, 0) * stride + max64(like.cols - 1, 0) * ld + like.rows;
}

static void make_table(struct house *house, enum part part, struct view like,
                       const struct whereabouts *whereabouts)
{
    struct room *table = &house->tables[part];
    const int64_t count = house->arguments.shape.count;
    room_fit(table, whereabouts->tables, (size_t)max64(count, 1) * sizeof(char *),
             whereabouts->is_exact);
    for (int64_t k = 0; k < count; k++)
        ((char **)table->near)[k] = lodger(house, part, house->rooms[part].seen, like, k).data;
    room_send(table);
    house->arguments.data[part] = table->seen;
}

void house_move_in(struct house *house, const struct members *members,
                   const struct whereabouts *whereabouts, enum arrangement arrangement)
{
    house->arguments = (struct batch_arguments){.shape = members->shape,
                                                .has_tables = arrangement == ARRANGED_TABLE};
    for (enum part part = 0; part < PART_COUNT; part++) {
        if (!task_has(members->shape.task, part))
            continue;
        struct room *room = &house->rooms[part];
        const struct view like = member_part(members, part, 0);
        const int64_t span = arrange(house, part, like, arrangement);
        const int64_t margin =
            whereabouts->is_exact ? 0 : MARGIN + (arrangement != ARRANGED_PACKED);
        house->margins[part] = margin;
        room_fit(room, whereabouts->parts[part], (size_t)(span + 2 * margin) * like.type->size,
                 whereabouts->is_exact);
        memset(room->near, filler(part), room->bytes);
        for (int64_t k = 0; k < members->shape.count; k++)
            matrix_copy(lodger(house, part, room->near, like, k), member_part(members, part, k));
        room_send(room);
        house->arguments.data[part] = room->seen + (size_t)margin * like.type->size;
        if (house->arguments.has_tables && part <= PART_B)
            make_table(house, part, like, whereabouts);
    }
}

/* For a room that its members have left. */
static void expect_only_filler(const struct house *house, enum part part, size_t element_size)
{
    const struct room *room = &house->rooms[part];
    const unsigned char *bytes = (const unsigned char *)room->near;
    size_t clean = 0;
    if (bytes[0] == filler(part) && memcmp(bytes, bytes + 1, room->bytes - 1) == 0)
        clean = room->bytes;
    while (clean < room->bytes && bytes[clean] == filler(part))
        clean++;
    expect(clean == room->bytes,
           "wrote outside %s, at element %" PRId64 " with ld %" PRId64 " and stride %" PRId64,
           part_name(part), (int64_t)(clean / element_size) - house->margins[part],
           house->arguments.ld[part], house->arguments.stride[part]);
}

struct members house_move_out(struct house *house)
{
    const struct members members = members_create(house->arguments.shape);
    for (enum part part = 0; part < PART_COUNT; part++) {
        if (!task_has(members.shape.task, part))
            continue;
        const size_t element_size = members.parts[part].type->size;
        room_fetch(&house->rooms[part]);
        for (int64_t k = 0; k < members.shape.count; k++) {
            const struct view home = member_part(&members, part, k);
            const struct view away = lodger(house, part, house->rooms[part].near, home, k);
            matrix_copy(home, away);
            for (int64_t j = 0; j < away.cols; j++)
                memset(view_at(away, 0, j), filler(part), (size_t)away.rows * element_size);
        }
        expect_only_filler(house, part, element_size);
    }
    return members;
}

void house_close(struct house *house)
{
    for (enum part part = 0; part < PART_COUNT; part++)
        room_close(&house->rooms[part]);
    for (enum part part = 0; part <= PART_B; part++)
        room_close(&house->tables[part]);
}
