/* What a hook of the optional modes is called for: see counting.h. Assembly includes this too. */
#ifndef ICC_FORMAT_HOOK_KINDS_H
#define ICC_FORMAT_HOOK_KINDS_H

#define ICC_HOOK_ARRIVE 0
#define ICC_HOOK_ARRIVE_FAR 1
#define ICC_HOOK_RETURN 2
#define ICC_HOOK_RETURN_FAR 3
#define ICC_HOOK_RESUME_FAR 4
#define ICC_HOOK_SPEND_FAR 5

#endif
