/* The tuning that is in force on an open node. All this is for the time between calls. */
#ifndef LUGE_ENGINE_NODE_TUNING_H
#define LUGE_ENGINE_NODE_TUNING_H
#include "engine/node.h"
#include "front/engine_abi.h"

/* Puts in force what the settings' tuning file holds for the node, or else the built-in model. */
void node_load_tuning(struct node *, const struct settings *);

/* The same, but only if LUGE_TUNING has changed since the last load. node_open calls these two. */
void node_follow_tuning(struct node *, const struct settings *);

/* The first device's built-in model. What is in force on device d is node->tuning[d]. */
void node_built_in_tuning(const struct node *, struct tuning *);

/* Puts the tuning in force until the next load. Only GPUs like the first get its GPUs' part. */
void node_use_tuning(struct node *, const struct tuning *);

/* As measured, or else as the back end estimates it. */
double node_gemm_flops(const struct node *, int device, enum precision);

/* Fills in all of the report that tuning has a say in. */
void node_report_tuning(const struct node *, struct node_report *);

/* A GPU by itself, with nothing known of its node. */
struct hardware hardware_of_gpu(const char *name, bool is_cuda);

/* Writes the tuning where the settings say, in one step. Other precisions than those chosen keep
 * what the file had. If `tuning` is null, only checks that it could. `message` gets the file's
 * path, or why it failed. */
enum { TUNING_MESSAGE_SIZE = SETTING_PATH_SIZE + 512 };
bool node_save_tuning(const struct node *, const struct settings *, const struct tuning *,
                      const bool is_chosen[PRECISION_COUNT], char message[TUNING_MESSAGE_SIZE]);
#endif
