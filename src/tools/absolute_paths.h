#ifndef LUGE_TOOLS_ABSOLUTE_PATHS_H
#define LUGE_TOOLS_ABSOLUTE_PATHS_H

/* Rewrites the LUGE_ variables that hold relative paths, so that a child in another directory means
 * the same files. */
void export_absolute_paths(void);
#endif
