/* Which files of a run may call a function, judged by their words alone. */
#ifndef PARASOT_DRIVER_MENTIONS_H
#define PARASOT_DRIVER_MENTIONS_H

#include <glib.h>
#include <stdbool.h>

typedef struct Mentions Mentions;

/* Reads the C, C++ and CUDA files among the paths and in their folders. NULL if they name just one file. */
Mentions *mentions_new(const char *const *paths);
void mentions_free(Mentions *mentions);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Mentions, mentions_free)

/* Adds to `callers` the sources that use a name which `definer` defines, unless a nearer CUDA file defines it too.
 * False if a header may use it, so that its callers cannot be told. */
bool mentions_find_callers(const Mentions *mentions, const char *name, const char *definer, GPtrArray *callers);
/* Changes if any of those answers does. */
char *mentions_digest(const Mentions *mentions, const GPtrArray *names);

#endif
