//! Links: making and following them, generating and measuring networks, and keeping them through a run's life.

use std::collections::BTreeSet;

use faunarium::render::Scene;
use faunarium::{Command, Options, Session};
use faunarium_tests::{Sketch, Trial};

use crate::{assert_near, assert_says};

/// Five nodes in a row, called `a` to `e`, and then some code.
fn five(network: &str, code: &str) -> Sketch {
    let scenario = format!(
        "world: {{ space: continuous, size: [20, 20], edges: wall }}\nrules: rules.lua\nspecies: {{ node: }}\nnetworks: {{ net: {{ {network} }}, other: {{}} }}"
    );
    let cast = "local function put(x) return world.spawn('node', { at = vec(x, 0), n = x }) end
        local a, b, c, d, e = put(1), put(2), put(3), put(4), put(5)";
    Sketch::new(&scenario)
        .species("node", "state = { n = 0 }")
        .rules(&format!("setup = function() {cast} {code}\nend"))
}

fn answer(network: &str, code: &str) -> String {
    let sketch = five(network, code);
    let printed = sketch.open().printed();
    assert_eq!(printed, sketch.open_with(Options::new().seed(1).jit(false)).printed());
    printed
}

fn generated(count: usize, network: &str) -> Sketch {
    let measures = ["mean_degree", "max_degree", "components", "largest_component", "clustering"];
    let metrics = measures.map(|name| format!("{name}: {{ network: net.{name} }}")).join(", ");
    Sketch::new(&format!(
        "species: {{ node: {{ count: {count} }} }}\nnetworks: {{ net: {{ {network} }} }}\nmetrics: {{ links: {{ count: net }}, {metrics} }}"
    ))
    .species("node", "state = { name = '', size = 0 }")
}

fn pairs(session: &Session, network: &str) -> Vec<[u64; 2]> {
    session.state().links(network).unwrap().map(|link| link.ends()).collect()
}

#[test]
fn a_link_with_no_direction_is_one_link_from_either_end() {
    let code = "local link = a:link('net', b, { trust = 2 })
        print(b:link('net', a) == link, b:link_to('net', a).trust, a:link_to('net', c), a:link_to('other', b))
        print(world.links('net'):count(), a:degree('net'), b:linked('net', 'in'):count(), link:other(b) == a, link.length, link)
        print(b:unlink('net', a), a:unlink('net', b), link.alive, link.trust, a:linked('net'):count())";
    assert_eq!(
        answer("state: { trust: 0 }", code),
        "true 2 nil nil; 1 1 1 true 1 net link #1 to #2; true false false 2 0"
    );
}

#[test]
fn a_directed_link_leads_one_way() {
    let code = "a:link('net', b) b:link('net', a) c:link('net', a) a:link('net', d)
        for _, way in ipairs { 'out', 'in', 'any' } do print(a:linked('net', way):sum('n'), a:links('net', way):count(), a:degree('net', way)) end
        print(a:unlink('net', c), d:route('net', a), #c:route('net', d), d:reachable('net'):count(), d:reachable('net', 2, 'in'):count())";
    assert_eq!(answer("directed: true", code), "6 2 2; 5 2 2; 9 4 4; false nil 2 0 3");
}

#[test]
fn links_and_neighbours_are_groups() {
    let code = "for _, other in ipairs { b, c, d, e } do a:link('net', other, { w = other.n, kind = other.n > 3 and 'far' or 'near' }) end
        local links = a:links('net')
        print(links:sum('w'), links:where('w', '>', 2):mean('length'), links:max_by('w').to.n, links:where('kind', '==', 'far'):count())
        print(links:where('to', '==', c):random().w, links:where(function(link) return link.to.n < 4 end):sum('w'), links:top(1, 'length'):list()[1].w)
        print(a:linked('net'):nearest().n, a:linked('net'):where('distance', '>', 2):count(), a:linked('net'):including_self():count())
        for link in world.links('net'):each() do print(link.w) a:unlink('net', c) end
        print(links:count(), links:split('kind').far:count())";
    assert_eq!(answer("state: { w: 0, kind: near }", code), "14 3 5 2; 3 5 5; 2 2 5; 2; 4; 5; 3 2");
}

#[test]
fn death_removes_links_and_a_newcomer_in_the_same_row_has_none() {
    let sketch = generated(4, "complete: true").species(
        "node",
        "step = function(me)
            if me.id == 2 then me:die() print(me:degree('net'), me:link('net', me:nearest())) end
            if me.id == 1 and world.tick == 1 then print(me:reproduce():degree('net'), me:degree('net')) end
        end",
    );
    let mut trial = sketch.open();
    assert_eq!(trial.run(2).printed(), "0 nil; 0 2");
    assert_eq!(pairs(&trial.session, "net"), [[1, 3], [1, 4], [3, 4]]);
}

#[test]
fn a_route_is_the_cheapest_by_a_field_or_the_shortest_by_links() {
    let code = "a:link('net', d, { toll = 10 }) a:link('net', b) b:link('net', c) c:link('net', d, { toll = 2.5 })
        local function show(path, cost) print(path and #path, path and path[1] and path[1].n, cost) end
        show(a:route('net', d)) show(a:route('net', d, 'toll')) show(a:route('net', a)) show(a:route('net', e))
        b:link_to('net', c).toll = math.huge show(a:route('net', d, 'toll'))";
    assert_eq!(answer("state: { toll: 1 }", code), "1 4 1; 3 2 4.5; 0 nil 0; nil nil nil; 1 4 10");
}

#[test]
fn mistakes_with_links_are_explained() {
    for (code, pieces) in [
        ("a:link('nett', b)", ["there is no network `nett`", "did you mean `net`"]),
        ("a:link(b)", ["`link` needs the name of a network first", "rules.lua"]),
        ("a:link('net', a)", ["cannot be linked to itself", "rules.lua"]),
        ("a:link('net', nil)", ["needs an agent, not nil", "finds nobody"]),
        ("a:link('net', b, { trst = 1 })", ["a link of `net` has no field `trst`", "did you mean `trust`"]),
        ("a:link('net', b).trust = 'much'", ["`trust` must be a number", "rules.lua"]),
        ("print(a:link('other', b).trust)", ["a link of `other` has no field `trust`", "`state`"]),
        ("a:link('net', b, { trust = -1 }) a:route('net', b, 'trust')", ["cannot be a cost", "-1"]),
        ("a:linked('net', 'up')", ["\"out\", \"in\" or \"any\"", "up"]),
        ("world.measure('net', 'clusters')", ["no measure `clusters`", "clustering"]),
    ] {
        assert_says(&five("state: { trust: 0 }", code).failure(), &pieces);
    }
    for (network, piece) in [
        ("small_world: { neighbors: 3, rewire: 0 }", "must be an even number"),
        ("random: { degree: 10 }", "among 10 agents, nobody can have 10 neighbours"),
        ("random: { degree: 2 }, star: true", "not both"),
        ("among: nod", "did you mean `node`"),
        ("state: { from: 1 }", "reserved"),
        ("watts_strogatz: { k: 4 }", "small_world"),
    ] {
        assert_says(&generated(10, network).failure(), &[piece, "scenario.yaml:2"]);
    }
    assert_says(&generated(100_000, "complete: true").failure(), &["would have more than", "--limit memory"]);
}

#[test]
fn each_generator_makes_the_links_that_its_rule_gives() {
    for (network, links, max_degree) in [
        ("complete: true", 66.0, Some(11.0)),
        ("complete: true, directed: true", 132.0, Some(22.0)),
        ("star: true", 11.0, Some(11.0)),
        ("ring: { neighbors: 4 }", 24.0, Some(4.0)),
        ("tree: { children: 3 }", 11.0, Some(4.0)),
        ("lattice: { columns: 4 }", 17.0, Some(4.0)),
        ("lattice: { columns: 4, wrap: true }", 24.0, Some(4.0)),
        ("regular: { degree: 3 }", 18.0, Some(3.0)),
        ("random: { degree: 5 }", 30.0, None),
        ("random: { degree: 11 }", 66.0, Some(11.0)),
        ("random: { degree: 3 }, directed: true", 36.0, None),
        ("random: { chance: 0 }", 0.0, Some(0.0)),
        ("small_world: { neighbors: 10, rewire: 1 }", 60.0, None),
        ("scale_free: { links: 2 }", 20.0, None),
        ("blocks: { by: species, within: 1 }", 66.0, Some(11.0)),
    ] {
        let mut trial = generated(12, network).open();
        assert_eq!(trial.metric("links"), links, "{network}");
        assert!(max_degree.is_none_or(|most| most == trial.metric("max_degree")), "{network}");
        let made = pairs(&trial.session, "net");
        let key = |&[from, to]: &[u64; 2]| {
            if network.contains("directed") { [from, to] } else { [from.min(to), from.max(to)] }
        };
        assert_eq!(made.iter().map(key).collect::<BTreeSet<_>>().len(), made.len(), "{network}");
        assert!(made.iter().all(|[from, to]| from != to), "{network}");
    }
}

/// Barrat and Weigt (2000): C(p) = C(0) (1 - p)^3, where C(0) = 3 (k - 2) / (4 (k - 1)).
#[test]
fn a_small_worlds_clustering_falls_as_the_cube() {
    for rewire in [0.0_f64, 0.05, 0.2, 0.5, 0.8] {
        let mut trial =
            generated(5000, &format!("small_world: {{ neighbors: 10, rewire: {rewire} }}")).open();
        assert_near(trial.metric("clustering"), 2.0 / 3.0 * (1.0 - rewire).powi(3), 0.012);
    }
}

/// With a mean degree of 2, the giant component's share solves s = 1 - exp(-2 s).
#[test]
fn a_random_network_has_its_giant_component() {
    for network in ["random: { degree: 2 }", "random: { chance: 0.0001 }"] {
        assert_near(generated(20_000, network).open().metric("largest_component") / 20_000.0, 0.7968, 0.015);
    }
}

#[test]
fn a_random_link_is_fair_after_many_are_removed() {
    let code = "local all = { a, b, c, d, e }
        for i = 1, 5 do for j = i + 1, 5 do all[i]:link('net', all[j]) end end
        for _, other in ipairs { b, c, d, e } do a:unlink('net', other) end
        for _ = 1, 6000 do local link = world.links('net'):random() link.hits = link.hits + 1 end
        print(world.links('net'):sum('hits'), world.links('net'):min('hits') > 900)";
    assert_eq!(answer("state: { hits: 0 }", code), "6000 true");
}

fn from_file(species: &str, keys: &str, file: &str) -> Sketch {
    let scenario =
        format!("species: {{ node: {{ {species} }} }}\nnetworks: {{ net: {{ file: net.txt, {keys} }} }}");
    Sketch::new(&scenario).species("node", "state = { name = '', size = 0 }").with("model/net.txt", file)
}

/// Each link as its ends' names and its weight.
fn described(trial: &Trial) -> String {
    let name = |id| trial.session.agent(id).unwrap().text("name").unwrap();
    let links = trial.session.state().links("net").unwrap();
    let links = links.map(|link| {
        format!("{}:{}", link.ends().map(name).join("-"), link.value("weight").unwrap_or_default())
    });
    links.collect::<Vec<_>>().join(" ")
}

#[test]
fn an_edge_list_is_read_however_it_was_written() {
    for file in [
        "from,to,weight\nOslo,Bodø,1.5\nBodø,Alta,2\n",
        "\u{feff}Source;Target;weight\r\nOslo;Bodø;1,5\r\n\r\nBodø;Alta;2\r\n",
        "\"\",\"a\",\"b\",\"weight\"\n\"1\",\"Oslo\",\"Bodø\",1.5\n\"2\",\"Bodø\",\"Alta\",2\n",
        "# roads\nOslo Bodø 1.5\nBodø   Alta 2",
        "Oslo\tBodø\t1.5\nBodø\tAlta\t2\nAlta\tBodø\t2\n",
        "Oslo Bodø {'weight': 1.5}\nBodø Alta {'weight': 2}\n",
        "network,from,to,weight\nnet,Oslo,Bodø,1.5\nrail,Oslo,Alta,9\nnet,Bodø,Alta,2\n",
        "<?xml version='1.0'?><graphml xmlns='http://graphml.graphdrawing.org/xmlns'>
         <key id='w' for='edge' attr.name='weight' attr.type='double'><default>2</default></key><graph edgedefault='undirected'>
         <edge source='Oslo' target='Bodø'><data key='w'>1.5</data></edge><edge source='Bodø' target='Alta'/></graph></graphml>",
    ] {
        for species in ["", "agents: [{ name: Alta }, { name: Hamar }, { name: Oslo }, { name: Bodø }]"] {
            let trial = from_file(species, "", file).open();
            assert_eq!(described(&trial), "Oslo-Bodø:1.5 Bodø-Alta:2", "{file}");
            assert_eq!(trial.warned(), "");
        }
    }
}

#[test]
fn numbered_nodes_are_ids_or_else_places() {
    for file in ["0 3\n3 1\n", "from,to\n1,4\n4,2\n"] {
        assert_eq!(pairs(&from_file("count: 5", "", file).open().session, "net"), [[1, 4], [4, 2]]);
    }
    let keyed = from_file("agents: [{ size: 30 }, { size: 10 }]", "key: size", "10 30");
    assert_eq!(pairs(&keyed.open().session, "net"), [[2, 1]]);
}

#[test]
fn a_faulty_edge_list_is_named_with_its_line() {
    let towns = "agents: [{ name: Oslo }, { name: Alta }]";
    for (species, file, pieces) in [
        (towns, "from,to\nOslo,Alta\nOslo,Altaa\n", ["net.txt:3", "did you mean `Alta`"]),
        ("", "from,to,weight\na,b,1\nb,c,2\nc,d,heavy\n", ["net.txt:4", "`weight` must be a number"]),
        ("", "from,to\na,b\nb,\n", ["net.txt:3", "lacks one of its ends"]),
        ("count: 2", "a b\nb c\n", ["has 3 nodes", "among 2 agents"]),
        ("", "<graphml>\n<graph>\n<edge source='a'/></graph></graphml>", ["net.txt:3", "no `target`"]),
        ("", "<graphml>\n<graph>", ["net.txt", "cannot be read as GraphML"]),
    ] {
        assert_says(&from_file(species, "", file).failure(), &pieces);
    }
    let doubtful = from_file("", "", "a,b,1\nb,b,1\nb,a,2\n").open();
    assert_says(&doubtful.warned(), &["net.txt:2", "to itself", "net.txt:3", "directed: true"]);
    assert_eq!(described(&doubtful), "a-b:1");
}

const REWIRING: &str = "step = function(me)
    local link = me:links('net'):random()
    if link then link.w = link.w + 1 end
    if link and me:chance(0.5) then link:remove() end
    if me:chance(0.5) then me:link('net', me:nearby():random()) end
    if me:chance(0.05) then me:die() elseif me:chance(0.05) then me:reproduce():link('net', world.links('net'):random().from) end
end";

#[test]
fn a_changing_network_is_saved_rewound_and_replayed() {
    let sketch = generated(60, "random: { degree: 4 }, state: { w: { uniform: [0, 1] }, kind: x }")
        .species("node", REWIRING);
    let mut trial = sketch.open_with(Options::new().seed(1).history(8));
    let save = sketch.path().join("run.fauna");
    trial.run(10).session.save(&save).unwrap();
    let end = trial.run(15).session.hash();

    let mut resumed = Session::open(&save, &Options::new()).unwrap();
    (0..15).for_each(|_| resumed.step().unwrap());
    assert_eq!(resumed.hash(), end);
    trial.session.rewind(3).unwrap();
    assert_eq!(trial.run(22).session.hash(), end);

    let [from, to] = pairs(&trial.session, "net")[0];
    let edit = Command::EditLink { network: "net".into(), from, to, field: "w".into(), value: "99".into() };
    trial.session.command(edit).unwrap();
    assert_ne!(trial.session.hash(), end, "a link's field is part of the hash");
}

#[test]
fn a_reload_keeps_links_and_starts_a_new_network() {
    let sketch = generated(3, "complete: true, state: { w: 1, old: 0 }");
    let mut trial = sketch.open();
    trial.session.command(Command::Unlink { network: "net".into(), from: 2, to: 1 }).unwrap();
    let edit =
        Command::EditLink { network: "net".into(), from: 1, to: 3, field: "w".into(), value: "5".into() };
    trial.session.command(edit).unwrap();

    sketch.write(
        "scenario.yaml",
        "species: { node: { count: 3 } }\nmetrics: { sum: { sum: net.w }, young: { sum: net.a } }
networks: { kin: { star: true }, net: { complete: true, state: { a: 2, w: 1 } } }",
    );
    assert_says(&trial.session.reload().unwrap().notes.join("\n"), &["lose their values of `old`"]);
    assert_eq!((trial.metric("sum"), trial.metric("young")), (6.0, 4.0));
    assert_eq!(pairs(&trial.session, "kin"), [[1, 2], [1, 3]]);
}

#[test]
fn a_traveller_follows_the_links_at_its_speed() {
    let scenario = "world: { space: continuous, size: [20, 20], edges: wall }
species: { town: { agents: [{ at: [0, 0] }, { at: [3, 0] }, { at: [3, 4] }] }, cart: { count: 1 } }
networks: { roads: { among: town, nearby: { radius: 4.5 } } }";
    let cart = "extends = require('lib.traveller'),
        step = function(me)
            local towns = world.agents('town'):sorted('id'):list()
            if world.tick == 0 then me:start_at(towns[1]) me:set_out('roads', towns[3]) end
            print(me:travel(2), me.pos)
        end";
    let mut trial = Sketch::new(scenario).species("town", "").species("cart", cart).open();
    assert_eq!(trial.run(4).printed(), "false (2, 0); false (3, 1); false (3, 3); true (3, 4)");
}

#[test]
fn with_no_space_a_ring_is_laid_out_as_a_circle_and_then_stays_put() {
    let mut session = generated(40, "ring: {}").open().session;
    let scene = Scene::of(&mut session);
    let radius = |[x, y]: [f32; 2]| (x - scene.extent[0] / 2.0).hypot(y - scene.extent[1] / 2.0);
    scene.sprites.iter().for_each(|sprite| assert_near(radius(sprite.position).into(), 9.0, 0.9));

    session.command(Command::Link { network: "net".into(), from: 1, to: 3 }).unwrap();
    let later = Scene::after(&mut session, Some(&scene));
    for (was, is) in scene.sprites.iter().zip(&later.sprites) {
        assert!((was.position[0] - is.position[0]).hypot(was.position[1] - is.position[1]) < 2.0);
    }
}

#[test]
fn blocks_go_by_what_the_scenario_gives() {
    let network = "networks: { n: { blocks: { by: village, within: 1 } } }\nmetrics: { links: { count: n } }";
    let script = "state = { village = 0 }, init = function(me) me.village = me.id % 2 end";
    let from_init = Sketch::new(&format!("species: {{ a: {{ count: 4 }} }}\n{network}")).species("a", script);
    assert_says(&from_init.open().warned(), &["there is one block"]);

    let from_table = Sketch::new(&format!("species: {{ a: {{ file: a.csv }} }}\n{network}"))
        .species("a", "state = { village = 0 }")
        .with("model/a.csv", "village\n1\n1\n1\n2\n2\n");
    let mut trial = from_table.open();
    assert_eq!((trial.metric("links"), trial.warned()), (3.0 + 1.0, String::new()));
}
