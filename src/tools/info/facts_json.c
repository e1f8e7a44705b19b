/* luge info --json. */
#include "luge.h"
#include "os/rank.h"
#include "tools/info/facts.h"
#include "tools/json.h"

static void add_rank(void)
{
    const struct rank *rank = rank_of_process();
    if (!rank->launcher) {
        json_null("rank");
        return;
    }
    json_open("rank", '{');
    json_string("launcher", rank->launcher);
    json_integer("world", rank->world);
    json_integer("local", rank->local);
    json_integer("locals", rank->locals);
    json_close('}');
}

static void add_devices(const struct facts *facts)
{
    json_open("devices", '[');
    for (int d = 0; !facts->why_none && d < facts->node.devices; d++) {
        const struct device_report *device = &facts->node.device[d];
        json_open(NULL, '{');
        json_count("gpu", facts->settings.devices.kind == DEVICES_HOST ? -1 : device->ordinal);
        json_string("name", device->name);
        json_integer("total_bytes", device->total_bytes);
        json_count("free_bytes", device->free_bytes);
        json_integer("ranks", device->ranks);
        json_bool("is_near", device->is_near);
        json_close('}');
    }
    json_close(']');
    json_string("why_no_device", facts->why_none);
}

static void add_settings(const struct settings *settings)
{
    json_open("settings", '{');
    for (int i = 0; i < SETTING_COUNT; i++) {
        char value[SETTING_VALUE_SIZE];
        setting_format(&setting_table[i], settings, value, sizeof value);
        json_string(setting_table[i].name, *value ? value : NULL);
    }
    json_close('}');
}

static void add_orders(const char *key, const int64_t orders[PRECISION_COUNT])
{
    json_open(key, '{');
    for (int p = 0; p < PRECISION_COUNT; p++)
        json_count((char[]){scalars[p].letter, '\0'}, orders[p] > 0 ? orders[p] : -1);
    json_close('}');
}

void facts_print_json(const struct facts *facts)
{
    json_begin();
    json_string("version", luge_version());
    json_string("library", facts->library);
    add_rank();
    add_devices(facts);
    json_integer("threads", facts->threads);
    json_string("tuning", facts->why_none ? NULL : facts->node.tuning);
    add_settings(&facts->settings);
    json_open("thresholds", '{');
    for (int i = 0; i < THRESHOLD_COUNT; i++) {
        json_open(facts->thresholds[i].label, '{');
        add_orders("cold", facts->thresholds[i].cold);
        add_orders("warm", facts->thresholds[i].warm);
        json_close('}');
    }
    json_close('}');
    json_print();
}
