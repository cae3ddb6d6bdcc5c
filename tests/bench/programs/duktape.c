/* A bytecode interpreter: a large switch, many small calls, and longjmp for exceptions. */
#include <duktape.h>
#include <stdio.h>
#include <sys/time.h>

static const char script[] =
    "function fibonacci(n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }\n"
    "function tree(depth) { return depth ? {left: tree(depth - 1), right: tree(depth - 1)} : 0; }\n"
    "function size(node) { return node ? 1 + size(node.left) + size(node.right) : 0; }\n"
    "function words(count) {\n"
    "    var list = [], seed = 1;\n"
    "    while (list.length < count) {\n"
    "        seed = seed * 16807 % 2147483647;\n"
    "        list.push((seed % 5000).toString(36));\n"
    "    }\n"
    "    return list;\n"
    "}\n"
    "function tally(list) {\n"
    "    var seen = {};\n"
    "    list.forEach(function (word) { seen[word] = (seen[word] || 0) + 1; });\n"
    "    return seen;\n"
    "}\n"
    "function throwing(count) {\n"
    "    var sum = 0;\n"
    "    for (var i = 0; i < count; i++)\n"
    "        try { if (i % 7 == 0) throw i; sum ^= i; } catch (thrown) { sum += thrown; }\n"
    "    return sum;\n"
    "}\n"
    "var list = words(20000), seen = JSON.parse(JSON.stringify(tally(list)));\n"
    "[fibonacci(26), size(tree(15)), throwing(80000), Object.keys(seen).sort()[1000],\n"
    " list.join(' ').replace(/[a-f]+[0-9]/g, '#').length].join(' ');\n";

/* Duktape seeds the pivots of its sort from the clock. */
int gettimeofday(struct timeval *now, void *zone) /* NOLINT(readability-inconsistent-*) */
{
    (void)zone;
    *now = (struct timeval){0};
    return 0;
}

int main(void)
{
    duk_context *const context = duk_create_heap_default();
    if (context == NULL)
        return 1;
    const int failed = duk_peval_string(context, script) != 0;
    puts(duk_safe_to_string(context, -1));
    duk_destroy_heap(context);
    return failed;
}
