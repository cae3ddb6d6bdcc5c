/* What a module holds for --icc-callgraph and --icc-budget. Only modes/ looks inside. */
#ifndef ICC_RUNTIME_IMAGE_MODES_H
#define ICC_RUNTIME_IMAGE_MODES_H

#include <stdint.h>

/* How far a hook of hooks.S has come, from `offset` to the next stage's. */
typedef struct {
    uint16_t offset;
    uint8_t saved_count; /* of registers */
    uint8_t flags;       /* see layout.h */
} HookStage;

typedef struct {
    uintptr_t start, end;
    uintptr_t bare_return;
    const HookStage *stages;
} HookCode;

typedef struct {
    const void *total;
    HookCode hook_code;
    volatile uintptr_t *hook_server; /* 0 until the core has the module */
} ImageModes;

ImageModes own_image_modes(void);

#endif
