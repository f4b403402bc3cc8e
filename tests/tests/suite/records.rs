//! Lists and maps of records.

use faunarium::{Command, Options, Session};
use faunarium_tests::{Sketch, ask, refusal};

use crate::assert_says;

fn with_dot(code: &str) -> String {
    format!("local me = put(0, 0) me.items = {{ {{ n = 1 }}, {{ n = 2 }}, {{ n = 3 }} }} {code}")
}

#[test]
fn a_record_is_read_and_written_in_place() {
    let code = "local me, other = put(0, 0), put(0, 0)
        table.insert(me.items, { place = vec(1, 2), food = 3 })
        me.items[1].food = me.items[1].food - 1
        me.notes[other], me.notes.home, me.notes[7] = { trust = 1 }, {}, { who = other }
        me.notes[other].trust, me.notes.home.name, me.items[1].place = 5, 'den', nil
        print(me.items, me.notes, me.items[1].lacking, me.notes[7].who == other, me.items[1] == me.items[1])
        for _, record in pairs(me.notes) do record.seen = true end
        for _, record in pairs(me.items) do record.food = 0 end
        print(me.notes.home, me.items[1].food)";
    assert_eq!(
        ask("", code),
        "{{food = 2}} {7 = {who = dot #2}, home = {name = den}, dot #2 = {trust = 5}} nil true true; {name = den, seen = true} 0"
    );
}

#[test]
fn storing_a_record_copies_it() {
    let code = "local other, plain = put(0, 0), { n = 9 }
        other.items, other.notes.a, other.notes.b = me.items, me.items[1], plain
        me.items[1].n, plain.n = 7, 7
        print(other.items[1].n, other.notes.a.n, other.notes.b.n)";
    assert_eq!(ask("", &with_dot(code)), "1 1 9");
    let code = "table.insert(me.items, me.items[1]) me.items[4].n = 4 me.items[2] = me.items[3] me.items[3].n = 5 print(me.items)";
    assert_eq!(ask("", &with_dot(code)), "{{n = 1}, {n = 3}, {n = 5}, {n = 4}}");
}

/// Plain Lua is the reference: the same code runs on tables.
#[test]
fn a_record_in_hand_behaves_as_a_table_would() {
    for code in [
        "local held = me.items[1] me.items[1] = me.items[3] me.items[3] = held",
        "me.items[1], me.items[2] = me.items[2], me.items[1]",
        "local held = me.items[3] table.remove(me.items, 1) held.n = 30 table.insert(me.items, 1, { n = 0 }) held.n = held.n + 1",
        "local held = me.items[1] table.remove(me.items, 1) held.n = 10 table.insert(me.items, held)",
        "local oldest = table.remove(me.items, 1) print(oldest.n) me.items[#me.items] = nil",
        "table.sort(me.items, function(a, b) return a.n > b.n end)",
        "local kept = {} for _, r in ipairs(me.items) do if r.n > 1 then table.insert(kept, r) end end me.items = kept print(kept[1].n)",
        "me.items = world.sample(me.items, 1, { weights = function(r) return r.n == 2 end })",
        "local a, b, c = me.items[2], me.items[2], me.items[3] me.items = { c } me.items = {} print(a == b, a == c, a.n, c.n)",
        "me.items = { { a = 1, n = 2 }, { n = 3 }, { b = false, n = 'x' }, {} } local seen = ''
            for _ = 1, 99 do for _, r in ipairs(me.items) do seen = seen .. tostring(r.n) .. tostring(r.b) end end print(seen)",
        "local r = me.items[2] r.n = 5 me.items[2] = r r.n = 6",
        "me.notes.a = { n = 1 } local r = me.notes.a me.notes.a = r r.n = 2 me.notes.a = nil me.notes.a = { n = 3 } print(r.n)",
        "me.notes = { a = { n = 1 }, { n = 2 } } local a, b = me.notes.a, me.notes[1] me.notes = {} print(a.n, b.n)",
        "for i = 2000, 1, -1 do me.notes[i] = { n = i } me.notes[i].n = me.notes[i].n + 1 end
            for key, r in pairs(me.notes) do if r.n > 3 then me.notes[key] = nil end end",
    ] {
        let shown = format!("{code} print(me.items, me.notes)");
        let on_tables = format!(
            "local me = {{ items = {{ {{ n = 1 }}, {{ n = 2 }}, {{ n = 3 }} }}, notes = {{}} }} {shown}"
        );
        assert_eq!(ask("", &with_dot(&shown)), ask("", &on_tables), "{code}");
    }
}

#[test]
fn what_a_record_cannot_hold_is_explained() {
    for (code, piece) in [
        ("table.insert(me.items, { 1, 2 })", "but not lists"),
        ("me.items[1].more = { a = 1 }", "`more` in a record can be"),
        ("me.items[1].n = 0 / 0", "not NaN"),
        ("me.notes.a = function() end", "or a record, not a function"),
        ("print(#me.items[1])", "a record has no length"),
        ("me.n = me.items[1]", "not a record"),
    ] {
        assert_says(&refusal("", &with_dot(code)), &[piece, "rules.lua:1"]);
    }
}

const FORAGER: &str = "state = { memory = list({ { food = 1 } }), friends = map() }, step = function(me)
    table.insert(me.memory, { food = math.random(9), at = me.pos })
    me.memory[#me.memory].tick = world.tick
    local other = me:nearby():random()
    local tie = me.friends[other] or { trust = other.memory[1].food, who = other }
    tie.trust = tie.trust + 1
    me.friends[other] = tie
    me.memory[1].food = me.memory[1].food + tie.who.id
    if #me.memory > 3 then table.remove(me.memory, 2) end
end";

#[test]
fn records_go_through_threads_saves_rewinds_and_reloads() {
    let sketch = Sketch::new("species: { a: { count: 300, update: simultaneous } }").species("a", FORAGER);
    let mut trial = sketch.open_with(Options::new().seed(1).threads(1));
    let (save, early) = (sketch.root().join("run.fauna"), trial.run(3).session.hash());
    trial.session.save(&save).unwrap();
    let late = trial.run(3).session.hash();
    assert_eq!(sketch.open_with(Options::new().seed(1).threads(3).jit(false)).run(6).session.hash(), late);

    let mut resumed = Session::open(&save, &Options::new()).unwrap();
    (0..3).for_each(|_| resumed.step().unwrap());
    assert_eq!(resumed.hash(), late);
    trial.session.rewind(3).unwrap();
    assert_eq!(trial.session.hash(), early);
    sketch.write_species("a", &format!("{FORAGER} -- edited"));
    trial.session.reload().unwrap();
    assert_eq!(trial.run(3).session.hash(), late);
}

#[test]
fn anothers_records_cannot_be_changed_in_a_simultaneous_step() {
    let script = "state = { memory = list({ { food = 1 } }) }, step = function(me) me:nearby():random().memory[1].food = 2 end";
    let sketch = Sketch::new("species: { a: { count: 2, update: simultaneous } }").species("a", script);
    assert_says(&sketch.failure(), &["simultaneous", "a.lua:1"]);
}

#[test]
fn scenarios_and_commands_write_records_and_outputs_read_them() {
    let scenario = "species: { a: { count: 1, state: { memory: [{ food: 2, at: [1, 2] }], friends: { mum: { trust: 1 } } } } }";
    let mut trial = Sketch::new(scenario).species("a", FORAGER).open();
    let before = trial.session.hash();
    let mut edit = |field: &str, value: &str| {
        trial.session.command(Command::Edit { id: 1, field: field.into(), value: value.into() })
    };
    edit("memory[1].food", "5").unwrap();
    edit("friends[\"mum\"].trust", "0.5").unwrap();
    assert_says(&edit("memory[2].food", "5").unwrap_err(), &["no such record"]);
    assert_says(&edit("memory[1].food", "lots").unwrap_err(), &["must be a number"]);

    let agent = trial.session.agent(1).unwrap();
    assert_eq!(agent.text("memory").unwrap(), r#"[{"at":[1,2,0],"food":5}]"#);
    assert_eq!(agent.text("friends").unwrap(), r#"{"mum":{"trust":0.5}}"#);
    assert_ne!(trial.session.hash(), before);
}

#[test]
fn a_change_that_cannot_reach_the_field_gets_a_warning() {
    let script = "state = { memory = list({ { n = 2 }, { n = 1 } }) }, step = function(me)
        local first = me.memory[1] table.sort(me.memory, function(a, b) return a.n < b.n end) first.n = 0 end";
    let sketch = Sketch::new("species: { a: { count: 1 } }").species("a", script);
    assert_says(&sketch.open().run(1).warned(), &["has been replaced", "a.lua:2"]);
}
