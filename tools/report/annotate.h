/* Source text and machine code, with figures beside them. CSV and JSON are one table. */
#ifndef REPORT_ANNOTATE_H
#define REPORT_ANNOTATE_H

#include "analysis/annotation.h"
#include "analysis/instructions.h"
#include "report/figures.h"

/* Both lists hold indices. */
void report_annotated(const struct page *page, const Annotation *annotation,
                      const GArray *functions, const GArray *sources, bool folds);

/* As import/symbols/disassemble.h has it. */
typedef size_t report_decoder(int machine, const guint8 *code, size_t size, guint64 address,
                              GString *text, guint64 *target);

void report_assembly(const struct page *page, const Instructions *instructions,
                     const GArray *functions, report_decoder *decode, bool folds);

/* Text: the name, the place and the figures of a function whose listing has `ns`. */
void report_function_title(const struct page *page, int function, int64_t ns);

#endif
