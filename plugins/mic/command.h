/* The command that reaches a device's agent: the manifest's, or ssh. */
#ifndef PLUGINS_MIC_COMMAND_H
#define PLUGINS_MIC_COMMAND_H

/* Fills `words`, which is zeroed and has room for MAX_COMMAND_WORDS and a NULL. The caller frees
 * each word, after a failure too. */
int command_for(const char *device, char **words);

#endif
