/* What the files of this folder share, and commands do not need. */
#ifndef COMMON_COMMAND_INTERNAL_H
#define COMMON_COMMAND_INTERNAL_H

#include "common/command/tool.h"

/* Names the tool in messages, and has standard output checked at exit. */
void failure_begin(const tool_t *tool);

/* Returns each of the tool's options in turn, the added ones last, and then NULL. */
const option_t *option_at(const tool_t *tool, size_t index);

void print_help(const tool_t *tool);
void print_manual(const tool_t *tool);

/* `words` follow the command's name; the last is the one being typed. */
void print_completions(const tool_t *tool, char **words, size_t count);

#endif
