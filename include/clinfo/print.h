/* What each mode shows, as blocks of a document. Each is a function of the report: it calls no
 * driver and reads no file. */
#ifndef CLINFO_PRINT_H
#define CLINFO_PRINT_H

#include "clinfo/check.h"
#include "clinfo/document.h"
#include "clinfo/report_json.h"

/* One line in a person's units, such as "1.947GiB", or why there is no value. Not escaped. */
const char *brief_text(struct arena *arena, const struct object *object, enum prop_id id);

void describe_finding(struct block *parent, const struct finding *finding);
void describe_diagnosis(struct block *parent, const struct diagnosis *diagnosis);
/* The drivers' failures, for pages and JUnit. */
void describe_failures(struct block *parent, const struct report *report);
/* The same for stderr, after what the drivers printed if `with_messages`. */
void print_failures(struct page *page, const struct report *report, bool with_messages);

void describe_results(struct block *parent, const chosen_list *devices, enum run_kind kind);
void describe_verdict(struct block *parent, const struct verdict *verdict);
/* Of a verdict that is not met, without the devices that match. */
void print_shortfall(struct page *page, const struct verdict *verdict);

void describe_summary(struct block *parent, const struct report *report,
                      const struct request *request);

/* Completes the page of one machine: its title and verdict, its platforms and host, and the rows
 * that the request wants. */
void describe_machine(struct document *document, const struct report *report,
                      const struct request *request);
/* Only its kind and its title. */
void name_page(struct document *document, const struct report *report,
               const struct profile *profile);

/* --report. The report has a diagnosis, and `request` chooses the devices. `verdict` is that of
 * --require, and `ending` the gravest verdict of the whole run; either may be NULL. `origin` is
 * such as "on 2026-01-31". */
void print_post(struct page *page, const struct report *report, const struct request *request,
                const struct verdict *verdict, const struct block *ending, const char *origin);

/* ---- Only ever text ---- */

struct listing {
    bool raw;
    bool names_only; /* -l */
    bool filtered;   /* --prop */
};
void print_listing(struct page *page, const struct report *report, const struct request *request,
                   struct listing listing);
void print_image_formats(struct page *page, const chosen_list *devices);
void print_property_list(struct page *page);

#endif
