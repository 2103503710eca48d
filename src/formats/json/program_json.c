/* The "run" and "program" parts of a report's "application". */
#include "clinfo/program.h"
#include "fields.h"

enum { MOST_ITEMS = 1024 };

static const char *const uses[OPENCL_USE_COUNT] = {"none", "sought", "loaded", "asked"};
static const char *const sources[LOADER_SOURCE_COUNT] = {"system", "preload", "library-path",
                                                         "rpath",  "bundled", "built-in"};

#define STRUCT struct said_topics
SHAPE(said_topics_shape, BOOL_FIELD("trouble", trouble), BOOL_FIELD("giving_up", giving_up),
      BOOL_FIELD("falling_back", falling_back), BOOL_FIELD("indecision", indecision),
      BOOL_FIELD("failed_call", failed_call));
#undef STRUCT

#define STRUCT struct command_run
SHAPE(command_run_shape, NUMBER_FIELD("status", status, INT), MAYBE_TEXT_FIELD("signal", signal),
      BOOL_FIELD("interrupted", interrupted), NUMBER_FIELD("processes", processes, UNSIGNED),
      OBJECT_FIELD("tracing_fault", tracing_fault, fault_shape),
      TEXTS_FIELD("unwatched", unwatched), BOOL_FIELD("too_busy", too_busy),
      BOOL_FIELD("left_running", left_running), BOOL_FIELD("still_running", still_running),
      TEXTS_FIELD("said", said), TEXTS_FIELD("complaints", complaints),
      TEXTS_FIELD("choices", choices), OBJECT_FIELD("said_topics", said_topics, said_topics_shape),
      POINTER_FIELD("calls", calls, calls_shape),
      BOOL_FIELD("environment_missed", environment_missed));
#undef STRUCT

#define STRUCT struct sought_name
SHAPE(sought_shape, TEXT_FIELD("name", name), TEXT_FIELD("path", path),
      OBJECT_FIELD("fault", fault, fault_shape), BOOL_FIELD("searched", searched));
#undef STRUCT

#define STRUCT struct program
SHAPE(program_shape, TEXT_FIELD("path", path), TEXT_FIELD("architecture", architecture),
      BOOL_FIELD("is_foreign", is_foreign), NAME_FIELD("use", use, uses),
      BOOL_FIELD("lost_files", lost_files), MAYBE_TEXT_FIELD("loader", loader),
      OPTIONAL_NAME_FIELD("source", source, sources),
      MAYBE_TEXT_FIELD("conda_prefix", conda_prefix),
      LIST_FIELD("sought", sought, sought_shape, MOST_ITEMS), TEXTS_FIELD("lacking", lacking),
      TEXTS_FIELD("drivers", drivers), TEXTS_FIELD("nodes", nodes), TEXTS_FIELD("refused", refused),
      BOOL_FIELD("failed", failed), MAYBE_TEXT_FIELD("crash", crash),
      BOOL_FIELD("fork_failed", fork_failed));
#undef STRUCT
