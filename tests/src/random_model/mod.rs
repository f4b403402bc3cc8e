//! Seeded random models over the whole API. grammar.txt holds what they are made of.

const GRAMMAR: &str = include_str!("grammar.txt");

/// Below this depth only rules with no further choices are taken, where there are any.
const DEEPEST: usize = 5;

/// Every piece of text that a model can be made of.
pub fn vocabulary() -> &'static str {
    GRAMMAR
}

/// Each file's name and text.
pub fn files(seed: u64) -> Vec<(&'static str, String)> {
    let mut generator = Generator { state: seed, facts: Vec::new() };
    ["scenario.yaml", "a.lua", "b.lua", "rules.lua", "weather.csv", "traits.csv"]
        .map(|file| (file, generator.expand(file, 0)))
        .into()
}

/// A line of the grammar: `name if fact fact => text`.
struct Rule {
    name: &'static str,
    needs: Vec<&'static str>,
    text: &'static str,
}

fn rules() -> &'static [Rule] {
    static RULES: std::sync::LazyLock<Vec<Rule>> = std::sync::LazyLock::new(|| {
        let rule = |line: &'static str| {
            let (head, text) = line.split_once(" =>")?;
            let (name, needs) = head.split_once(" if ").unwrap_or((head, ""));
            Some(Rule { name, needs: needs.split_whitespace().collect(), text: text.trim_start() })
        };
        GRAMMAR.lines().filter(|line| !line.starts_with('#')).filter_map(rule).collect()
    });
    &RULES
}

struct Generator {
    state: u64,
    /// What holds of the model, or of the function being written.
    facts: Vec<&'static str>,
}

impl Generator {
    /// Knuth's linear congruential generator, written out so that a seed names the same model for good.
    fn below(&mut self, count: usize) -> usize {
        self.state =
            self.state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        ((self.state ^ self.state >> 29).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as usize % count
    }

    fn expand(&mut self, name: &str, depth: usize) -> String {
        let fits =
            |rule: &&Rule| rule.name == name && rule.needs.iter().all(|fact| self.facts.contains(fact));
        let mut choices: Vec<&Rule> = rules().iter().filter(fits).collect();
        if depth > DEEPEST && choices.iter().any(|rule| !rule.text.contains('$')) {
            choices.retain(|rule| !rule.text.contains('$'));
        }
        assert!(!choices.is_empty(), "no rule for `{name}` where {:?} hold", self.facts);

        let mut text = String::new();
        for (index, piece) in choices[self.below(choices.len())].text.split('$').enumerate() {
            match (index % 2, piece.split_at_checked(1)) {
                (0, _) => text += &piece.replace("\\n", "\n"),
                (_, Some(("+", fact))) => self.facts.push(fact),
                (_, Some(("-", fact))) => self.facts.retain(|known| *known != fact),
                _ => text += &self.expand(piece, depth + 1),
            }
        }
        text
    }
}
