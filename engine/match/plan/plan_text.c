#include <stdarg.h>
#include <string.h>

#include "engine/match/plan/plan.h"

__attribute__((format(printf, 2, 3))) static void append(char *text, const char *format, ...)
{
    size_t length = strlen(text);
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text + length, PLAN_TEXT_SIZE - length, format, arguments);
    va_end(arguments);
}

static void append_candidates(char *text, const match_plan *plan, const candidate_rule *rule)
{
    unsigned joined = rule->sources | rule->targets;
    unsigned levels = rule->tests & ~(unsigned)LABEL_TEST;
    const char *sign = "";
    if (rule->anchor != NO_LEVEL) {
        append(text, "N(N(v%u))", plan->order[rule->anchor]);
    }
    if (rule->superset != NO_SET) {
        append(text, "S%u", rule->superset);
        levels &= ~(unsigned)plan->sets[rule->superset].rule.tests;
        sign = "&";
    }
    for (unsigned left = levels & joined; left; left &= left - 1, sign = "&") {
        append(text, "%sN(v%u)", sign, plan->order[lowest_one(left)]);
    }
    for (unsigned left = levels & ~joined; left; left &= left - 1) {
        append(text, "-N(v%u)", plan->order[lowest_one(left)]);
    }
    if (rule->bound != NO_LEVEL) {
        append(text, " %s v%u", plan->rising ? "above" : "below", plan->order[rule->bound]);
    }
}

static void append_set(char *text, const match_plan *plan, unsigned index)
{
    const plan_set *set = &plan->sets[index];
    if (set->kind == SET_STORED) {
        append(text, "; S%u = ", index);
        append_candidates(text, plan, &set->rule);
        return;
    }
    append(text, "; choose %u of ", set->multiplicity);
    append_candidates(text, plan, &set->rule);
    if (set->taken) {
        append(text, " less %u", set->taken);
    }
}

void plan_text(const match_plan *plan, char text[PLAN_TEXT_SIZE])
{
    text[0] = '\0';
    append(text, "each v%u", plan->order[0]);
    for (unsigned level = 0; level < plan->step_count; level++) {
        if (level) {
            append(text, "; each v%u in ", plan->order[level]);
            append_candidates(text, plan, &plan->steps[level]);
        }
        for (unsigned left = plan->scans_at[level] | plan->lookups_at[level]; left; left &= left - 1) {
            append_set(text, plan, lowest_one(left));
        }
    }
}
