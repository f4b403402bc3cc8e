//! What the form calls each key, and the few words of help beside it.

/// By the key alone, or where that is not enough, with the key of its section before it.
const WORDS: &[(&str, &str, &str)] = &[
    ("name", "Title", "What the model is called"),
    ("format", "File format", "The version of the scenario's format"),
    ("seed", "Seed", "The same seed gives the same run"),
    ("ticks", "Length of a run", "In ticks, for commands and experiments"),
    ("time_step", "Time in a tick", "What each tick adds to the world's clock"),
    ("params", "Sliders", "Numbers that every script can read"),
    ("rules", "Rules script", "The file of the world's own rules"),
    ("order", "Turn order", "Species go as listed, and ties fall by chance"),
    ("phases", "Phases", "The named parts of a tick, in order"),
    ("networks", "Networks", "Links between organisms"),
    ("among", "Among", "Who is linked at the start"),
    ("directed", "One-way links", ""),
    ("networks.state", "Each link's fields", ""),
    ("small_world.neighbors", "Neighbours", "An even number: half on each side"),
    ("ring.neighbors", "Neighbours", "An even number: half on each side"),
    ("metrics.variance", "Variance of", ""),
    ("metrics.network", "Measure of a network", "Such as friends.clustering"),
    ("newborns", "Newborns act", "When a newborn has its first turn"),
    ("metrics", "Plots", "What is measured at every tick"),
    ("stop", "The run ends when", "Any one of these will do"),
    ("lineage", "Keep family trees", "For commands. The editor always keeps them."),
    ("window", "Display", "None of this changes a run"),
    ("import", "Importer", "The script that reads other programs' files"),
    ("space", "Kind of space", "Squares, hexes, smooth, or none"),
    ("world.size", "Size", "In cells, or in a smooth world, in units"),
    ("edges", "At the edges", "Wrap round, a wall, no end, bounce back, or be lost"),
    ("obstacles", "Obstacles", "A layer whose cells above 0 block moves and sight"),
    ("neighbors", "Neighbours of a cell", "4, or 8 with the corners"),
    ("capacity", "Room in a cell", "The most organisms that it holds"),
    ("cell_size", "Width of a cell", "For layers in a smooth world"),
    ("initial", "At the start", "What each cell holds"),
    ("values", "Painted cells", "Change them with the Paint tool"),
    ("min", "Least", ""),
    ("max", "Most", ""),
    ("regrow", "Grows by", "Added to each cell in each tick"),
    ("decay", "Decays by", "The share that is lost in each tick"),
    ("diffuse", "Spreads by", "The share that goes to the cells around"),
    ("rule", "Follows the rule", "A function of the rules script"),
    ("when", "Changes", "Before the organisms act, or after"),
    ("colors", "Colours", "From the least to the most"),
    ("color", "Colour", ""),
    ("visible", "Is drawn", ""),
    ("label", "Shown as", "What people read in place of its name"),
    ("unit", "Unit", "What it is measured in, such as kg"),
    ("doc", "Meaning", "Shown when the pointer is over it"),
    ("species.count", "At the start", "How many are placed at random"),
    ("spawn.count", "How many", ""),
    ("species.capacity", "Room in a cell", "The most of this species that it holds"),
    ("region", "Where", "The part of the world that they are placed in"),
    ("update", "They act", "One after another, or all at once"),
    ("species.state", "Fields at the start", ""),
    ("agents", "Placed one by one", ""),
    ("look.size", "Size", "Its width as drawn"),
    ("max_speed", "Top speed", ""),
    ("max_force", "Greatest force", ""),
    ("metrics.count", "Number of", ""),
    ("metrics.sum", "Total of", ""),
    ("metrics.mean", "Mean of", ""),
    ("metrics.min", "Least of", ""),
    ("metrics.max", "Greatest of", ""),
    ("metrics.quantile", "Quantile of", ""),
    ("metrics.frequency", "Allele frequency in", "A diploid gene"),
    ("metrics.allele", "Of the allele", ""),
    ("metrics.heterozygosity", "Heterozygosity of", "The share whose two alleles differ"),
    ("metrics.expected_heterozygosity", "Expected heterozygosity of", "If all mated at random"),
    ("metrics.inbreeding", "Inbreeding of", "The share of heterozygotes that is missing"),
    ("metrics.fst", "Fst of", "How much subpopulations differ"),
    ("metrics.between", "Between", "The field that tells subpopulations apart"),
    ("metrics.state", "The world's field", ""),
    ("metrics.by", "A line for each", "A field that has choices"),
    ("where", "Only those with", "All of these must hold"),
    ("call", "Calls", "A function of the rules script"),
    ("events.at", "At tick", ""),
    ("at", "Place", ""),
    ("every", "Repeats every", "In ticks"),
    ("until", "Until tick", ""),
    ("set", "Sets", ""),
    ("kill", "Removes", ""),
    ("spawn", "Adds", ""),
    ("press", "Presses the key", ""),
    ("speed", "Ticks a second", "How fast it plays at first"),
    ("pause_at", "Pauses at tick", "With 0, it opens paused"),
    ("ground", "Colour of the ground", ""),
    ("click", "A click on nothing", ""),
    ("plots", "Shared plots", "Each line of names is one plot"),
    ("screen", "Class's screen", ""),
    ("tools", "Class's tools", ""),
    ("class", "Opens for a class", "On its screen, with only its tools"),
];

/// For a key that the format fixes. `path` leads to it, and the schema's help stands in for ours.
pub fn words(path: &[&str], help: Option<&'static str>) -> (String, &'static str) {
    let key = path[path.len() - 1];
    // The section is the key above, or above the name or number that stands between.
    let sections = path.iter().rev().skip(1).take(2).map(|section| format!("{section}.{key}"));
    let found =
        sections.chain([key.to_owned()]).find_map(|wanted| WORDS.iter().find(|words| words.0 == wanted));
    found.map_or_else(
        || (in_words(key), help.unwrap_or_default()),
        |&(_, label, help)| (label.to_owned(), help),
    )
}

/// `next_tick` becomes `Next tick`.
pub fn in_words(key: &str) -> String {
    let mut letters = key.chars().map(|letter| if letter == '_' { ' ' } else { letter });
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}
