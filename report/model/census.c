#include "report/model/census.h"

#include "report/base/sort.h"

#include <inttypes.h>
#include <stdlib.h>

/* Of two things that are said of one process, the later in this list holds. */
typedef enum {
    STANDING_IDLE,
    STANDING_ABSENT,
    STANDING_HELD,
} Standing;

typedef struct Member {
    IccIdentityRecord identity;
    uint32_t pid;
    Standing standing;
    char *name, *reason;
    Pids children; /* in ascending order */
} Member;

static Text key_of(const uint64_t *image)
{
    return (Text){(const char *)image, sizeof *image};
}

static uint32_t find_member(const Census *census, uint64_t image)
{
    return names_find(&census->by_image, key_of(&image));
}

static int compare_pids(const void *left, const void *right)
{
    return compare_numbers(*(const uint32_t *)left, *(const uint32_t *)right);
}

static Member *intern_member(Census *census, const Lineage *lineage)
{
    const uint32_t known = find_member(census, lineage->identity.image);
    if (known != NO_INDEX)
        return census->members.at[known];
    Member *member = NEW(Member, 1);
    *member = (Member){lineage->identity, lineage->pid, STANDING_IDLE,
                       .name = name_process(lineage->program, lineage->pid)};
    if (member->identity.image)
        *names_slot(&census->by_image, key_of(&member->identity.image)) = census->members.count;
    VEC_PUSH(census->members, member);
    return member;
}

static void add_member(Census *census, const Lineage *lineage, Standing standing,
                       const char *reason)
{
    Member *member = intern_member(census, lineage);
    if (standing > member->standing) {
        member->standing = standing;
        free(member->reason);
        member->reason = standing == STANDING_ABSENT ? format_string("%s", reason) : NULL;
    }
    /* Of two snapshots of a process, the later has all the children of the earlier. */
    if (lineage->children.count > member->children.count) {
        member->children.count = 0;
        VEC_EACH(pid, lineage->children)
            VEC_PUSH(member->children, *pid);
        VEC_SORT(member->children, compare_pids);
    }
}

void census_add_absentee(Census *census, const Absentee *absentee)
{
    add_member(census, &absentee->lineage, *absentee->reason ? STANDING_ABSENT : STANDING_IDLE,
               absentee->reason);
}

void census_add(Census *census, const Profile *profile)
{
    VEC_EACH(process, profile->processes)
        if (process->lineage.identity.image)
            add_member(census, &process->lineage, STANDING_HELD, "");
    VEC_EACH(absentee, profile->absentees)
        census_add_absentee(census, absentee);
}

bool census_holds(const Census *census, uint64_t image)
{
    const uint32_t index = find_member(census, image);
    return index != NO_INDEX && census->members.at[index]->standing == STANDING_HELD;
}

bool census_accounts_for(const Census *census, uint64_t image)
{
    const uint32_t index = find_member(census, image);
    return index != NO_INDEX && census->members.at[index]->standing != STANDING_ABSENT;
}

static bool has_pid(const Pids *sorted, uint32_t pid)
{
    return pid && sorted->count &&
           bsearch(&pid, sorted->at, sorted->count, sizeof pid, compare_pids);
}

/* A process may be heard of in several ways, some of which give no identity. Once is enough to
 * name it. Returns the pids of those without one. */
static Pids name_absentees(const Census *census, Reasons *reasons)
{
    Pids identified = {0}, others = {0};
    VEC_EACH(member, census->members)
        if ((*member)->standing == STANDING_ABSENT && (*member)->identity.image)
            VEC_PUSH(identified, (*member)->pid);
    VEC_SORT(identified, compare_pids);
    VEC_EACH(at, census->members) {
        const Member *member = *at;
        if (member->standing != STANDING_ABSENT ||
            (!member->identity.image && has_pid(&identified, member->pid)))
            continue;
        VEC_PUSH(*reasons, format_string("%s %s", member->name, member->reason));
        if (!member->identity.image)
            VEC_PUSH(others, member->pid);
    }
    free(identified.at);
    VEC_SORT(others, compare_pids);
    return others;
}

/* Both are in ascending order, and a pid may come round again. */
static Pids subtract(const Pids *all, const Pids *some)
{
    Pids rest = {0};
    uint32_t next = 0;
    VEC_EACH(pid, *all) {
        while (next < some->count && some->at[next] < *pid)
            next++;
        if (next < some->count && some->at[next] == *pid)
            next++;
        else
            VEC_PUSH(rest, *pid);
    }
    return rest;
}

/* A child in a namespace of its own does not know the pid that its parent knows it by. */
static char *describe_some_of(const Member *parent, uint32_t missing, const Pids *suspects)
{
    Buffer text = {0};
    buffer_format(&text, "the sum lacks %" PRIu32 " of the children of %s, among the pids", missing,
                  parent->name);
    VEC_EACH(pid, *suspects)
        buffer_format(&text, "%s %" PRIu32, pid == suspects->at ? "" : ",", *pid);
    buffer_add(&text, "", 1);
    return text.at;
}

static void name_children(const Member *parent, const Pids *found, const Pids *named,
                          Reasons *reasons)
{
    const uint32_t missing = parent->children.count - found->count;
    const Pids suspects = subtract(&parent->children, found);
    if (suspects.count > missing)
        VEC_PUSH(*reasons, describe_some_of(parent, missing, &suspects));
    else
        VEC_EACH(pid, suspects)
            if (!has_pid(named, *pid))
                VEC_PUSH(*reasons, format_string("%s forked a child (pid %" PRIu32
                                                 ") whose profile is not in the sum",
                                                 parent->name, *pid));
    free(suspects.at);
}

Reasons census_missing(const Census *census)
{
    Reasons reasons = {0};
    const Pids named = name_absentees(census, &reasons);
    Pids *found = NEW(Pids, census->members.count);
    VEC_EACH(member, census->members) {
        const uint32_t parent = find_member(census, (*member)->identity.forked_from);
        if (parent != NO_INDEX)
            VEC_PUSH(found[parent], (*member)->pid);
    }
    for (uint32_t i = 0; i < census->members.count; i++) {
        VEC_SORT(found[i], compare_pids);
        if (found[i].count < census->members.at[i]->children.count)
            name_children(census->members.at[i], &found[i], &named, &reasons);
        free(found[i].at);
    }
    free(found);
    free(named.at);
    return reasons;
}

void reasons_free(const Reasons *reasons)
{
    VEC_EACH(reason, *reasons)
        free(*reason);
    free((void *)reasons->at);
}

void census_free(Census *census)
{
    VEC_EACH(member, census->members) {
        free((*member)->name);
        free((*member)->reason);
        free((*member)->children.at);
        free(*member);
    }
    free((void *)census->members.at);
    names_free(&census->by_image);
}
