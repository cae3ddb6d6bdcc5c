/* The kernel's frame for a signal: a siginfo_t, then a ucontext_t. */
#ifndef ICC_RUNTIME_FRAME_H
#define ICC_RUNTIME_FRAME_H

#define SIGNAL_INFO_BYTES 128
#define CONTEXT_SP 432

/* The kernel uses one word of the context's signal mask. signal_entry takes the next two. */
#define CONTEXT_OLD_MASK 48
#define CONTEXT_MARK 56

#endif
