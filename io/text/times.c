#include "io/text/times.h"

#include <stdio.h>
#include <time.h>

#include "io/text/fields.h"
#include "io/text/numbers.h"
#include "prims/decimal.h"

enum { SECONDS_PER_MINUTE = 60, SECONDS_PER_HOUR = 3600, SECONDS_PER_DAY = 86400 };

const char *const time_kind_phrases[] = {"no time", "a number", "a date without a zone",
                                         "a time with a zone"};

static const char no_time[] = "a time must be a number, or an ISO 8601 date such as 2021-03-04 or "
                              "2021-03-04T10:30:00Z";
static const char too_long[] = "this time has more than 37 digits, or more than 37 decimals";

static bool settle_number(decimal number, row_time *time)
{
    int64_t power = power_of_ten(&number);
    time->digits = number.digits;
    time->decimals = (uint8_t)(power < 0 ? -power : 0);
    return !number.overflowed && power >= -MAX_EXACT_DIGITS &&
           (power <= 0 || shift_digits(&time->digits, (uint64_t)power));
}

/* Takes from `fewest` to `most` digits. Returns -1 if there are fewer. */
static int take_part(span *rest, size_t fewest, size_t most)
{
    uint64_t value = 0;
    return take_short_whole(rest, most, &value) < fewest ? -1 : (int)value;
}

static const char *take_number(span *rest, bool decimal_comma, row_time *time)
{
    time->kind = TIMES_AS_NUMBERS;
    bool is_negative = !take_one_of(rest, "+") && take_one_of(rest, "-");
    decimal number;
    if (!take_decimal(rest, decimal_comma ? ".," : ".", &number)) {
        return no_time;
    }
    number.digits = is_negative ? -number.digits : number.digits;
    return settle_number(number, time) ? NULL : too_long;
}

/* From 1970. Years are counted from March, which puts the leap day last. timegm() would take a lock. */
static int64_t days_before_month(int year, int month)
{
    enum { YEARS_PER_CYCLE = 400, DAYS_BEFORE_1970 = 865565 };
    int64_t years = year + YEARS_PER_CYCLE - (month < 3);
    int months = month < 3 ? month + 9 : month - 3;
    return 365 * years + years / 4 - years / 100 + years / YEARS_PER_CYCLE + (153 * months + 2) / 5 -
           DAYS_BEFORE_1970;
}

static bool take_date(span *rest, int64_t *seconds)
{
    int year = take_part(rest, 4, 4);
    int month = take_one_of(rest, "-") ? take_part(rest, 2, 2) : -1;
    int day = take_one_of(rest, "-") ? take_part(rest, 2, 2) : -1;
    int64_t days = days_before_month(year, month) + day - 1;
    *seconds = days * SECONDS_PER_DAY;
    return year >= 0 && month >= 1 && month <= 12 && day >= 1 && days < days_before_month(year, month + 1);
}

static bool take_clock(span *rest, int64_t *seconds, decimal *fraction)
{
    int hour = take_part(rest, 1, 2);
    int minute = take_one_of(rest, ":") ? take_part(rest, 2, 2) : -1;
    bool has_seconds = take_one_of(rest, ":");
    int second = has_seconds ? take_part(rest, 2, 2) : 0;
    *seconds += hour * SECONDS_PER_HOUR + minute * SECONDS_PER_MINUTE + second;
    return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && second >= 0 && second < 60 &&
           (!has_seconds || !take_one_of(rest, ".,") || take_digits(rest, true, fraction));
}

/* After a blank, hours alone could be the next column. */
static bool read_zone(span rest, int64_t *seconds)
{
    bool follows_blank = take_one_of(&rest, " ");
    if (span_matches(rest, span_of("Z")) || span_equals(rest, span_of("UTC"))) {
        return true;
    }
    bool is_east = take_one_of(&rest, "+");
    int hour = is_east || take_one_of(&rest, "-") ? take_part(&rest, 2, 2) : -1;
    bool has_minutes = take_one_of(&rest, ":") || rest.length || follows_blank;
    int minute = has_minutes ? take_part(&rest, 2, 2) : 0;
    int offset = hour * SECONDS_PER_HOUR + minute * SECONDS_PER_MINUTE;
    *seconds += is_east ? -offset : offset;
    return hour >= 0 && hour < 24 && minute >= 0 && minute < 60 && !rest.length;
}

static const char *parse_date(span rest, row_time *time)
{
    int64_t seconds = 0;
    decimal fraction = {0};
    if (!take_date(&rest, &seconds)) {
        return "this is no day of the calendar, written as 2021-03-04 is";
    }
    if (rest.length && !(take_one_of(&rest, "Tt ") && take_clock(&rest, &seconds, &fraction))) {
        return "a date may be followed only by a time of day, as in 2021-03-04T10:30:00";
    }
    time->kind = rest.length ? TIMES_WITH_ZONES : TIMES_WITHOUT_ZONES;
    if (rest.length && !read_zone(rest, &seconds)) {
        return "a time of day may be followed only by a zone, such as Z or +01:00";
    }
    signed128 whole = seconds;
    bool fits = settle_number(fraction, time) && shift_digits(&whole, time->decimals);
    time->digits += whole;
    return fits ? NULL : too_long;
}

static bool starts_with_year(span text)
{
    return take_part(&text, 4, 4) >= 0 && take_one_of(&text, "-");
}

const char *parse_time(span text, bool decimal_comma, row_time *time)
{
    if (!text.length) {
        return "--time needs a time in every row; --keep can drop the rows that have none";
    }
    uint64_t whole = 0;
    if (read_short_whole(text, &whole)) {
        time->digits = whole;
        time->decimals = 0;
        time->kind = TIMES_AS_NUMBERS;
        return NULL;
    }
    if (starts_with_year(text)) {
        return parse_date(text, time);
    }
    span rest = text;
    const char *problem = take_number(&rest, decimal_comma, time);
    if (rest.length && !problem && is_one_of(*rest.start, "/-.")) {
        return "such a date could start with its day or its month; write it as ISO 8601 does, as in "
               "2021-03-04";
    }
    return rest.length ? no_time : problem;
}

span extend_over_blanks(span cell, span line)
{
    if (!starts_with_year(cell)) {
        return cell;
    }
    field_reader further = fields_of(span_between(span_end(cell), span_end(line)), ' ');
    for (field next; next_field(&further, &next);) {
        span longer = span_between(cell.start, span_end(next.text));
        row_time time;
        /* What looks like a clock or a zone belongs to the time even if it is wrong, and is then refused. */
        bool belongs = span_holds(next.text, ':') && is_one_of(*next.text.start, "+-0123456789");
        belongs |= span_matches(next.text, span_of("AM")) || span_matches(next.text, span_of("PM"));
        if (*span_end(cell) != ' ' || (!belongs && parse_date(longer, &time))) {
            break;
        }
        cell = longer;
    }
    return cell;
}

bool parse_span(span text, row_time *length)
{
    static const struct {
        const char *name;
        int seconds;
        uint8_t decimals;
    } units[] = {{"", 1, 0},
                 {"s", 1, 0},
                 {"m", SECONDS_PER_MINUTE, 0},
                 {"min", SECONDS_PER_MINUTE, 0},
                 {"h", SECONDS_PER_HOUR, 0},
                 {"d", SECONDS_PER_DAY, 0},
                 {"w", 7 * SECONDS_PER_DAY, 0},
                 {"ms", 1, 3},
                 {"us", 1, 6},
                 {"ns", 1, 9}};
    text = span_trim(text);
    if (take_number(&text, false, length) || length->digits < 0) {
        return false;
    }
    for (size_t i = 0; i < ARRAY_LENGTH(units); i++) {
        if (span_equals(span_trim(text), span_of(units[i].name))) {
            length->decimals += units[i].decimals;
            return !__builtin_mul_overflow(length->digits, units[i].seconds, &length->digits);
        }
    }
    return false;
}

count128 ticks_in_span(row_time length, const event_table *events)
{
    count128 last = events->ticks.count ? ticks_of(&events->ticks, events->ticks.count - 1) : 0;
    count128 ticks = (count128)length.digits;
    for (unsigned decimals = length.decimals; decimals > events->decimals; decimals--) {
        ticks /= 10;
    }
    for (unsigned decimals = length.decimals; decimals < events->decimals; decimals++) {
        ticks = count_multiply(ticks, 10);
    }
    return ticks < last ? ticks : last;
}

const char *event_time_text(const event_table *events, uint64_t event, char text[TIME_TEXT_SIZE])
{
    signed128 time = events->origin + (signed128)ticks_of(&events->ticks, event);
    signed128 unit = 1;
    for (unsigned i = 0; i < events->decimals; i++) {
        unit *= 10;
    }
    char digits[COUNT_TEXT_SIZE];
    size_t length = 0;
    if (events->kind == TIMES_AS_NUMBERS) {
        const char *sign = time < 0 ? "-" : "";
        time = time < 0 ? -time : time;
        length =
            (size_t)snprintf(text, TIME_TEXT_SIZE, "%s%s", sign, count_text((count128)(time / unit), digits));
    } else {
        time_t seconds = (time_t)(time / unit - (time % unit < 0));
        struct tm parts = {0};
        (void)gmtime_r(&seconds, &parts);
        length = (size_t)snprintf(text, TIME_TEXT_SIZE, "%04ld", parts.tm_year + 1900L);
        length += strftime(text + length, TIME_TEXT_SIZE - length, "-%m-%dT%H:%M:%S", &parts);
    }
    count128 fraction = (count128)((time % unit + unit) % unit);
    for (; fraction && fraction % 10 == 0; fraction /= 10) {
        unit /= 10;
    }
    /* A leading 1, which is not shown, keeps the fraction's zeros. */
    (void)snprintf(text + length, TIME_TEXT_SIZE - length, "%s%s%s", fraction ? "." : "",
                   fraction ? count_text((count128)unit + fraction, digits) + 1 : "",
                   events->kind == TIMES_WITH_ZONES ? "Z" : "");
    return text;
}
