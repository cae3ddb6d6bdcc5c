# How static.c is linked with each kind of libc.
#   WRAPPED          names that the linker leads to a __wrap_ function of static.c
#   NEEDED           what that uses of libc by a weak name
#   MEMBERS          public names for the archive: NAME, or NAME:HOOK:WHAT_IT_NEEDS
#   WRAPPED_IF_USED  public names with no reserved alias. Their __wrap_ is a member too
STATIC_LIBCS := glibc split-glibc musl
WRAPPED_ON_aarch64 := __libc_start_main

WRAPPED_everywhere := abort _exit _Exit __sigaction
MEMBERS_everywhere := execve execveat fexecve sigaction sigaltstack syscall clone

WRAPPED_glibc := $(WRAPPED_everywhere) __execve _Fork __pthread_create
NEEDED_glibc := __libc_single_threaded _pthread_cleanup_push __pthread_setcanceltype __setcontext \
	__swapcontext
MEMBERS_glibc := $(MEMBERS_everywhere) pthread_create pthread_setcanceltype setcontext swapcontext

WRAPPED_split-glibc := $(WRAPPED_everywhere) __execve
NEEDED_split-glibc := __libc_fork __register_atfork __setcontext __swapcontext
MEMBERS_split-glibc := $(MEMBERS_everywhere) setcontext swapcontext \
	pthread_create:pthread_create:__pthread_create_2_1
WRAPPED_IF_USED_split-glibc := fork thrd_create pthread_setcanceltype

WRAPPED_musl := $(WRAPPED_everywhere) _Fork __pthread_create
# musl calls these by their public names.
NEEDED_musl := _pthread_cleanup_push execve pthread_create sigaction
MEMBERS_musl := $(MEMBERS_everywhere) pthread_create
WRAPPED_IF_USED_musl := pthread_setcanceltype
