/* A plugin for bfd, gold and mold. LLVM's plugin claims the bitcode as usual, but finished objects
 * take the place of its code, so the linker chooses and orders everything as in the plain link. */
#include "wrapper/linking/plugin/lto_proxy.h"

#define HAVE_STDINT_H 1 /* for plugin-api.h */

#include <dlfcn.h>
#include <err.h>
#include <plugin-api.h>
#include <stdlib.h>
#include <string.h>

enum ld_plugin_status onload(struct ld_plugin_tv *offers);

static const char **objects; /* ends with a null */
static ld_plugin_add_input_file add_input_file;
static ld_plugin_register_all_symbols_read register_code_maker;

static enum ld_plugin_status add_objects(void)
{
    for (const char **object = objects; *object; object++)
        if (add_input_file(*object) != LDPS_OK)
            return LDPS_ERR;
    return LDPS_OK;
}

static enum ld_plugin_status replace_code_maker(ld_plugin_all_symbols_read_handler unused)
{
    (void)unused;
    return register_code_maker(add_objects);
}

static const char *option_value(const struct ld_plugin_tv *offer, const char *option)
{
    if (offer->tv_tag != LDPT_OPTION || strncmp(offer->tv_u.tv_string, option, strlen(option)) != 0)
        return NULL;
    return offer->tv_u.tv_string + strlen(option);
}

enum ld_plugin_status onload(struct ld_plugin_tv *offers)
{
    size_t count = 0, object_count = 0, passed_count = 0;
    while (offers[count].tv_tag != LDPT_NULL)
        count++;
    static struct ld_plugin_tv *passed;
    passed = calloc(count + 1, sizeof *passed);
    objects = calloc(count + 1, sizeof *objects);
    if (!passed || !objects)
        return LDPS_ERR;

    const char *path = NULL;
    for (const struct ld_plugin_tv *offer = offers; offer < offers + count; offer++) {
        if (option_value(offer, PROXY_PLUGIN_OPTION))
            path = option_value(offer, PROXY_PLUGIN_OPTION);
        else if (option_value(offer, PROXY_OBJECT_OPTION))
            objects[object_count++] = option_value(offer, PROXY_OBJECT_OPTION);
        else
            passed[passed_count++] = *offer;
        if (offer->tv_tag == LDPT_ADD_INPUT_FILE)
            add_input_file = offer->tv_u.tv_add_input_file;
        if (offer->tv_tag == LDPT_REGISTER_ALL_SYMBOLS_READ_HOOK) {
            register_code_maker = offer->tv_u.tv_register_all_symbols_read;
            passed[passed_count - 1].tv_u.tv_register_all_symbols_read = replace_code_maker;
        }
    }

    void *plugin = dlopen(path, RTLD_NOW);
    const union {
        void *address;
        ld_plugin_onload call;
    } start = {plugin ? dlsym(plugin, "onload") : NULL};
    if (start.call)
        return start.call(passed);
    warnx("%s", dlerror());
    return LDPS_ERR;
}
