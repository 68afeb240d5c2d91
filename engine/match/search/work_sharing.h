/* Many workers on one search.
 *
 * Workers claim roots while there are any; most searches have only one. After each turn, a busy worker looks
 * for an idle one, and mails it half of the candidates that its lowest level has left, or a component that
 * waits there. That level's sum or product becomes a term, into which each worker folds its part. Whoever
 * folds the last passes the result on.
 *
 * A launch ends when the search does, or when the host is needed. No worker waits for one that is not
 * running, so any number of threads can serve any number of workers. */
#pragma once

#include "engine/match/search/backtracker.h"

/* Terms */

/* It has one part, the caller's. Returns false if the worker has no free term. */
HOST_DEVICE bool begin_term(const backtracker *b, bool is_product, const cache_key *key)
{
    const search_plan *plan = b->plan;
    search_worker *worker = b->worker;
    for (uint32_t tries = 0; tries < plan->terms_each; tries++) {
        uint32_t index = (uint32_t)(worker - plan->workers) * plan->terms_each +
                         worker->next_own_term++ % plan->terms_each;
        shared_term *term = &plan->terms[index];
        if (!SHARED_LOAD(term->is_used)) {
            memory_fence();
            term->value = is_product;
            term->key = *key;
            term->parent = worker->term;
            term->open_parts = term->is_used = 1;
            term->is_product = is_product;
            term->is_zero = term->is_partial = 0;
            worker->term = index;
            return true;
        }
    }
    return false;
}

/* Returns whether that was the last part. */
HOST_DEVICE bool fold_into_term(const search_plan *plan, shared_term *term, count128 count, int added_parts)
{
    while (!atomic_claim_u64(&term->lock, 1)) {
    }
    memory_fence();
    term->value = term->is_product ? product_modulo(plan->modulus, term->value, count)
                                   : sum_modulo(plan->modulus, term->value, count);
    SHARED_STORE(term->is_zero, term->is_product && !term->value);
    bool is_complete = !(term->open_parts += (uint32_t)added_parts);
    memory_fence();
    SHARED_STORE(term->lock, 0);
    return is_complete;
}

HOST_DEVICE void finish_task(const backtracker *b)
{
    const search_plan *plan = b->plan;
    count128 count = b->worker->result;
    uint32_t index = b->worker->term;
    while (index < FIRST_ROOT_TERM) {
        shared_term *term = &plan->terms[index];
        if (!fold_into_term(plan, term, count, -1)) {
            return;
        }
        count = term->value;
        index = term->parent;
        if (!SHARED_LOAD(term->is_partial)) {
            remember_count(b, &term->key, count);
        }
        memory_fence();
        SHARED_STORE(term->is_used, 0);
    }
    plan->roots.results[index - FIRST_ROOT_TERM] = count;
    atomic_add_u32(&plan->control->finished_roots, 1);
}

/* Gives up a task whose count will be multiplied by 0. The sums between must then not be cached. */
HOST_DEVICE void drop_needless_task(backtracker *b)
{
    shared_term *terms = b->plan->terms;
    uint32_t zero = b->worker->term;
    while (zero < FIRST_ROOT_TERM && !SHARED_LOAD(terms[zero].is_zero)) {
        zero = terms[zero].parent;
    }
    if (zero < FIRST_ROOT_TERM) {
        for (uint32_t index = b->worker->term; index != zero; index = terms[index].parent) {
            SHARED_STORE(terms[index].is_partial, 1);
        }
        b->worker->result = 0;
        b->depth = b->worker->base;
    }
}

/* Tasks */

HOST_DEVICE_INLINED void start_task(backtracker *b, search_goal goal)
{
    search_worker *worker = b->worker;
    const search_task *task = &worker->mail;
    b->placed = b->depth = worker->base = 0;
    worker->result = 0;
    worker->term = task->term;
    worker->is_busy = true;
    worker->stage = task->role == ANY_ROLE || task->term >= FIRST_ROOT_TERM ? SHARES_NOTHING : SHARES_SUM;
    reset_candidates(b, task->open);
    FOR_EACH_ROLE (role, task->placed) {
        b->images[role] = task->images[role];
        b->placed |= role_bit(role);
        if (narrow_open_roles(b, role, task->open) != ANY_ROLE) {
            return;
        }
    }
    worker->levels[0].key.words[0] = 0;
    if (task->role != ANY_ROLE) {
        search_frame *frame = open_level(b, task->open, task->role);
        frame->next = lower_bound_in_list(frame->items, frame->end, task->first_vertex);
        frame->end = lower_bound_in_list(frame->items, frame->end, task->end_vertex);
    } else if (goal == GOAL_COUNT) {
        open_component(b, task->open);
    } else {
        (void)open_level(b, task->open, choose_role(b, task->open));
    }
}

/* A word of the idle workers, another each turn. */
HOST_DEVICE uint32_t *watched_workers(const backtracker *b)
{
    uint64_t own = (uint64_t)(b->worker - b->plan->workers);
    return b->plan->idle_workers +
           mix_bits(own << 32 | b->worker->turns) % divide_up(b->plan->worker_count, 32);
}

/* Claims an idle worker, and writes what the levels below `level` have placed into its mail. NULL if there is
 * none. */
HOST_DEVICE search_worker *claim_worker(const backtracker *b, uint32_t level)
{
    uint32_t *word = watched_workers(b);
    uint32_t idle = SHARED_LOAD(*word);
    uint32_t bit = idle & (0 - idle);
    if (!bit || !(atomic_and_u32(word, ~bit) & bit)) {
        return NULL;
    }
    shared_term *term = &b->plan->terms[b->worker->term];
    (void)fold_into_term(b->plan, term, term->is_product, 1);
    search_worker *other = b->plan->workers + 32 * (word - b->plan->idle_workers) + lowest_one(bit);
    role_set placed = b->placed;
    for (; level < b->depth; level++) {
        placed &= ~role_bit(b->frames[level].role);
    }
    FOR_EACH_ROLE (role, placed) {
        other->mail.images[role] = b->images[role];
    }
    other->mail.placed = placed;
    other->mail.term = b->worker->term;
    return other;
}

HOST_DEVICE void send_mail(const backtracker *b, search_worker *other, role_set open, unsigned role)
{
    other->mail.open = open;
    other->mail.role = role;
    atomic_add_u32(&b->plan->control->running, 1);
    memory_fence();
    SHARED_STORE(other->has_mail, 1);
}

/* The first place after this one where the candidates may be cut. Twins are counted at once, so they stay
 * together. */
HOST_DEVICE uint32_t cut_after(const backtracker *b, uint32_t level, uint32_t place)
{
    const search_frame *frame = &b->frames[level];
    uint32_t vertex = frame->items[place];
    uint32_t end = b->plan->goal == GOAL_COUNT ? end_of_twins(b, level, vertex) : vertex + 1;
    return place + lower_bound_in_list(frame->items + place, min_u32(frame->end - place, end - vertex), end);
}

/* The top level keeps a candidate for itself. */
HOST_DEVICE uint32_t first_spare_candidate(const backtracker *b, uint32_t level)
{
    const search_frame *frame = &b->frames[level];
    return level + 1 == b->depth && frame->next < frame->end ? cut_after(b, level, frame->next) : frame->next;
}

HOST_DEVICE bool has_spare_candidates(const backtracker *b, uint32_t level)
{
    return first_spare_candidate(b, level) < b->frames[level].end;
}

HOST_DEVICE bool has_spare_part(const backtracker *b, uint32_t level)
{
    const search_level *own = &b->worker->levels[level];
    return level + 1 < b->depth && own->end_part > own->first_part;
}

HOST_DEVICE bool give_candidates(const backtracker *b, uint32_t level)
{
    search_frame *frame = &b->frames[level];
    search_worker *other = claim_worker(b, level);
    if (other) {
        uint32_t cut = cut_after(b, level, frame->next + (frame->end - frame->next - 1) / 2);
        cut = cut < frame->end ? cut : first_spare_candidate(b, level);
        other->mail.first_vertex = frame->items[cut];
        other->mail.end_vertex = frame->items[frame->end - 1] + 1;
        frame->end = cut;
        frame->conflict = NO_FAILING_SET;
        send_mail(b, other, b->worker->levels[level].open, frame->role);
    }
    return other;
}

HOST_DEVICE bool give_part(const backtracker *b, uint32_t level)
{
    search_worker *other = claim_worker(b, level + 1);
    if (other) {
        send_mail(b, other, b->worker->parts[b->worker->levels[level].first_part++], ANY_ROLE);
    }
    return other;
}

/* Takes the lowest level one stage further: its sum becomes a term, then its last product, and then the level
 * goes. */
HOST_DEVICE bool share_lowest_level(const backtracker *b)
{
    search_worker *worker = b->worker;
    search_level *level = &worker->levels[worker->base];
    shared_term *terms = b->plan->terms;
    uint32_t term = worker->term;
    if (worker->stage == SHARES_PRODUCT) {
        (void)fold_into_term(b->plan, &terms[term], level->product, 0);
        worker->base++;
        worker->stage = SHARES_NOTHING;
        return true;
    }
    if (!begin_term(b, worker->stage == SHARES_SUM, &level->key)) {
        return false;
    }
    if (worker->stage == SHARES_SUM) {
        (void)fold_into_term(b->plan, &terms[term], level->sum, 0);
        level->sum = 0;
    }
    level->key.words[0] = 0;
    worker->stage = worker->stage == SHARES_SUM ? SHARES_PRODUCT : SHARES_SUM;
    return true;
}

/* Returns whether it gave anything. A listing has only one term, which tells when all have finished. */
HOST_DEVICE_INLINED bool give_work(const backtracker *b, search_goal goal)
{
    const search_worker *worker = b->worker;
    uint32_t level = worker->base;
    if (!SHARED_LOAD(*watched_workers(b))) {
        return false;
    }
    while (level < b->depth && !has_spare_candidates(b, level) && !has_spare_part(b, level)) {
        level++;
    }
    if (level == b->depth) {
        return false;
    }
    sharing_stage stage = has_spare_candidates(b, level) ? SHARES_SUM : SHARES_PRODUCT;
    while ((goal == GOAL_COUNT && worker->base < level) || worker->stage < stage) {
        if (!share_lowest_level(b)) {
            return false;
        }
    }
    return stage == SHARES_SUM ? give_candidates(b, level) : give_part(b, level);
}

/* Turns */

typedef enum { TURN_WORKED, TURN_WAITED, TURN_LEFT } turn_outcome;

HOST_DEVICE backtracker enter_search(const search_plan *plan, uint64_t index)
{
    search_worker *worker = &plan->workers[index];
    char *scratch = plan->scratch + index * plan->scratch_bytes;
    backtracker b = {&plan->graph,
                     plan->roles,
                     plan->links,
                     worker->frames,
                     worker->images,
                     worker->placed,
                     plan->size,
                     worker->depth,
                     {NULL, NULL},
                     plan,
                     worker,
                     (count128 *)scratch,
                     (replaced_set *)(scratch + plan->trail_offset),
                     (uint32_t *)(scratch + plan->arena_offset)};
    worker->turns = 0;
    worker->must_leave = false;
    worker->room.end = worker->room.next;
    if (worker->is_busy) {
        atomic_add_u32(&plan->control->running, 1);
    }
    return b;
}

/* Mails the worker the next root. Its last pin is a level with one candidate. */
HOST_DEVICE bool claim_root(const search_plan *plan, search_task *task)
{
    const search_roots *roots = &plan->roots;
    search_control *control = plan->control;
    if (SHARED_LOAD(control->claimed_roots) >= roots->count || SHARED_LOAD(control->pauses)) {
        return false;
    }
    atomic_add_u32(&control->running, 1);
    uint32_t root = atomic_add_u32(&control->claimed_roots, 1);
    if (root >= roots->count) {
        atomic_add_u32(&control->running, UINT32_MAX);
        return false;
    }
    task->term = FIRST_ROOT_TERM + root;
    task->placed = roots->pin_count > 1 ? role_bit(roots->pins[0]) : 0;
    task->open = first_roles(plan->size) & ~task->placed;
    task->role = ANY_ROLE;
    if (roots->pin_count) {
        const uint32_t *images = roots->images + (uint64_t)root * roots->pin_count;
        task->images[roots->pins[0]] = images[0];
        task->role = roots->pins[roots->pin_count - 1];
        task->first_vertex = images[roots->pin_count - 1];
        task->end_vertex = task->first_vertex + 1;
    }
    return true;
}

HOST_DEVICE turn_outcome wait_for_mail(const backtracker *b)
{
    enum { TURNS_BETWEEN_LOOKS = 16 };
    const search_plan *plan = b->plan;
    search_worker *worker = b->worker;
    uint32_t *word = plan->idle_workers + (worker - plan->workers) / 32;
    uint32_t bit = 1U << (worker - plan->workers) % 32;
    if (!worker->is_waiting) {
        worker->is_waiting = true;
        memory_fence();
        atomic_or_u32(word, bit);
    } else if (!(worker->turns % TURNS_BETWEEN_LOOKS) &&
               (SHARED_LOAD(plan->control->pauses) || !SHARED_LOAD(plan->control->running))) {
        /* If another has taken the bit, mail is on its way. */
        worker->is_waiting = !(atomic_and_u32(word, ~bit) & bit);
    }
    return worker->is_waiting ? TURN_WAITED : TURN_LEFT;
}

HOST_DEVICE_INLINED turn_outcome take_turn(backtracker *b, search_goal goal)
{
    enum { TURNS_BETWEEN_CHECKS = 32, TURNS_THAT_ROWS_WAIT = 1024 };
    search_worker *worker = b->worker;
    search_control *control = b->plan->control;
    worker->turns++;
    if (!worker->is_busy) {
        if (!SHARED_LOAD(worker->has_mail) && (worker->is_waiting || !claim_root(b->plan, &worker->mail))) {
            return wait_for_mail(b);
        }
        memory_fence();
        worker->has_mail = 0;
        worker->is_waiting = false;
        start_task(b, goal);
    }
    for (uint32_t step = 0; step < b->plan->steps_per_turn && b->depth > worker->base && !worker->must_leave;
         step++) {
        backtrack_step(b, goal);
    }
    if (goal == GOAL_COUNT && b->depth > worker->base && !(worker->turns % TURNS_BETWEEN_CHECKS)) {
        drop_needless_task(b);
    }
    if (goal == GOAL_LIST && !(worker->turns % TURNS_THAT_ROWS_WAIT) && SHARED_LOAD(control->row_count)) {
        SHARED_STORE(control->pauses, 1);
    }
    if (b->depth == worker->base) {
        finish_task(b);
        worker->is_busy = false;
    } else if (!SHARED_LOAD(control->pauses)) {
        while (give_work(b, goal)) {
        }
        return TURN_WORKED;
    }
    worker->placed = b->placed;
    worker->depth = b->depth;
    atomic_add_u32(&control->running, UINT32_MAX);
    return worker->is_busy ? TURN_LEFT : TURN_WORKED;
}
