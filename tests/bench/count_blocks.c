/* A plugin for qemu-user that lists each block it has run: its distance from the start of the
 * program's code, its instructions, and how often it ran. Debian ships no header for the interface.
 */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Translation Translation;

void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t id, void (*callback)(uint64_t, Translation *));
void qemu_plugin_register_vcpu_tb_exec_cb(Translation *translation,
                                          void (*callback)(unsigned, void *), int flags,
                                          void *data);
void qemu_plugin_register_atexit_cb(uint64_t id, void (*callback)(uint64_t, void *), void *data);
uint64_t qemu_plugin_tb_vaddr(const Translation *translation);
size_t qemu_plugin_tb_n_insns(const Translation *translation);
uint64_t qemu_plugin_start_code(void);
int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv);

const int qemu_plugin_version = 1;

typedef struct Block {
    struct Block *earlier;
    uint64_t offset, length, runs;
} Block;

static Block *latest;

static void count_run(unsigned cpu, void *block)
{
    (void)cpu;
    ((Block *)block)->runs++;
}

static void add_block(uint64_t id, Translation *translation)
{
    (void)id;
    Block *block = malloc(sizeof *block);
    if (!block)
        abort();
    *block = (Block){latest, qemu_plugin_tb_vaddr(translation) - qemu_plugin_start_code(),
                     qemu_plugin_tb_n_insns(translation), 0};
    latest = block;
    qemu_plugin_register_vcpu_tb_exec_cb(translation, count_run, 0, block);
}

static void list_blocks(uint64_t id, void *data)
{
    (void)id, (void)data;
    FILE *out = fopen("blocks.txt", "we");
    if (!out)
        abort();
    for (const Block *block = latest; block; block = block->earlier)
        fprintf(out, "%" PRIu64 " %" PRIu64 " %" PRIu64 "\n", block->offset, block->length,
                block->runs);
    fclose(out);
}

int qemu_plugin_install(uint64_t id, const void *info, int argc, char **argv)
{
    (void)info, (void)argc, (void)argv;
    qemu_plugin_register_vcpu_tb_trans_cb(id, add_block);
    qemu_plugin_register_atexit_cb(id, list_blocks, NULL);
    return 0;
}
