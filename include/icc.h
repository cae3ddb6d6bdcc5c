/* Instruction counts from inside a program that is built with icc-wrap. For C and C++.
 * In a program that is linked without icc-wrap, every call does nothing and returns 0. */
#ifndef ICC_H
#define ICC_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How the calls below reach the runtime. Not for use by programs. */
enum {
    ICC_REQUEST_ACTIVE,
    ICC_REQUEST_COUNT,
    ICC_REQUEST_COUNT_PROCESS,
    ICC_REQUEST_REGION_BEGIN,
    ICC_REQUEST_REGION_END,
    ICC_REQUEST_DUMP,
    ICC_REQUEST_PAUSE,
    ICC_REQUEST_RESUME
};

#ifndef ICC_REQUESTS_ONLY

extern uint64_t __icc_request(int, const char *)
    __attribute__((__weak__, __nothrow__, __visibility__("default")));

/* Tells the runtime to keep apart the counts of threads that take turns with one set of counters.
 */
extern char __icc_header_is_used;
/* NOLINTNEXTLINE(misc-definitions-in-headers): it is weak */
__attribute__((__weak__, __used__, __visibility__("hidden"))) char __icc_header_is_used = 0;

#define ICC_INLINE __inline__ __attribute__((__always_inline__, __unused__))
#define ICC_ASK(request, name) (__icc_request ? __icc_request(request, name) : 0)

/* Whether the program is being counted. */
static ICC_INLINE int icc_active(void)
{
    return ICC_ASK(ICC_REQUEST_ACTIVE, "") != 0;
}

/* The instructions that this thread has run so far, up to and including the call. */
static ICC_INLINE uint64_t icc_count(void)
{
    return ICC_ASK(ICC_REQUEST_COUNT, "");
}

/* The same for all threads, ended ones too. Running threads are halted to be read. */
static ICC_INLINE uint64_t icc_count_process(void)
{
    return ICC_ASK(ICC_REQUEST_COUNT_PROCESS, "");
}

/* Regions nest, and belong to the thread. The name is copied. See `icc-report regions`. */
static ICC_INLINE void icc_region_begin(const char *name)
{
    (void)ICC_ASK(ICC_REQUEST_REGION_BEGIN, name);
}

static ICC_INLINE void icc_region_end(const char *name)
{
    (void)ICC_ASK(ICC_REQUEST_REGION_END, name);
}

/* What the thread runs between these two is left out of the regions that it has open. They nest. */
static ICC_INLINE void icc_pause(void)
{
    (void)ICC_ASK(ICC_REQUEST_PAUSE, "");
}

static ICC_INLINE void icc_resume(void)
{
    (void)ICC_ASK(ICC_REQUEST_RESUME, "");
}

/* Writes the summary and the profile so far, and goes on. */
static ICC_INLINE void icc_dump(void)
{
    (void)ICC_ASK(ICC_REQUEST_DUMP, "");
}

#ifdef __cplusplus
extern "C++" {
/* A region that lasts to the end of the scope, as `name` must. */
class icc_region
{
  public:
    ICC_INLINE explicit icc_region(const char *name) : name_(name)
    {
        (void)ICC_ASK(ICC_REQUEST_REGION_BEGIN, name_);
    }
    ICC_INLINE ~icc_region()
    {
        (void)ICC_ASK(ICC_REQUEST_REGION_END, name_);
    }

  private:
    icc_region(const icc_region &);
    icc_region &operator=(const icc_region &);
    const char *name_;
};
}
#endif

#undef ICC_ASK
#undef ICC_INLINE
#endif

#ifdef __cplusplus
}
#endif

#endif
