// The keys that say what a profile is, in reports and in `show` alike.
#pragma once

#include "profile/format.h"
#include "ui/document.h"

void document_format_and_version(struct document *document, const struct format *format,
                                 uint32_t version);
void document_build_ids(struct document *document, struct str build_ids);
