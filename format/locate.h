/* What an address of instrumented code stands for. */
#ifndef ICC_FORMAT_LOCATE_H
#define ICC_FORMAT_LOCATE_H

#include "format/plan.h"

/* A thread that stops here is at `node` of the flow graph, about to run `instruction`. It has
 * entered the node and not left it, so the solver must allow for one more way in than out.
 *
 * If `node` starts a block, the block's count leaves that thread out, so its instructions before
 * `instruction` ran once more. If `node` ends a block, those from `instruction` on ran once less.
 * A thread that resumes here does the opposite. */
typedef struct {
    const IccPlan *plan; /* NULL if the address is in no plan */
    uint32_t node;
    uint32_t instruction; /* 0 unless the node is a block's */
    bool is_original;     /* and not added code or padding */
    bool is_call;
    IccInduction loop;   /* that a register counts here; its `step` is 0 if there is none */
    bool holds_distance; /* the loop's `entry` has been subtracted from its register */
    IccPending pending;  /* with ICC_PLAN_TOTAL */
} IccPlace;

static inline bool icc_holds(const IccCodeSection *section, uintptr_t address)
{
    return address - icc_resolve(&section->start) < section->size;
}

/* `address`, which the section holds, is taken as if the plan were loaded where it now lies. */
IccPlace icc_locate(const IccPlan *plan, const IccCodeSection *section, uintptr_t address,
                    bool in_executable);

static inline const IccRangePage *icc_range_pages(const IccPlan *plan,
                                                  const IccCodeSection *section)
{
    return (const IccRangePage *)((const char *)plan + section->pages);
}

static inline uint32_t icc_page_count(uint32_t rows)
{
    return rows / ICC_PAGE_ROWS + (rows % ICC_PAGE_ROWS != 0);
}

/* The lengths of the page's ranges, and of all the section's later ones. */
static inline IccBytes icc_range_lengths(const IccPlan *plan, const IccRangePage *page)
{
    IccBytes rest = {(const uint8_t *)plan, plan->size};
    icc_take_bytes(&rest, page->lengths);
    return rest;
}

#endif
