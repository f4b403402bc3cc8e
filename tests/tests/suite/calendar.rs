//! The `calendar`: dates in scripts, in events and in `stop`.

use faunarium::Options;
use faunarium_tests::Sketch;

use crate::assert_says;

fn dated(calendar: &str, more: &str, rules: &str) -> Sketch {
    Sketch::new(&format!("calendar: {{ {calendar} }}\nrules: rules.lua\n{more}")).rules(rules)
}

/// The date of each of the first ticks.
fn dates(calendar: &str, ticks: u64) -> String {
    dated(calendar, "", "before_tick = function() print(world.date) end").open().run(ticks).printed()
}

fn with_event(calendar: &str, when: &str) -> Sketch {
    let rules = "functions = { note = function() print(world.date) end }";
    dated(calendar, &format!("events: [{{ {when}, call: note }}]"), rules)
}

/// The dates on which an event happens.
fn occasions(calendar: &str, when: &str, ticks: u64) -> String {
    with_event(calendar, when).open_with(Options::new().strict(true)).run(ticks).printed()
}

#[test]
fn each_day_follows_the_gregorian_rules() {
    // 1 January 1899 was a Sunday, 1 January 1999 a Friday, and 1 January 9999 is one too.
    for (first_year, first_weekday) in [(1899, 7), (1999, 5), (9999, 5)] {
        let mut expected = Vec::new();
        for year in first_year..first_year + 3 {
            let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
            let lengths = [31, 28 + i32::from(is_leap), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
            let days =
                (1..).zip(lengths).flat_map(|(month, length)| (1..=length).map(move |day| (month, day)));
            for (day_of_year, (month, day)) in (1..).zip(days) {
                let weekday = (first_weekday - 1 + expected.len()) % 7 + 1;
                expected.push(format!("{year} {month} {day} {day_of_year} {weekday} 0"));
            }
        }
        let rules = "before_tick = function() local d = world.date
            print(d.year, d.month, d.day, d.day_of_year, d.weekday, d.hour) end";
        let mut trial = dated(&format!("start: {first_year}-01-01"), "", rules).open();
        assert_eq!(trial.run(expected.len() as u64).lines(), expected);
    }
}

#[test]
fn a_tick_may_be_hours_weeks_months_or_years() {
    assert_eq!(
        dates("start: 2020-02-28 18:00, tick: 18 hours", 3),
        "2020-02-28T18:00:00; 2020-02-29T12:00:00; 2020-03-01T06:00:00"
    );
    assert_eq!(dates("start: 2020-12-21, tick: 2 weeks", 2), "2020-12-21; 2021-01-04");
    assert_eq!(
        dates("start: 2020-01-31, tick: 1 month", 4),
        "2020-01-31; 2020-02-29; 2020-03-31; 2020-04-30"
    );
    assert_eq!(dates("start: 2096-02-29, tick: 4 years", 3), "2096-02-29; 2100-02-28; 2104-02-29");
    assert_eq!(dates("start: 1850, tick: year", 2), "1850-01-01; 1851-01-01");
    let clock = "before_tick = function() print(world.date.hour, world.date.minute) end";
    assert_eq!(
        dated("start: 1 March 2020, tick: 90 minutes", "", clock).open().run(2).printed(),
        "0 0; 1 30"
    );
}

#[test]
fn an_event_happens_in_the_first_tick_that_begins_on_or_after_its_date() {
    assert_eq!(occasions("start: 2021-02-20", "at: 2021-03-01", 30), "2021-03-01");
    assert_eq!(occasions("start: 2021-02-20", "at: 2021-02-20", 30), "2021-02-20");
    assert_eq!(occasions("start: 2021-02-20, tick: 1 week", "at: 2021-03-01", 9), "2021-03-06");
    assert_eq!(occasions("start: 2021-02-28, tick: 6 hours", "at: 2021-03-01", 9), "2021-03-01");
}

#[test]
fn an_event_repeats_by_the_calendar() {
    for (when, ticks, expected) in [
        ("at: 1 March", 900, "2020-03-01; 2021-03-01; 2022-03-01"),
        ("at: 03-01, every: year", 500, "2020-03-01; 2021-03-01"),
        ("at: January 1", 400, "2020-01-01; 2021-01-01"),
        ("at: 29 February", 500, "2020-02-29; 2021-02-28"),
        ("at: 1 March, until: 2021-12-31", 900, "2020-03-01; 2021-03-01"),
        ("at: 2021-03-01, every: 1 year", 900, "2021-03-01; 2022-03-01"),
        (
            "at: 2020-01-31, every: 1 month, until: 2020-04-30",
            200,
            "2020-01-31; 2020-02-29; 2020-03-31; 2020-04-30",
        ),
        ("at: 2019-12-15, every: 1 month", 60, "2020-01-15; 2020-02-15"),
        ("at: 2019-12-30, every: 5", 10, "2020-01-04; 2020-01-09"),
        ("every: 2 weeks", 30, "2020-01-15; 2020-01-29"),
        ("every: 3, until: 2020-01-07", 30, "2020-01-04; 2020-01-07"),
    ] {
        assert_eq!(occasions("start: 2020-01-01", when, ticks), expected, "{when}");
    }
    assert_eq!(occasions("start: 2020-01-01, tick: 1 month", "at: 15 March", 20), "2020-04-01; 2021-04-01");
}

#[test]
fn a_run_stops_at_a_date() {
    // 1 March is 60 days after 1 January in a leap year.
    for (tick, test, last) in [
        ("1 day", "date >= 2020-03-01", 60),
        ("1 day", "date == 2020-03-01", 60),
        ("1 day", "date > 2020-03-01", 61),
        ("1 week", "date >= 2020-03-01", 9),
        ("1 month", "date > 2020-03-15 and tick > 1", 3),
    ] {
        let mut trial =
            dated(&format!("start: 2020-01-01, tick: {tick}"), &format!("stop: {test}"), "").open();
        while trial.session.stopped().is_none() && trial.session.tick() < 99 {
            trial.run(1);
        }
        assert_eq!(trial.session.tick(), last, "{test}");
    }
}

#[test]
fn a_wrong_date_or_span_is_explained() {
    for (calendar, pieces) in [
        ("start: 2021-02-29", ["scenario.yaml:1", "there is no date `2021-02-29`"]),
        ("start: 03/04/2020", ["may be 2020-04-03 or 2020-03-04", "as in 2021-03-01"]),
        ("tick: 1 day", ["`start`", "a date"]),
        ("start: 2020-01-01, tick: 1 fortnight", ["a span of time", "weeks"]),
        ("start: 2020-01-01, tick: 0 days", ["a span of time", "scenario.yaml:1"]),
        ("start: 2020-01-01, tick: 1.5 months", ["a span of time", "whole months"]),
    ] {
        assert_says(&dated(calendar, "", "").failure(), &pieces);
    }
    for (when, pieces) in [
        ("at: 2021-04-31", ["scenario.yaml:3", "there is no date"]),
        ("at: 30 February", ["scenario.yaml:3", "there is no date"]),
        ("every: 6 hours", ["shorter than a tick", "every: 1"]),
        ("at: 2021-01-01, every: 2, until: 2020-06-01", ["`until`", "before the first time"]),
    ] {
        assert_says(&with_event("start: 2020-01-01", when).failure(), &pieces);
    }
    assert_says(&with_event("start: 2020-01-01", "at: 2019-01-01").open().warned(), &["never happens"]);
    for (code, piece) in
        [("print(world.date.yaer)", "did you mean `year`"), ("world.date.day = 1", "`calendar`")]
    {
        let rules = format!("setup = function() {code} end");
        assert_says(&dated("start: 2020-01-01", "", &rules).failure(), &["rules.lua:1", piece]);
    }
}

#[test]
fn dates_need_a_calendar() {
    for more in [
        "events: [{ at: 2021-03-01, call: look }]",
        "stop: date > 2021-03-01",
        "events: [{ at: 0, call: look }]",
    ] {
        let sketch = Sketch::new(&format!("rules: rules.lua\n{more}"))
            .rules("functions = { look = function() print(world.date.year) end }");
        assert_says(&sketch.failure(), &["needs a calendar", "calendar: { start:"]);
    }
}

#[test]
fn a_time_can_be_spread_over_columns_or_run_together() {
    for (time, file) in [
        ("[date, time]", "date,time,v\n2020-02-29,18:00,1\n2020-03-01,00:00,2\n2020-03-01,06:00,3\n"),
        ("[date, hour]", "date,hour,v\n2020-02-29,18,1\n2020-03-01,0,2\n2020-03-01,6,3\n"),
        ("[year, doy, hour]", "year,doy,hour,v\n2020,60,18,1\n2020,61,0,2\n2020,61,6,3\n"),
        ("stamp", "stamp,v\n2020022918,1\n2020030100,2\n2020030106,3\n"),
    ] {
        let scenario = "rules: rules.lua\ncalendar: { start: 2020-02-29 18:00, tick: 6 hours }";
        let sketch = Sketch::new(&format!("{scenario}\ntables: {{ t: {{ file: t.csv, time: {time} }} }}"))
            .with("model/t.csv", file)
            .rules("before_tick = function() print(world.now('t').v, world.date) end");
        let lines = sketch.open().run(3).lines().join(" ").replace('\t', " ");
        assert_eq!(lines, "1 2020-02-29T18:00:00 2 2020-03-01 3 2020-03-01T06:00:00", "{time}");
    }
}

#[test]
fn doubtful_times_are_warned_of() {
    let scenario =
        "calendar: { start: 2020-01-01 }\nparams: { a: 1 }\ntables: { t: { file: t.csv, time: date } }
events: [{ at: 2021, set: { params.a: 2 } }]";
    let sketch = Sketch::new(scenario).with("model/t.csv", "date,v\n2019-01-01,1\n2019-01-02,2\n");
    assert_says(&sketch.open().warned(), &["2021 is a tick, not a year", "ends on 2019-01-02"]);
}
