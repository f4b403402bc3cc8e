//! Advice for keys that are no misspelling, but another program's word, or right in another place.
//!
//! The nearest spelling would often mean something else, as `stop` does for `steps`.

/// The words that were typed, a key that tells which map they were typed in, and what to write there.
const ADVICE: &[(&[&str], &str, &str)] = &[
    (&["step", "steps", "time", "duration", "iterations", "length"], "ticks", "how long it runs is `ticks`"),
    (&["dt", "timestep"], "ticks", "the length of a tick is `time_step`"),
    (&["speed", "fps"], "ticks", "ticks a second go under `window`, as `speed`"),
    (&["size", "space", "edges", "grid"], "ticks", "it goes under `world`"),
    (&["agents", "breeds"], "ticks", "agents are listed under `species`"),
    (
        &["state", "globals"],
        "ticks",
        "constants go under `params`, and what changes under `state` in the rules script",
    ),
    (
        &["seeds", "runs", "replicates", "vary"],
        "ticks",
        "many runs are made by an experiment: see `faunarium sweep`",
    ),
    (&["start", "setup"], "ticks", "code that runs at the start is `setup` in the rules script"),
    (&["wrap", "wraps", "torus", "periodic"], "edges", "set `edges` to `wrap` or `wall`"),
    (&["width", "height", "depth"], "edges", "write `size: [width, height]`"),
    (&["shape", "type", "kind"], "edges", "the kind of world is its `space`"),
    (&["init", "start", "value", "default"], "regrow", "what every cell starts with is `initial`"),
    (&["map", "image", "path"], "regrow", "a map is named by `file`"),
    (&["where"], "regrow", "to change only some cells, give the layer a `rule`"),
    (&["genes"], "agents", "here, genes go under `state`"),
    (&["var"], "quantile", "write it in full: `variance`"),
    (&["links", "network", "graph", "graphs"], "ticks", "links are declared under `networks`"),
    (&["erdos_renyi", "gnp", "gnm"], "among", "write `random: { degree: 6 }`, or `random: { chance: 0.01 }`"),
    (&["watts_strogatz"], "among", "write `small_world: { neighbors: 4, rewire: 0.1 }`"),
    (&["barabasi_albert", "preferential_attachment"], "among", "write `scale_free: { links: 2 }`"),
    (&["species", "nodes", "agents"], "among", "who is linked is said by `among`"),
    (&["median"], "quantile", "the median is `quantile`, with no `share`"),
    (&["avg", "average"], "quantile", "an average is `mean`"),
    (&["sd", "std", "mode", "ratio"], "quantile", "for that, `call` a function of the rules"),
    (
        &["cauchy", "pareto", "bernoulli", "multinomial"],
        "normal",
        "the choices are in docs/chance.md, with `chance` and `choice`; draw from any other in `init`",
    ),
    (
        &["min", "max", "truncate", "truncated"],
        "normal",
        "bounds belong to the gene or the layer; add `outside: redraw` to keep within them",
    ),
    (
        &["tick", "time", "when", "start", "from", "after"],
        "every",
        "the tick at which it happens, or first does, is `at`",
    ),
    (&["count", "cull"], "every", "agents are added by `spawn`, and removed by `kill`"),
];

/// `keys` are those that the map can have.
pub fn for_key(typed: &str, keys: &[&str]) -> Option<&'static str> {
    let fits = |(words, place, _): &&(&[&str], &str, &str)| words.contains(&typed) && keys.contains(place);
    ADVICE.iter().find(fits).map(|&(.., advice)| advice)
}
