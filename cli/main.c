/* The `parasot` program: runs one command, and prints the error that stopped it. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

#include "cli/run.h"

static Status run(char **words, GError **error) {
  g_autoptr(Arguments) arguments = arguments_parse(words, error);
  if (!arguments) return STATUS_FAILED;
  if (!arguments->help && !arguments->version) return arguments->command->run(arguments, error);
  g_autoptr(GString) text = g_string_new(arguments->help ? "" : "parasot " PARASOT_VERSION "\n");
  if (arguments->help) arguments_describe(arguments->command, text);
  return run_print(text->str, error) ? STATUS_PROVED : STATUS_FAILED;
}

int main(int count, char **words) {
  signal(SIGCHLD, SIG_DFL); /* if the caller ignores it, the exit status of workers is lost */
  signal(SIGXFSZ, SIG_IGN); /* a limit on file size is then an error, like a full disk */
  g_autoptr(GError) error = NULL;
  Status status = run(words + (count > 0), &error);
  if (error) run_complain(error);
#ifndef __SANITIZE_ADDRESS__ /* which looks for leaks at exit */
  /* LLVM's destructors would only take time. */
  fflush(NULL);
  _Exit(status);
#endif
  return status;
}
