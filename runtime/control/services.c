/* What the core offers to libraries. They find it through core_note.S. */
#include "runtime/control/loading.h"
#include "runtime/control/requests.h"
#include "runtime/control/routes.h"
#include "runtime/core/process.h"
#include "runtime/counting/attach.h"
#include "runtime/threads/thread.h"

static void enter_library(const Image *image)
{
    Module *module = image->module;
    attach_thread();
    if (module && module->state == MODULE_CLOSING && counter_distance() == 0)
        module->ran_after_close = true;
}

static void end_library(Image *image)
{
    close_library(image);
    if (host.after_library)
        host.after_library();
}

const Core core_services = {add_library, end_library, enter_library, route_system_call,
                            serve_request};
