# The perf library looks names up in the tables.
$(call common,perf): $(call objects,$(call find,common/event_tables,*.c))
