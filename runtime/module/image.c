#include "runtime/module/image.h"

#pragma GCC visibility push(hidden)
extern const char __icc_plans[], __icc_plans_end[], __icc_syscall[], system_call_hook_end[];
extern char __icc_counters[], __icc_counters_end[];
extern uint8_t link_with_icc_wrap_gate, routes_calls;
extern HandlerCall call_handler;
extern intptr_t thread_id_place;
extern char __icc_header_is_used __attribute__((weak));

Image module_image;
#pragma GCC visibility pop

Image *own_image(void)
{
    Image *const image = &module_image;
    image->plans = __icc_plans;
    image->plan_bytes = (uintptr_t)__icc_plans_end - (uintptr_t)__icc_plans;
    image->counters = __icc_counters;
    image->counter_bytes = (uintptr_t)__icc_counters_end - (uintptr_t)__icc_counters;
    image->hook = (uintptr_t)__icc_syscall;
    image->hook_end = (uintptr_t)system_call_hook_end;
    image->checks_entries = &link_with_icc_wrap_gate;
    image->thread_id_place = &thread_id_place;
    image->modes = own_image_modes();
    image->uses_header = &__icc_header_is_used != NULL;
    image->routes_calls = &routes_calls;
    image->call_handler = call_handler;
    return image;
}
