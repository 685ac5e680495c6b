// What --help and --version print.
#pragma once

#include "base/buffer.h"
#include "options/command.h"

void help_put_overview(struct buffer *out, const char *program);
void help_put_command(struct buffer *out, const char *program, const struct command *command,
                      const struct option_group *groups);
// `llvm` is the release that the program stands in for.
void help_put_version(struct buffer *out, unsigned llvm);
