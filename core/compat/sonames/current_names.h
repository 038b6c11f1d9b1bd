/* Gives the core's functions whose arguments changed between 7.1 and 7.2 private link names, so
 * that entry_points.c can put the translation under the public ones. sonames.mk has the compiler
 * read this ahead of the files that define them. */
#pragma redefine_extname PAPI_library_init current_library_init
#pragma redefine_extname PAPI_get_component_info current_get_component_info
#pragma redefine_extname PAPI_get_event_info current_get_event_info
#pragma redefine_extname PAPI_enum_event current_enum_event
#pragma redefine_extname PAPI_enum_cmp_event current_enum_cmp_event
#pragma redefine_extname PAPI_get_opt current_get_opt
#pragma redefine_extname PAPI_get_cmp_opt current_get_cmp_opt
