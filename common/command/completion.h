/* Completers, for option_t.complete and tool_t.complete_operand. */
#ifndef COMMON_COMMAND_COMPLETION_H
#define COMMON_COMMAND_COMPLETION_H

/* Presets and user events that can be counted, native events and their masks. */
void complete_events(const char *begun);
void complete_components(const char *begun);
void complete_groups(const char *begun);

/* For writing another: prints `word` if it begins with `begun`, in any letter case. */
void offer(const char *word, const char *begun);

#endif
