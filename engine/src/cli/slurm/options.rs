//! The options that a user gives for `sbatch`.

/// They go before ours, since the last of two wins. Those that ours cannot undo are taken out.
#[derive(Debug, Default, PartialEq)]
pub struct UserOptions {
    pub passed_on: Vec<String>,
    /// The N of `--array=...%N`: how many tasks may run at once.
    pub throttle: Option<String>,
    /// The rest of `--array`, which the shards decide.
    pub tasks: Option<String>,
}

/// `sbatch`'s one-letter options that take no value, and so may have others joined to them.
const SWITCHES: [char; 7] = ['H', 'k', 'O', 'Q', 's', 'v', 'W'];

impl UserOptions {
    pub fn read(given: &[String]) -> Self {
        let (mut options, mut words) = (Self::default(), given.iter());
        while let Some(word) = words.next() {
            let (kept, array) = match word.strip_prefix("--") {
                Some(long) => read_long(word, long),
                None => read_short(word),
            };
            options.passed_on.extend(kept);
            let Some(array) = array else { continue };
            let array = if array.is_empty() { words.next().map_or("", String::as_str) } else { array };
            let (tasks, throttle) = array.trim().split_once('%').unwrap_or((array.trim(), ""));
            options.tasks = (!tasks.is_empty()).then(|| tasks.to_owned());
            options.throttle = (!throttle.is_empty()).then(|| throttle.to_owned());
        }
        options
    }
}

/// What is left of a word, and any value of `--array` in it. That is empty if it is the next word.
type Reading<'a> = (Option<String>, Option<&'a str>);

/// `--quiet` would hide the job's id. `sbatch` takes any start of a name that is of no other.
fn read_long<'a>(word: &str, long: &'a str) -> Reading<'a> {
    let (name, value) = long.split_once('=').unwrap_or((long, ""));
    let is = |whole: &str| name.len() >= 2 && whole.starts_with(name);
    ((!is("array") && !is("quiet")).then(|| word.to_owned()), is("array").then_some(value))
}

fn read_short(word: &str) -> Reading<'_> {
    let Some(letters) = word.strip_prefix('-') else { return (Some(word.to_owned()), None) };
    let rest = letters.trim_start_matches(SWITCHES);
    let switches = letters[..letters.len() - rest.len()].replace('Q', "");
    let array = rest.strip_prefix('a');
    let left = switches + if array.is_some() { "" } else { rest };
    ((!left.is_empty()).then(|| format!("-{left}")), array)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_and_quiet_are_found_however_they_are_spelt() {
        for (given, passed_on, throttle) in [
            ("--array=1-9%4 --quiet --qos=a", "--qos=a", Some("4")),
            ("--arr %2 --account a", "--account a", Some("2")),
            ("-QHa1-3%5 -JQuick", "-H -JQuick", Some("5")),
            ("-a 1-3 -Q -d afterok:7", "-d afterok:7", None),
        ] {
            let options = UserOptions::read(&given.split(' ').map(String::from).collect::<Vec<_>>());
            assert_eq!(
                (options.passed_on.join(" ").as_str(), options.throttle.as_deref()),
                (passed_on, throttle)
            );
        }
    }
}
