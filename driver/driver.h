/* Paths and options in, findings out, under the project's configuration, compile commands and suppressions. All
 * analysis runs in worker processes, so that a crash or a hang costs one file or one kernel, and the result does not
 * depend on how many workers there are. */
#ifndef PARASOT_DRIVER_DRIVER_H
#define PARASOT_DRIVER_DRIVER_H

#include "driver/project/command.h"
#include "findings/findings.h"
#include "ir/overlay.h"
#include "symbolic/options.h"

#define DRIVER_ERROR g_quark_from_static_string("parasot-driver-error")
typedef enum {
  DRIVER_ERROR_INPUT,
  DRIVER_ERROR_SYNTAX, /* the message starts with the file and line */
} DriverError;

#define DRIVER_DEFAULT_ARCHITECTURE "sm_80"

typedef enum { DRIVER_DUMP_NONE, DRIVER_DUMP_IR, DRIVER_DUMP_TRACE, DRIVER_DUMP_SMT, DRIVER_DUMP_FLAGS } DriverDump;

/* What is in the cache is not counted. A file's jobs are known only once it has been read. */
typedef struct {
  int files, files_done, jobs, jobs_done;
} DriverProgress;

/* One of several runs that share the files between them. */
typedef struct {
  uint32_t index, count;    /* the index counts from 1; both are 0 for a whole run */
  const char *const *words; /* NULL-terminated: the options and paths that all of them were given */
} DriverShard;

/* An option that bears on the analysis of a file must also be part of the keys in cache.c. */
typedef struct {
  const char *const *paths;              /* NULL-terminated: files and folders */
  const char *const *only_files;         /* or NULL: those to analyse. The rest of `paths` serve only as callers */
  const char *const *compiler_arguments; /* NULL-terminated */
  const char *cuda_path;                 /* or NULL */
  const char *const *build_flags;        /* NULL, or NULL-terminated: nvcc's that change the machine code */
  /* Or NULL: a compile database, its folder, or "none". If it is also one of the paths, it stands for all its files. */
  const char *compile_commands;
  const BuildCommand *command; /* or NULL: how every file is compiled, in place of a database */
  /* The names of the targets, NULL-terminated; with none, each file's project chooses. If it is NULL,
   * `launch.architecture` is the one target, unless that is NULL too. */
  const char *const *architectures;
  LaunchOptions launch;
  const Overlay *overlays;               /* or NULL */
  const char *const *plugins;            /* NULL, or NULL-terminated: Python files */
  bool allow_plugins;                    /* also run those that a .parasotrc names */
  bool ptxas;                            /* run nvcc for registers and spills */
  const char *ptxas_log;                 /* or NULL: the text of a build log that has them */
  uint32_t max_registers, min_occupancy; /* thresholds, the second in percent; 0 for the default */
  ProfileMode profile;                   /* count the requests of each whole launch */
  bool no_proofs;                        /* run only the rules on syntax and host code */
  bool no_rules;                         /* decide the five properties, and propose no fix */
  const char *baseline;                  /* or NULL: a SARIF log whose findings are left out */
  DriverShard shard;
  bool keep_going; /* a lone file that does not compile is no failure */
  bool solver_only;
  uint32_t most_work; /* of one attempt at a proof, in the unit of Findings; 0 for the usual limit */
  bool no_cache;      /* neither use stored results nor store any */
  bool lower_only;    /* stop before proving */
  /* Or NULL. No proof is begun: a launch with no stored result is unknown, for this reason. */
  const char *put_off;
  DriverDump dump;
  uint32_t workers;
  double kernel_seconds; /* of CPU time */
  GString *statistics;   /* or NULL: receives text that says where the time went */
  GHashTable
      *inputs; /* or NULL: a set that receives, and frees, the absolute path of each input, and of each -I folder */
  /* Or NULL. Called once, after the proofs: runs the user's own compile, and returns what ptxas said in it. */
  char *(*compile)(void *data);
  void *compile_data;
  void (*progress)(const DriverProgress *progress); /* or NULL: called several times a second */
} DriverOptions;

/* Returns merged findings, whose paths are relative to the working directory where they lie under it, and appends the
 * chosen dump to `dump`. Fails on input that cannot be what the user meant. */
Findings *driver_prove(const DriverOptions *options, GString *dump, GError **error);

/* The least level that the .parasotrc of a file or folder wants shown. */
Level driver_level(const char *path);

const RuleDescription *driver_rules(size_t *count);
/* By ID or name, in any letter case. NULL if there is none. */
const RuleDescription *driver_find_rule(const char *word);

/* The folder from which reports name files: the repository that holds the working directory, else the one that holds
 * `path`, else the working directory. */
char *driver_report_root(const char *path);

#endif
