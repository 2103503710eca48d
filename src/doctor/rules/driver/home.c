/* Finds the setting or the cache in the home folder that breaks a driver. */
#include "search.h"

enum { MOST_NAMED = 6, TRIED_AT_FIRST = 3, MOST_ROUNDS = 3 };

static struct action moving_away(struct arena *arena, const char *path)
{
    return (struct action){ACTION_MOVE_AWAY, .subject = path,
                           .kept_as = arena_printf(arena, "%s.disabled", path)};
}

static struct draft *blame_files(struct search *search, action_list moves)
{
    struct draft *draft = add_step(search, F_HOME_FILE_BREAKS_DRIVER,
                                   "a setting or a cache in the home folder breaks the driver");
    EACH(move, moves) {
        add_evidence(draft, "it works without %s", move->subject);
        add_action(draft, *move);
    }
    advise(draft, "move %s away", moves.count == 1 ? "that file" : "those files");
    return draft;
}

/* Puts back each file that it can do with. */
static action_list fewest_moves(struct search *search, action_list moves)
{
    size_t unanswered = search->consultation->unanswered;
    for (size_t i = moves.count; i-- && search->consultation->unanswered == unanswered;) {
        action_list fewer = with_actions(search->arena, (action_list){moves.items, i},
                                         (action_list){moves.items + i + 1, moves.count - i - 1});
        if (fewer.count && better_with(search, fewer))
            moves = fewer;
    }
    return moves;
}

/* A driver that stops at one bad file has not yet read the next. */
static action_list with_files_behind(struct search *search, action_list moves)
{
    for (int round = 0; round < MOST_ROUNDS && !better_with(search, moves); round++) {
        const struct outcome *after = outcome_in(search->consultation, search_with(search, moves));
        if (!after)
            break;
        EACH(file, after->observation.home_files)
            if (!find_action(&moves, ACTION_MOVE_AWAY, *file))
                moves = with_action(search->arena, moves, moving_away(search->arena, *file));
    }
    return moves;
}

struct draft *try_without_home_files(struct search *search)
{
    const string_list *files = &search->outcome->observation.home_files;
    action_list empty_home =
        one_action(search->arena, (struct action){ACTION_USE_EMPTY_FOLDER, .subject = "HOME"});
    if (!files->count || find_action(&search->alone.actions, ACTION_USE_EMPTY_FOLDER, NULL))
        return NULL;
    bool is_in_home = better_with(search, empty_home);
    size_t unanswered = search->consultation->unanswered;
    action_list all = {0};
    /* A driver gives up soon after the bad file, and may need others, such as a licence. */
    for (size_t i = files->count; i-- && (is_in_home || all.count < TRIED_AT_FIRST);) {
        struct action move = moving_away(search->arena, files->items[i]);
        if (better_with_one(search, move))
            return blame_files(search, one_action(search->arena, move));
        LIST_ADD(search->arena, all, move);
    }
    if (!is_in_home || search->consultation->unanswered > unanswered)
        return NULL;
    all = with_files_behind(search, all);
    if (better_with(search, all))
        return blame_files(search, fewest_moves(search, all));
    struct draft *draft = blame_files(search, (action_list){0});
    for (size_t i = 0; i < files->count && i < MOST_NAMED; i++)
        add_evidence(draft, "it reads %s", files->items[i]);
    advise(draft, "look among the driver's files there; it works with an empty home folder");
    draft->staging = empty_home;
    return draft;
}
