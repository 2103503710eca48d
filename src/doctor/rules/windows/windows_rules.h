/* What the rules for Windows share. */
#ifndef CLINFO_DOCTOR_WINDOWS_RULES_H
#define CLINFO_DOCTOR_WINDOWS_RULES_H

#include "../causes.h"
#include "clinfo/windows.h"

/* ---- windows_cases.c ---- */

/* Both are blank, and never NULL, where a file lacks them. */
const struct windows_facts *windows_of(const struct consultation *consultation);
const struct registration *registration_of(const struct consultation *consultation,
                                           const struct driver_case *driver);
const struct adapter *adapter_of_gpu(const struct consultation *consultation,
                                     const struct gpu *gpu);
bool is_of_an_adapter(const struct registration *registration);
/* By its maker, or by the adapter's key that names it. */
gpu_set adapters_for(const struct consultation *consultation, const struct driver_case *driver);
/* A draft that says which devices are lost with the driver, and where it is named. */
struct draft *add_dll_draft(struct consultation *consultation, enum finding_id id,
                            enum gravity gravity, struct driver_case *driver, const char *summary);

/* ---- windows_commands.c: each is NULL if a name cannot be typed ---- */

/* Data 0 registers the DLL, and any other switches it off. */
const char *vendors_command(struct arena *arena, const char *dll, unsigned data);
const char *adapter_command(struct arena *arena, const char *key, const char *dll);
const char *delete_value_command(struct arena *arena, const char *key, const char *name);
const char *copy_command(struct arena *arena, const char *from, const char *to);
const char *rename_command(struct arena *arena, const char *path, const char *name);
const char *extend_path_command(struct arena *arena, const char *folder);
/* Says where the commands are to be typed, as PowerShell quotes in another way. */
void advise_as_administrator(struct draft *draft, const char *advice);

/* ---- windows_dlls.c ---- */

/* Whether its file shows that it cannot load. */
bool is_faulty(const struct dll_facts *dll);
void add_dll_faults(struct draft *draft, const struct dll_facts *dll, const char *own_architecture);
/* For a driver whose DLL is there, and gives no platform. */
void explain_dll(struct consultation *consultation, struct driver_case *driver);

#endif
